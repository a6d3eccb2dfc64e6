"""Words to voices by time. Whisper's times are sloppy, so a voice changes more readily where a sentence does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...core.records.speech import Word
from ...core.records.turns import TurnEdit
from ..viterbi import best_path
from .timeline import STEPS_PER_S, Mask, Timeline, mask_of

_LONGEST_SILENCE_S = 3.0
UNDIARIZED_VOICE = "SPEAKER_00"

_SENTENCE_END = re.compile(r"[.?!…。？！][\"'”’»«)]*$")
_CLAUSE_END = re.compile(r"[,;:，、–—-][\"'”’»«)]*$")
_PAUSE_S = 0.25
_FURTHEST_S = 1.0
# What a change of voice costs, where a word given wholly to the wrong voice costs 1 and more with its distance.
_AT_SENTENCE, _AT_CLAUSE, _MID_SENTENCE, _MID_WORD = 0.1, 0.4, 0.8, 1.5
_IMPOSSIBLE = -1e6


@dataclass(frozen=True)
class Passage:
    """Consecutive words of one voice."""

    first_word: int
    end_word: int
    voice: str


def align(words: Sequence[Word], timeline: Timeline, edits: Sequence[TurnEdit] = ()) -> list[Passage]:
    if not words:
        return []
    voices, scores = list(timeline.voices), _fit(words, timeline)
    exact = [edit for edit in edits if edit.exact]
    if len(voices) == len(exact):
        voices, scores = [*voices, UNDIARIZED_VOICE], np.pad(scores, ((0, 0), (0, 1)))
    middles = np.array([(word.start_s + word.end_s) / 2 * STEPS_PER_S for word in words]).astype(int).clip(0)
    for edit in exact:
        inside = mask_of(edit.spans, int(middles.max()) + 1)[middles]
        scores[inside] = _IMPOSSIBLE
        scores[:, voices.index(edit.voice)] = np.where(inside, 0, _IMPOSSIBLE)
    path = best_path(scores, [_change_cost(before, after) for before, after in pairwise(words)]).tolist()
    return passages_of(words, [voices[column] for column in path])


def passages_of(words: Sequence[Word], voices: Sequence[str]) -> list[Passage]:
    """`voices` has one for each word. A long silence ends a passage too."""
    breaks = [
        index
        for index in range(1, len(words))
        if voices[index] != voices[index - 1] or words[index].start_s - words[index - 1].end_s > _LONGEST_SILENCE_S
    ]
    return [Passage(first, end, voices[first]) for first, end in pairwise([0, *breaks, len(words)])]


def ends_sentence(word: Word) -> bool:
    return bool(_SENTENCE_END.search(word.text))


def _fit(words: Sequence[Word], timeline: Timeline) -> NDArray[np.float64]:
    """(word, voice) the share of the word that the voice covers, less its distance where it covers none."""
    ends = np.array([word.end_s for word in words]) * STEPS_PER_S
    # A word after a pause swallows the pause, so only as much of its end counts as the word could last.
    starts = np.array([max(word.start_s, word.end_s - 0.1 - 0.07 * len(word.text)) for word in words]) * STEPS_PER_S
    first = starts.round().astype(int).clip(0)
    end = np.maximum(ends.round().astype(int), first + 1)
    scores = np.zeros((len(words), len(timeline.voices)))
    for column, voice in enumerate(timeline.voices):
        scores[:, column] = _nearness(timeline.of(voice), first, end)
    return scores


def _nearness(speech: Mask, first: NDArray[np.int_], end: NDArray[np.int_]) -> NDArray[np.float64]:
    spoken = np.concatenate([[-np.inf], np.flatnonzero(speech), [np.inf]])
    left, right = np.searchsorted(spoken, first), np.searchsorted(spoken, end)
    distance_s = np.minimum(first - spoken[left - 1], spoken[left] - end + 1).clip(0) / STEPS_PER_S
    # Past the limit distance still breaks ties, so that a stray word goes to the nearest voice.
    return (right - left) / (end - first) - distance_s.clip(max=_FURTHEST_S) - 1e-3 * distance_s.clip(max=100)


def _change_cost(before: Word, after: Word) -> float:
    if ends_sentence(before) or after.start_s - before.end_s > _LONGEST_SILENCE_S:
        return _AT_SENTENCE
    if _CLAUSE_END.search(before.text) or after.start_s - before.end_s > _PAUSE_S:
        return _AT_CLAUSE
    return _MID_WORD if after.text.isascii() and not after.text.startswith(" ") else _MID_SENTENCE
