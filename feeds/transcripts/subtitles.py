"""WebVTT and SRT, which differ too little to need two readers.

Podcast hosts write times such as `7.380` and `3:40.700`, and subtitle libraries drop those cues without a word.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .cues import CLOCK, Captions, Cue, checked_times, clock_s, plain

_ARROW = r"\s*+(?:[-–—][- ]?>|→|--&gt;)\s*+"
_TIMING = re.compile(rf"({CLOCK}){_ARROW}({CLOCK})(?:\s.*)?")
_BROKEN_TIMING = re.compile(r"-?\d[\w:.,]*+\s*+-->|\d+:\d\d:\d\d[.,]\d+\s*+-*+$")
_COMMENT = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s([^<>]*+)>", re.IGNORECASE)
_WORD_TIME = re.compile(r"<\d[\d:.]*+><c>")


def read_subtitles(text: str) -> Captions:
    lines = list(_without_comments(text))
    timings = {at: timing for at, line in enumerate(lines) if (timing := _timing(line, at + 1))}
    if not timings:
        return Captions([])
    header = [line for line in lines[: min(timings)] if line]
    is_numbered = bool(header) and header[-1].isdecimal()
    is_rolling = bool(_WORD_TIME.search(text))
    cues: list[Cue] = []
    previous = ""
    for at, end in pairwise([*timings, len(lines)]):
        body = _body(lines[at + 1 : end], is_numbered) if end in timings else list(filter(None, lines[at + 1 : end]))
        shown = [plain(line) for line in body]
        # Automatic captions scroll: each cue begins with the last line of the one before.
        repeated = int(is_rolling and shown[:1] == [previous])
        previous = shown[-1] if shown else previous
        cues += (Cue(*timings[at], words, label) for label, words in _voices("\n".join(body[repeated:])))
    stated = (line.partition(":")[2] for line in header if line.lower().startswith("language:"))
    return Captions(cues, next(stated, None))


def _without_comments(text: str) -> Iterator[str]:
    """Each line, or an empty one in its place, so that messages can give a line's number."""
    is_vtt, in_comment, previous = text.lstrip()[:6].upper() == "WEBVTT", False, ""
    for line in map(str.strip, re.split(r"\r{0,2}\n|\r", text)):
        starts_comment = is_vtt and not previous and bool(_COMMENT.match(line))
        in_comment = bool(line) and (in_comment or starts_comment) and not _TIMING.fullmatch(line)
        previous = line
        yield "" if in_comment else line


def _timing(line: str, number: int) -> tuple[float, float] | None:
    try:
        if match := _TIMING.fullmatch(line):
            return checked_times(clock_s(match[1]), clock_s(match[2]))
        if _BROKEN_TIMING.match(line):
            raise ValueError(f"{line[:60]!r} is not a start and an end, such as 00:01:02.500 --> 00:01:04.000")
    except ValueError as error:
        raise ValueError(f"line {number}: {error}") from None
    return None


def _body(lines: Sequence[str], is_numbered: bool) -> list[str]:
    """The lines between two timings, without the number or name of the next cue."""
    filled = list(filter(None, lines))
    is_named = len(lines) > 1 and bool(lines[-1]) and not lines[-2]
    return filled[:-1] if filled and (is_named or (is_numbered and filled[-1].isdecimal())) else filled


def _voices(body: str) -> Iterator[tuple[str | None, str]]:
    """Each stretch of a cue with the label of its `<v>` tag. Line breaks stay, since a label may follow one."""
    before, *tagged = _VOICE.split(body)
    for label, markup in [(None, before), *zip(tagged[::2], tagged[1::2], strict=True)]:
        yield label and plain(label), "\n".join(map(plain, markup.split("\n")))
