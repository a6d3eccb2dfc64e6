"""Removing Whisper's loops while keeping what a person really repeats."""

import re
from collections.abc import Sequence

from ...core.records.speech import Word
from .coverage import SpeechMap

_LONGEST_PHRASE = 40
_SPEECH_PER_WORD_S = 0.08  # Nobody talks faster, so a copy with less speech under it was never said.


def collapse_repeats(words: Sequence[Word], speech: SpeechMap, *, stretch: bool = True) -> tuple[list[Word], int]:
    """The words with each loop cut to its first copy, and how many copies went.

    That copy is stretched over the rest, unless the caller means to transcribe the freed time again.
    """
    keys = [re.sub(r"\W", "", word.text).casefold() for word in words]
    kept: list[Word] = []
    removed = position = 0
    while position < len(words):
        length, copies = _loop_at(position, words, keys, speech)
        kept += words[position : position + length]
        position += length * copies
        removed += copies - 1
        if copies > 1 and stretch:
            kept[-1] = Word(kept[-1].start_s, words[position - 1].end_s, kept[-1].text)
    return kept, removed


def _loop_at(position: int, words: Sequence[Word], keys: list[str], speech: SpeechMap) -> tuple[int, int]:
    """The length and the number of copies of the phrase that loops here, or (1, 1)."""
    for length in range(1, min(_LONGEST_PHRASE, (len(words) - position) // 2) + 1):
        if keys[position + length] != keys[position]:
            continue
        phrase, end = keys[position : position + length], position + length
        while keys[end : end + length] == phrase:
            end += length
        copies = [words[start : start + length] for start in range(position, end, length)]
        if len(copies) > 1 and not _really_said(copies, speech):
            return length, len(copies)
    return 1, 1


def _really_said(copies: list[Sequence[Word]], speech: SpeechMap) -> bool:
    """People say "no, no, no" and echo a sentence once. They do not say one three times over."""
    length = len(copies[0])
    if len(copies) > (8 if length == 1 else 4 if length <= 3 else 2):
        return False
    spoken_s = speech.seconds(copies[1][0].start_s, copies[-1][-1].end_s)
    return spoken_s >= _SPEECH_PER_WORD_S * length * (len(copies) - 1)
