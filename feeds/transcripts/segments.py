"""JSON transcripts: those of Podcasting 2.0, and those that Whisper and WhisperX write."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from .cues import Captions, Cue, checked_times, clock_s, plain

_Segment = dict[str, Any]
_NO_NUMBER = re.compile(r'(?<=[^\\]":) ?(?:NaN|-?Infinity)\b')  # No JSON, but Python writes Whisper's scores so.


def read_segments(text: str) -> Captions:
    try:
        document = msgspec.json.decode(_NO_NUMBER.sub("null", text))
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from None
    top = _fields(document) if isinstance(document, dict) else {"segments": document}
    segments = top.get("segments")
    if not isinstance(segments, list):
        return Captions([])
    cues: list[Cue] = []
    for number, segment in enumerate(map(_fields, segments), 1):
        following = _fields(segments[number]) if number < len(segments) else {}
        try:
            cues += _cues(segment, following)
        except ValueError as error:
            raise ValueError(f"segment {number}: {error}") from None
    # Some hosts give each space and each comma a segment of its own.
    is_tokenised = 5 * sum(cue.text.isspace() for cue in cues) > len(cues)
    cues = [cue._replace(text=plain(cue.text)) for cue in (_words(cues) if is_tokenised else cues)]
    language = top.get("language")
    return Captions(cues, language if isinstance(language, str) else None)


def _fields(value: object) -> _Segment:
    """Keys in one spelling: `startTime` and `start_time` are both `start`."""
    items = value.items() if isinstance(value, dict) else ()
    return {key.lower().replace("_", "").removesuffix("time"): field for key, field in items if field is not None}


def _cues(segment: _Segment, following: _Segment) -> list[Cue]:
    text = segment.get("body", segment.get("text"))
    if text is None:
        return []
    speaker = segment.get("speaker", "")
    if isinstance(text, dict | list) or isinstance(speaker, dict | list):
        raise ValueError("its body or its speaker is not text")
    label = plain(str(speaker)) or None
    start_s = _seconds(segment.get("start"))
    whole = Cue(
        *checked_times(start_s, _seconds(segment.get("end", following.get("start", start_s)))), str(text), label
    )
    words = [_fields(word) for word in segment["words"]] if isinstance(segment.get("words"), list) else []
    texts = [str(word.get("word", word.get("text", ""))) for word in words]
    # WhisperX leaves numbers untimed, and people correct a segment's text and not its words.
    if " ".join(texts).split() != whole.text.split() or not all({"start", "end"} <= word.keys() for word in words):
        return [whole]
    times = (checked_times(_seconds(word["start"]), _seconds(word["end"])) for word in words)
    return [Cue(*timing, word, label) for timing, word in zip(times, texts, strict=True)] or [whole]


def _seconds(value: object) -> float:
    if isinstance(value, str):
        return clock_s(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError("it has no start time in seconds")
    return value


def _words(tokens: Sequence[Cue]) -> Iterator[Cue]:
    word: list[Cue] = []
    for token in [*tokens, Cue(0, 0, " ")]:
        if word and (token.text.isspace() or token.label not in (None, word[0].label)):
            yield word[0]._replace(end_s=max(part.end_s for part in word), text="".join(part.text for part in word))
            word = []
        if not token.text.isspace():
            word.append(token)
