"""What every format of transcript comes down to: timed pieces of text."""

import re
from typing import NamedTuple

from ...core.records.speech import MAX_HOURS
from ..markup import one_line, unescape

CLOCK = r"\d{1,6}(?::\d{1,2}){0,2}(?:[.,:]\d{1,9})?"
_CLOCK = re.compile(r"(?:(?:(\d{1,6}):)?(\d{1,6}):)?(\d{1,6})(?:[.,:](\d{1,9}))?")
_MARKUP = re.compile(
    r"<(?:/?(?:[bciuv]|br|em|font|lang|ruby|rt|span|strong)(?:[\s./][^<>]*+)?|\d[\d:.]*+)>|\{\\[^{}]*+\}", re.IGNORECASE
)


class Cue(NamedTuple):
    start_s: float
    end_s: float
    text: str
    label: str | None = None  # None where the file does not say who speaks, and "" for "someone else".


class Captions(NamedTuple):
    cues: list[Cue]
    language: str | None = None


def clock_s(text: str) -> float:
    """Seconds for `01:02:03,500`, `2:03.5` or `3.5`."""
    match = _CLOCK.fullmatch(text.strip())
    if not match:
        raise ValueError(f"{text[:40]!r} is not a time")
    hours, minutes, seconds, fraction = match.groups("0")
    return int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")


def checked_times(start_s: float, end_s: float) -> tuple[float, float]:
    if not all(0 <= time_s <= MAX_HOURS * 3600 for time_s in (start_s, end_s)):
        raise ValueError(f"its time is not between 0 and the limit of {MAX_HOURS} hours")
    return float(start_s), float(max(start_s, end_s))


def plain(markup: str) -> str:
    """Without the tags of subtitles. Any other `<` is text."""
    return one_line(unescape(_MARKUP.sub(lambda tag: " " if tag[0].lower().startswith("<br") else "", markup)))
