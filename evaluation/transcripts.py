"""Transcripts as references: VTT, SRT and JSON, or lines of the form "Name: text"."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

from ..core.records.base import Span
from ..core.records.speech import Script, Speech
from ..feeds.transcripts.reading import NoTranscriptError, read_script
from .labels import NOBODY, plain
from .reference import Line, Reference
from .text import read_lines

_STAMP = re.compile(r"[\[(]?\b\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d+)?\b[\])]?")
_AFTER_LABEL = rf" ?(?:{_STAMP.pattern})? ?:(?!\d|//)| {_STAMP.pattern}$"  # "Ann (0:09): Hello", or "Ann 0:09" alone.
_LABELLED = re.compile(rf"(?:{_STAMP.pattern})?[ >-]*(\w[^:]{{0,60}}?)(?:{_AFTER_LABEL})(.*)")
_HEADING = re.compile(r"(title|titel|date|datum|episode|folge|transcript|transkript|show|podcast|note|source)\b")
_MOST_NAME_WORDS = 5


def read_transcript(path: Path) -> Reference:
    try:
        return _timed(read_script(path))
    except NoTranscriptError:
        lines = _dialogue(read_lines(path))
    if not lines:
        raise NoTranscriptError(
            f'{path} is not a reference. Give RTTM, STM, VTT, SRT, JSON with segments, or lines like "Ann Lee: Hello."'
        )
    return Reference(lines=tuple(lines))


def _timed(script: Script) -> Reference:
    def label(voice: str) -> str:
        return script.names.get(voice, voice) if script.has_speakers else NOBODY

    edges = pairwise([*(change.first_word for change in script.changes), len(script.words)])
    lines = [
        Line(label(change.voice), word.text, Span(word.start_s, word.end_s))
        for change, (first, end) in zip(script.changes, edges, strict=True)
        for word in script.words[first:end]
    ]
    speech = [Speech(each.start_s, each.end_s, label(each.voice)) for each in script.speech if script.has_speakers]
    return Reference(tuple(speech), tuple(lines), timed_by_lines=True)


def _dialogue(written: list[str]) -> list[Line]:
    """A line without a label continues the one before. Time stamps are dropped: the words place each line better."""
    texts = [
        text for line in written if (text := " ".join(line.replace("*", "").split())) and not _STAMP.fullmatch(text)
    ]
    matches = [_LABELLED.fullmatch(text) for text in texts]
    counts = Counter(plain(match[1]) for match in matches if match)
    lines: list[Line] = []
    for text, match in zip(texts, matches, strict=True):
        if match and _is_label(match[1], recurs=counts[plain(match[1])] > 1):
            lines.append(Line(" ".join(re.sub(r"\(.*\)", "", match[1]).split()), match[2]))
        elif lines:
            lines.append(Line(lines[-1].speaker, text))
    return lines


def _is_label(prefix: str, *, recurs: bool) -> bool:
    """Not the start of a sentence ("And then he said: go"), nor a heading ("Date: 1 May")."""
    words = prefix.partition("(")[0].split()
    if len(words) > _MOST_NAME_WORDS or _HEADING.match(plain(prefix)) or re.search(r'["?!]', prefix):
        return False
    return recurs or len(words) == 1 or not (words[0].islower() or words[-1].islower())
