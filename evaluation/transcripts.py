"""Transcripts as references: VTT, SRT and JSON, lines of the form "Name: text", or prose."""

import re
from collections import Counter
from pathlib import Path

from ..core.records.base import Span
from ..core.records.speech import Script, Speech
from ..feeds.transcripts.reading import NoTranscriptError, read_script
from .labels import NOBODY, plain
from .reference import Line, Reference
from .text import read_lines

_STAMP = re.compile(r"[\[(]?\b\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d+)?\b[\])]?")
_AFTER_LABEL = rf" ?(?:{_STAMP.pattern})? ?:(?!\d|//)| {_STAMP.pattern}$"  # "Ann (0:09): Hello", or "Ann 0:09" alone.
_OPENING_STAMP = re.compile(rf"^{_STAMP.pattern} ?")
_LABELLED = re.compile(rf"[ >-]*(\w[^:]{{0,60}}?)(?:{_AFTER_LABEL})(.*)")
_HEADING = re.compile(r"(title|titel|date|datum|episode|folge|transcript|transkript|show|podcast|note|source)\b")
_MOST_NAME_WORDS = 5
_UNLABELLED = "Unknown"
_PROSE_SUFFIXES = (".txt", ".md")
_PREAMBLE_WORDS, _PREAMBLE_SHARE = 100, 0.2  # With more before its first label, a file is prose with a colon in it.


def read_transcript(path: Path) -> Reference:
    try:
        return _timed(read_script(path))
    except NoTranscriptError:
        lines = _dialogue(read_lines(path))
    labelled = [line for line in lines if line.speaker != NOBODY]
    if not labelled and not (lines and path.suffix.lower() in _PROSE_SUFFIXES):
        raise NoTranscriptError(
            f'{path} is not a reference. Give RTTM, STM, VTT, SRT, JSON with segments, or lines like "Ann Lee: Hello."'
        )
    return Reference(lines=tuple(labelled or lines))


def _timed(script: Script) -> Reference:
    def label(voice: str) -> str:
        """As written, since the user's other files know a "Speaker 2" by that label."""
        return (script.names.get(voice) or script.labels.get(voice, _UNLABELLED)) if script.has_speakers else NOBODY

    lines = [
        Line(label(voice), word.text, Span(word.start_s, word.end_s))
        for word, voice in zip(script.words, script.word_voices, strict=True)
    ]
    speech = [Speech(each.start_s, each.end_s, label(each.voice)) for each in script.speech if script.has_speakers]
    return Reference(tuple(speech), tuple(lines), timed_by_lines=True)


def _dialogue(written: list[str]) -> list[Line]:
    """A line without a label continues the one before. Time stamps are dropped: the words place each line better."""
    cleaned = (" ".join(re.sub(r"[*\\]", "", line).split()) for line in written)  # Markdown's marks and escapes.
    texts = [text for line in cleaned if (text := _OPENING_STAMP.sub("", line))]
    matches = [_LABELLED.fullmatch(text) for text in texts]
    counts = Counter(plain(match[1]) for match in matches if match)
    is_cased = any(match and not match[1].islower() for match in matches)  # Then "said:" only begins a wrapped line.
    lines: list[Line] = []
    for text, match in zip(texts, matches, strict=True):
        if match and _is_label(match[1], recurs=counts[plain(match[1])] > 1, is_cased=is_cased):
            lines.append(Line(" ".join(re.sub(r"\(.*\)", "", match[1]).split()), match[2]))
        else:
            lines.append(Line(lines[-1].speaker if lines else NOBODY, text))
    preamble = sum(len(line.text.split()) for line in lines if line.speaker == NOBODY)
    is_prose = preamble > max(_PREAMBLE_WORDS, _PREAMBLE_SHARE * sum(len(text.split()) for text in texts))
    return [Line(NOBODY, text) for text in texts] if is_prose else lines


def _is_label(prefix: str, *, recurs: bool, is_cased: bool) -> bool:
    """Not the start of a sentence ("And then he said: go"), nor a heading ("Date: 1 May")."""
    words = prefix.partition("(")[0].split()
    if len(words) > _MOST_NAME_WORDS or _HEADING.match(plain(prefix)) or re.search(r'["?!]', prefix):
        return False
    return recurs or (len(words) == 1 and not is_cased) or not (words[0].islower() or words[-1].islower())
