"""Removing Whisper's loops while keeping what a person really repeats."""

import re
from collections.abc import Sequence

from ...core.records.speech import Word
from .coverage import SpeechMap

_LONGEST_PHRASE = 40
_SPEECH_PER_WORD_S = 0.08  # Nobody talks faster, so a copy with less speech under it was never said.


def collapse_repeats(
    words: Sequence[Word], speech: SpeechMap, *, stretch: bool = True, first_hearing: bool = True
) -> tuple[list[Word], int]:
    """The words with each loop cut to its first copy, and how many copies went.

    That copy is stretched over the rest, unless the caller means to transcribe the freed time again. A loop can also
    lie over other speech, so many copies stay only where they were heard again, after the `first_hearing`.
    """
    keys = [re.sub(r"\W", "", word.text).casefold() for word in words]
    kept: list[Word] = []
    removed = position = 0
    while position < len(words):
        length, copies = _loop_at(position, words, keys, speech, first_hearing)
        kept += words[position : position + length]
        position += length * copies
        removed += copies - 1
        if copies > 1 and stretch:
            kept[-1] = Word(kept[-1].start_s, words[position - 1].end_s, kept[-1].text)
    return kept, removed


def _loop_at(
    position: int, words: Sequence[Word], keys: list[str], speech: SpeechMap, first_hearing: bool
) -> tuple[int, int]:
    """The length and the number of copies of the phrase that loops here, or (1, 1)."""
    for length in range(1, min(_LONGEST_PHRASE, (len(words) - position) // 2) + 1):
        if keys[position + length] != keys[position]:
            continue
        phrase, end = keys[position : position + length], position + length
        while keys[end : end + length] == phrase:
            end += length
        copies = [words[start : start + length] for start in range(position, end, length)]
        if len(copies) > 1 and not _really_said(copies, speech, first_hearing):
            return length, len(copies)
    return 1, 1


def _really_said(copies: list[Sequence[Word]], speech: SpeechMap, first_hearing: bool) -> bool:
    """People often say "no, no, no" or echo a sentence once. More copies must each take about as long as the others."""
    length = len(copies[0])
    if len(copies) <= (8 if length == 1 else 4 if length <= 3 else 2):
        spoken_s = speech.seconds(copies[1][0].start_s, copies[-1][-1].end_s)
        return spoken_s >= _SPEECH_PER_WORD_S * length * (len(copies) - 1)
    each_s = [speech.seconds(copy[0].start_s, copy[-1].end_s) for copy in copies]
    return not first_hearing and min(each_s) >= max(2 * _SPEECH_PER_WORD_S * length, max(each_s) / 2)
