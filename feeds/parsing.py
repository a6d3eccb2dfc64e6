"""RSS and Atom documents to episodes, with feedparser."""

import html
import io
import logging
import re
from pathlib import PurePosixPath
from typing import Any

import feedparser

from ..core.errors import PodfactsError
from ..core.records.feed import Episode, PersonTag
from .addresses import file_name, is_web, media_identity, media_suffix, redacted, resolve
from .dates import parse_date, parse_duration_s
from .markup import Element, decode_xml, elements, one_line, plain_text, unescape, with_xml_entities
from .page import MAX_EPISODES, Page

READER_VERSION = 1
MAX_FEED_BYTES = 100 << 20
MAX_TEXT_CHARACTERS = 50_000

_PERSON = "podfactsperson"
_TRANSCRIPT = "podfactstranscript"
_TRANSCRIPT_TYPES = ("json", "vtt", "srt", "subrip")  # Those with the finest times first. HTML has none.
_HOLDERS = frozenset({"channel", "item", "feed", "entry"})
# feedparser would take the titles, links and media inside these for those of the show or the episode.
_FOREIGN = frozenset({"liveitem", "owner", "chapters", "alternateenclosure", "source", "image", "textinput"})
_NOT_MEDIA = re.compile(r"image/|text/|application/(pdf|json|epub|zip|x-bittorrent|x-shockwave)")
_NOT_MEDIA_NAME = re.compile(r"(?i)\.(jpe?g|png|gif|webp|pdf|zip|html?|txt|torrent)$")

log = logging.getLogger(__name__)


def parse_feed(data: bytes, address: str, name: str, *, source: str = "", content_type: str = "") -> Page:
    """Links resolve against `address`, errors call the feed `name`, and the secrets of `source` are struck out."""
    root, text = decode_xml(data, content_type)
    if root not in ("rss", "feed", "rdf"):
        what = {"html": "a web page, not a podcast feed", "opml": "an OPML list, not a feed"}.get(root or "")
        raise PodfactsError(f"{name} is {what or ('not a podcast feed' if data.strip() else 'empty')}.")
    prepared, complete = _prepared(text, name)
    try:
        # A stream, because feedparser takes anything else for an address or a path to open.
        parsed: Any = feedparser.parse(io.BytesIO(prepared.encode()), sanitize_html=False, resolve_relative_uris=False)
    except Exception as error:  # Its loose parser fails in many ways, such as on a reference to no character.
        raise PodfactsError(f"{name} is too damaged to read as a feed.") from error
    feed = parsed.feed
    language = _field(feed, "language")[:35]
    items = tuple(filter(None, (_episode(entry, address, source, language) for entry in parsed.entries)))
    if not complete:
        if not items:
            raise PodfactsError(f"{name} breaks off before its first episode.")
        log.warning("%s breaks off. Its first %d episodes were read.", name, len(items))
    next_page = next((link.get("href") for link in feed.get("links", ()) if link.get("rel") == "next"), None)
    new_address = _field(feed, "itunes_new-feed-url")
    return Page(
        title=redacted(_title(feed), source),
        items=items,
        language=language or None,
        description=redacted(_longest_text(_field(feed, "subtitle"), _field(feed, "summary")), source),
        people=_people(feed, source),
        next_page=resolve(next_page.strip(), address) if next_page else None,
        new_address=resolve(new_address, address) if new_address else None,
        complete=complete,
    )


def _prepared(text: str, name: str) -> tuple[str, bool]:
    """The document as feedparser reads it rightly, and whether it has its end.

    feedparser keeps only the last of repeated elements, so each person and transcript gets a name of its own.
    """
    edits: list[tuple[int, int, str]] = []
    item_count = items_end = 0
    for element in elements(text, name):
        local_name = element.name.rpartition(":")[2]
        if not element.parent:
            end, complete = element.end, True
            break
        if local_name in ("item", "entry"):
            item_count, items_end = item_count + 1, element.end
            if item_count > MAX_EPISODES:
                raise PodfactsError(f"{name} lists more than the limit of {MAX_EPISODES:,} episodes.")
        elif element.parent in _HOLDERS and (local_name in _FOREIGN or element.name == "media:title"):
            edits.append((element.start, element.end, ""))
        elif element.parent in _HOLDERS and (role := _role(element)):
            content = text[element.content][:2000]
            inner = re.search(r"<(?:\w+:)?name>(.*?)</", content, re.DOTALL)
            person = html.escape(one_line(plain_text(inner[1] if inner else content)))
            tag = f'<{_PERSON}{len(edits)} name="{person}" role="{html.escape(one_line(role))}"/>'
            edits.append((element.start, element.end, tag))
        elif element.parent in _HOLDERS and element.name.endswith(":transcript"):
            kept = (f'{key}="{html.escape(element.attributes.get(key, ""))}"' for key in ("url", "type", "language"))
            edits.append((element.start, element.end, f"<{_TRANSCRIPT}{len(edits)} {' '.join(kept)}/>"))
    else:
        end, complete = items_end, False
    pieces, position = [], 0
    for start, stop, replacement in sorted(edits):
        if position <= start < end:
            pieces += (text[position:start], replacement)
            position = stop
    return with_xml_entities("".join(pieces) + text[position:end]), complete


def _role(element: Element) -> str | None:
    if element.name.endswith(":person"):
        return element.attributes.get("role", "").lower() or "host"
    if element.name in ("contributor", "atom:contributor"):
        return "contributor"
    # RSS's own author and dc:creator name whoever posted the item.
    is_atom_author = element.name == "author" and element.parent == "feed"
    return "author" if is_atom_author or element.name in ("itunes:author", "googleplay:author") else None


def _people(node: Any, source: str) -> tuple[PersonTag, ...]:
    tags = _numbered(node, _PERSON)
    people = (PersonTag(redacted(unescape(tag.get("name", "")), source), tag.get("role", "")) for tag in tags)
    return tuple(dict.fromkeys(person for person in people if person.name))


def _transcript(entry: Any, language: str) -> str | None:
    """The reference to the best timed transcript. One in the feed's language comes before a translation."""
    offers = []
    for tag in _numbered(entry, _TRANSCRIPT):
        reference = unescape(_field(tag, "url"))
        kind = (_field(tag, "type") or PurePosixPath(file_name(reference)).suffix).lower()
        rank = next((at for at, name in enumerate(_TRANSCRIPT_TYPES) if name in kind), None)
        if reference and rank is not None:
            offers.append((_field(tag, "language")[:2].lower() not in ("", language[:2].lower()), rank, reference))
    return min(offers, key=lambda offer: offer[:2])[2] if offers else None


def _numbered(node: Any, name: str) -> list[dict[str, str]]:
    return [value for key, value in node.items() if key.startswith(name) and isinstance(value, dict)]


def _episode(entry: Any, address: str, source: str, language: str) -> Episode | None:
    enclosure = _enclosure(entry)
    if enclosure is None:
        return None
    reference, size = enclosure
    media, link = resolve(reference, address), _field(entry, "link")
    contents = (content.get("value", "") for content in entry.get("content", ()))
    description = _longest_text(_field(entry, "summary"), *contents)
    subtitle = _longest_text(_field(entry, "subtitle"))
    title = _title(entry) or one_line(unescape(_field(entry, "itunes_title"))) or PurePosixPath(file_name(media)).stem
    guid = _field(entry, "id")
    if is_web(source):
        # A copy of the media's address may be signed with a token that the feed's own address does not hold.
        guid = guid.partition("?")[0] if guid == reference else guid
    transcript = _transcript(entry, language)
    is_page = is_web(link) and not media_suffix(link) and media_identity(link) != media_identity(media)
    return Episode(
        episode_id="",
        show_id="",
        guid=redacted(guid, source),
        title=redacted(title, source),
        media=media,
        description=redacted(description or subtitle, source),
        published_at=parse_date(_field(entry, "published") or _field(entry, "updated")),
        duration_s=parse_duration_s(_field(entry, "itunes_duration")),
        link=redacted(link, source) if is_page else None,
        subtitle="" if not description or subtitle[:40] in description else redacted(subtitle, source),
        people=_people(entry, source),
        size_bytes=int(size) if re.fullmatch(r"[1-9][0-9]{3,12}", size) else None,
        transcript=resolve(transcript, address) if transcript and transcript != reference else None,
    )


def _enclosure(entry: Any) -> tuple[str, str] | None:
    """The address and stated size of the best media: audio before video before anything unlabelled."""
    offers = [
        (_field(link, "href"), _field(link, "type").lower(), _field(link, "length"))
        for link in entry.get("links", ())
        if link.get("rel") == "enclosure"
    ]
    offers += [
        (_field(content, "url"), _field(content, "type").lower(), _field(content, "filesize"))
        for content in entry.get("media_content", ())
        if _field(content, "type").startswith(("audio", "video")) or media_suffix(_field(content, "url"))
    ]
    usable = [
        (address, kind, size)
        for address, kind, size in offers
        if address and (media_suffix(address) or not (_NOT_MEDIA.match(kind) or _NOT_MEDIA_NAME.search(address)))
    ]
    best = min(usable, key=lambda offer: ("audio" not in offer[1], "video" not in offer[1]), default=None)
    return (best[0], best[2]) if best else None


def _title(node: Any) -> str:
    title = _field(node, "title")[:1000]
    is_html = "html" in node.get("title_detail", {}).get("type", "")
    return one_line(plain_text(title) if is_html else unescape(title))


def _longest_text(*markups: str) -> str:
    return max((plain_text(markup[:MAX_TEXT_CHARACTERS]) for markup in dict.fromkeys(markups)), key=len)


def _field(node: Any, key: str) -> str:
    value = dict.get(node, key)  # feedparser's own `get` falls back to other keys.
    return value.strip() if isinstance(value, str) else ""
