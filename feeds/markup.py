"""XML and HTML as feeds hold them, which is seldom well-formed."""

import codecs
import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from feedparser.encodings import convert_to_utf8

from ..core.errors import PodfactsError

MAX_DEPTH = 200

_TOKEN = re.compile(
    r"""<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<(/?)([a-zA-Z_][\w:.-]*+)((?:[^<>"']|"[^<"]*+"|'[^<']*+')*+)>""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)\s*+=\s*+(?:"([^"]*)"|'([^']*)')""")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|\w{2,31});")
_AMPERSAND = re.compile(rf"(<!\[CDATA\[.*?(?:\]\]>|\Z))|(?=&(?!(?:amp|lt|gt);))(?:{_ENTITY.pattern}|&)", re.DOTALL)
_DECLARATION = re.compile(rb"\A(?:\xef\xbb\xbf)?<\?[^>]{0,300}>?")
_ROOTS = frozenset({"rss", "feed", "rdf", "opml", "html"})
_OFTEN_UNCLOSED = frozenset({"br", "hr", "img", "p", "li"})
_BLOCKS = frozenset({"br", "p", "div", "li", "ul", "ol", "tr", "dt", "dd", "hr", "blockquote", "figcaption"}) | {
    f"h{level}" for level in range(1, 7)
}
# html.parser takes quadratic time on tags that never close.
_HTML_TAG = re.compile(r"""</?([a-zA-Z][\w:-]*+)(?:[\s/](?:="[^<"]*+"|[^<>])*+)?>""")
_HIDDEN = re.compile(r"(?is)<!\[CDATA\[|\]\]>|<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)")
_CONTROLS = re.compile(r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\ufeff]")


@dataclass(frozen=True)
class Element:
    """Where an element lies in its document."""

    name: str  # In lower case, with its prefix.
    parent: str
    attribute_text: str
    start: int
    content: slice
    end: int

    @property
    def attributes(self) -> dict[str, str]:
        found = _ATTRIBUTE.findall(self.attribute_text)
        return {name.lower(): unescape(double or single).strip() for name, double, single in found}


def decode_xml(data: bytes, content_type: str = "") -> tuple[str | None, str]:
    """The name of the root, and the text from there on. The DOCTYPE is left behind, so no entity is ever expanded."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # feedparser lets the declaration overrule these.
        data, content_type = data.decode("utf-16", "replace").encode(), "application/xml; charset=utf-8"
    # feedparser seeks the encoding all over the first line, in quadratic time, and a feed may be one line.
    data = _DECLARATION.sub(rb"\g<0>\n", data)
    headers = {"content-type": content_type} if "charset" in content_type else {}
    try:
        text = convert_to_utf8(headers, data, {}).decode(errors="replace")
    except ValueError:  # The name of the encoding is itself no text.
        return None, ""
    for token in _TOKEN.finditer(text, endpos=100_000):
        if token[2] and (name := token[2].lower().rpartition(":")[2]) in _ROOTS:
            return name, text[token.start() :]
    return None, text


def elements(text: str, name: str) -> Iterator[Element]:
    """The elements that are closed, in the order of their ends. Errors call the document `name`."""
    unclosed: list[tuple[str, re.Match[str]]] = []
    for token in _TOKEN.finditer(text):
        tag = (token[2] or "").lower()
        if not tag or tag in _OFTEN_UNCLOSED:
            continue
        if not token[1]:
            unclosed.append((tag, token))
            if len(unclosed) > MAX_DEPTH:
                raise PodfactsError(f"{name} nests elements deeper than the limit of {MAX_DEPTH}.")
            if not token[3].endswith("/"):
                continue
        depth = next((at for at in reversed(range(len(unclosed))) if unclosed[at][0] == tag), None)
        if depth is not None:
            opening, parent = unclosed[depth][1], unclosed[depth - 1][0] if depth else ""
            del unclosed[depth:]
            yield Element(tag, parent, opening[3], opening.start(), slice(opening.end(), token.start()), token.end())


def with_xml_entities(text: str) -> str:
    """Bare ampersands and HTML's entities as XML wants them. feedparser's loose parser makes "Q&A;" of "Q&A"."""
    return _AMPERSAND.sub(lambda found: found[1] or html.escape(unescape(found[0])), text)


def unescape(text: str) -> str:
    """Only entities with their semicolon: `html.unescape` alone makes a sign of the "&copy=1" in an address."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _CONTROLS.sub("", text)).split())


def plain_text(markup: str) -> str:
    """HTML or plain text as plain text, with a line for each paragraph or list item."""
    if re.search(r"(?i)<(p|br)\b", markup):
        markup = re.sub(r"(?<=[\w,])[ \t]?\r?\n[ \t]*+(?=[a-z])", " ", markup)  # Wrapped inside a sentence.
    text = _HTML_TAG.sub(_spacing, _HIDDEN.sub("", markup))
    return "\n".join(filter(None, map(one_line, unescape(unescape(text)).splitlines())))  # Feeds often escape twice.


def _spacing(tag: re.Match[str]) -> str:
    name = tag[1].lower()
    return "\n" if name in _BLOCKS else " " if name in ("td", "th") else ""
