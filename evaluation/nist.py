"""NIST's formats: RTTM for who speaks when, STM for who says what, and UEM for the times to score.

Each line names its recording, so each reader gives a reference for every recording in the file.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..core.errors import PodfactsError
from ..core.records.base import Span
from ..core.records.speech import MAX_HOURS, Speech
from .reference import Line, Reference
from .text import read_lines

_TIME = r"\d*[.,]?\d+(?:e-?\d+)?"
_DECIMAL = r"\d*[.,]\d+"
# Recordings and speakers should have no space in their names, but people write them with one.
_RTTM = rf"speaker (?P<recording>.+?) \S+ (?P<start>{_TIME}) (?P<length>{_TIME}) [^\d ]+ [^\d ]+ (?P<speaker>.+)"
_RTTM_END = re.compile(rf"(?i)( (<NA>|NA|{_TIME})){{2}}$|( (<NA>|{_DECIMAL}))$")
_OTHER_RTTM_TYPES = re.compile(
    r"(?i)(SPKR-INFO|SEGMENT|NOSCORE|NO_RT_METADATA|LEXEME|NON-LEX|NON-SPEECH|FILLER|EDIT|IP|SU|CB|A/P) \S+ \S+ \S+ "
)
_STM = r"(?P<recording>\S+) \S+ (?P<speaker>.{{1,100}}?) (?P<start>{0}) (?P<end>{0})(?: <[^<>]*>)?(?: (?P<text>.*))?"
_UEM = rf"(?P<recording>.+) \S+ (?P<start>{_TIME}) (?P<end>{_TIME})"


def read_rttm(path: Path) -> dict[str, Reference]:
    speech = defaultdict(list)
    for match, span in _records(path, [_RTTM], "SPEAKER episode 1 12.5 3.2 <NA> <NA> Ann_Lee <NA> <NA>"):
        speech[match["recording"]].append(Speech(span.start_s, span.end_s, _RTTM_END.sub("", match["speaker"])))
    return {recording: Reference(tuple(stretches)) for recording, stretches in speech.items()}


def read_stm(path: Path) -> dict[str, Reference]:
    # Decimals first, so that the 1 of "Speaker 1" is not taken for a time.
    records = _records(path, [_STM.format(_DECIMAL), _STM.format(_TIME)], "episode 1 Ann_Lee 12.5 15.7 the words")
    speech, lines, unscored = defaultdict(list), defaultdict(list), defaultdict(list)
    for match, span in sorted(records, key=lambda record: record[1].start_s):
        recording, speaker, text = match["recording"], match["speaker"], match["text"] or ""
        if text.lower() == "ignore_time_segment_in_scoring":
            unscored[recording].append(span)
        elif speaker.lower() != "inter_segment_gap":
            speech[recording].append(Speech(span.start_s, span.end_s, speaker))
            lines[recording].append(Line(speaker, text, span))
    return {key: Reference(tuple(speech[key]), tuple(lines[key]), tuple(unscored[key]), True) for key in lines}


def read_uem(path: Path) -> dict[str, Reference]:
    scored = defaultdict(list)
    for match, span in _records(path, [_UEM], "episode 1 0.0 600.0"):
        scored[match["recording"]].append(span)
    return {recording: Reference(unscored=tuple(_gaps(spans))) for recording, spans in scored.items()}


def _gaps(spans: Sequence[Span]) -> Iterator[Span]:
    reached_s = 0.0
    for span in sorted(spans, key=lambda span: span.start_s):
        if span.start_s > reached_s:
            yield Span(reached_s, span.start_s)
        reached_s = max(reached_s, span.end_s)
    yield Span(reached_s, math.inf)


def _records(path: Path, patterns: Sequence[str], example: str) -> list[tuple[re.Match[str], Span]]:
    records = []
    for number, written in enumerate(read_lines(path), 1):
        line = " ".join(written.split())
        if not line or line.startswith((";", "#")) or _OTHER_RTTM_TYPES.match(line):
            continue
        if match := next(filter(None, (re.fullmatch(pattern, line, re.IGNORECASE) for pattern in patterns)), None):
            start_s = _seconds(match["start"])
            end_s = _seconds(match["end"]) if "end" in match.re.groupindex else start_s + _seconds(match["length"])
            if end_s < start_s or end_s > MAX_HOURS * 3600:
                fault = "it ends before it starts" if end_s < start_s else f"it ends after {MAX_HOURS} hours"
                raise PodfactsError(f"{path}, line {number}: {fault}. Times are seconds, as in: {example}")
            records.append((match, Span(start_s, end_s)))
        elif records or re.search(r"\d[.,:]\d.+\d[.,:]\d", line):  # A title or a header holds no times.
            raise PodfactsError(f"{path}, line {number}: {line[:80]!r} is not of the form: {example}")
    if not records:
        raise PodfactsError(f"{path} has no line of the form: {example}")
    return records


def _seconds(time: str) -> float:
    return float(time.replace(",", "."))
