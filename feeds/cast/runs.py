"""Sentences, and the runs of capitalised words in them that may be names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.names import TITLES
from . import phrases

PARTICLES = phrases.words("von van de der den da di del della dos du la le bin al el ten ter zu")

_WORD = re.compile(
    r"(?<![\w@/.#&'’-])[^\W\d_a-zß-ÿ](?:\.(?:[A-Z]\.)*|[^\W\d_]*+(?:(?:-|['’](?!s\b))[^\W\d_]++)*+)(?![\w@/]|\.\w)"
)
_PARTICLE_GAP = re.compile(rf" (?:(?:{'|'.join(sorted(PARTICLES - {'der', 'den', 'zu'}))}) (?:der |den |la )?)")
_NICKNAME = re.compile(r"(?<=[a-z]) [\"“„][A-Z]\w+[\"”“](?= [A-Z])")
_TITLE = re.compile(
    rf"\b(?:{'|'.join(sorted(title.title() for title in TITLES))})\.? (?:(?:med|phil|rer|nat)\. )*(?=[A-ZÄÖÜ])"
)
_SENTENCE_END = re.compile(
    r"(?<=[.!?…])(?<!(?<![\w&])[A-Z]\.)(?<!\b(?:St|Jr|Sr|vs|ft|Ft|Ep)\.)(?<![Ff]eat\.)[\"”“]? +(?=[^a-z])|; "
)
_MAX_LIST_LINE = 80


class Run(NamedTuple):
    text: str
    start: int
    end: int


def without_titles(text: str) -> str:
    """Without "Dr." and quoted nicknames, which would break a sentence or a name."""
    return _NICKNAME.sub("", _TITLE.sub("", text))


def sentences(text: str) -> Iterator[str]:
    """Without the show notes, whose links name other people's interviews."""
    label, in_notes = "", False
    for number, line in enumerate(without_titles(text).splitlines()):
        line = line.lstrip("-–•* ")
        heading = phrases.CAST_HEADING.match(line.lower())
        if heading and heading.end() == len(line):
            label = "Host: " if heading[1] else "Guest: "
        elif number and phrases.NOTES_HEADING.match(line.lower()):
            label, in_notes = "", True
        elif label and len(line) <= _MAX_LIST_LINE and not line.endswith(":") and _starts_with_full_name(line):
            yield label + line
        elif heading or not in_notes:
            label = ""
            yield from _SENTENCE_END.split(line)


def runs(sentence: str) -> list[Run]:
    found: list[Run] = []
    matches = [word for word in _WORD.finditer(sentence) if word[0][0].isupper()]
    for word, following in zip(matches, [*matches[1:], None], strict=False):
        if word[0].lower() in phrases.NOT_NAMES:
            continue
        start = word.start()
        if found:
            gap = sentence[found[-1].end : start]
            goes_on = following is not None and following.start() == word.end() + 1
            # "Ursula von der Leyen", but neither "Musik von Kevin MacLeod" nor "Hans Roth von der Uni".
            is_of = gap.startswith(" von") and (goes_on or " " in found[-1].text)
            if gap == " " or (_PARTICLE_GAP.fullmatch(gap) and not is_of):
                start = found.pop().start
        found.append(Run(sentence[start : word.end()], start, word.end()))
    return found


def _starts_with_full_name(line: str) -> bool:
    first = next(iter(runs(line)), None)
    return first is not None and first.start == 0 and " " in first.text and not re.match(r" [a-z]", line[first.end :])
