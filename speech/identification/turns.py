"""An episode's turns, and which of them are near ties. Nothing here knows a name."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ...core.records.base import Span
from ...core.records.speech import SHORTEST_S, Diarization, Transcript, Word
from ...core.records.turns import BACKCHANNEL_WORDS, Turn, TurnEdit
from .alignment import align, ends_sentence
from .background import load_background, without_channel
from .frames import FRAMES, Frames
from .timeline import NOBODY, STEPS_PER_S, Mask, Timeline, build_timeline, mask_of, steps

_LONGEST_TIE_S = 4  # Of speech. The diarizer had enough to go on in a longer turn.
_SHORTEST_WORD_S = 0.2  # Whisper gives some words no length at all.
_ENOUGH_TRAINING_FRAMES = 10 * STEPS_PER_S
_MOST_TRAINING_FRAMES = 120 * STEPS_PER_S
# These four are tuned on the errors that benchmarks/near_ties.py counts.
_FRAME_WEIGHT = 0.12  # Neighbouring frames say nearly the same, so their log-likelihoods are tempered.
_DIARIZER_WEIGHT = 1.0
_SURE_OF_TURN = 0.8
_SURE_OF_SENTENCE = 0.65
_LEAST_CANDIDATE = 0.01


def find_turns(
    folder: Path, transcript: Transcript, diarization: Diarization, edits: Sequence[TurnEdit] = ()
) -> tuple[Turn, ...]:
    timeline, words = build_timeline(diarization, edits), transcript.words
    turns = [_turn(words, each.first_word, each.end_word, each.voice) for each in align(words, timeline, edits)]
    corrected = {edit.voice for edit in edits if edit.exact}
    voices = [voice for voice in timeline.voices if voice not in corrected]
    if not turns or len(voices) < 2:
        return tuple(turns)
    ear = _Ear(FRAMES.read(folder), timeline, voices, turns)
    result: list[Turn] = []
    for turn, following in zip(turns, [*turns[1:], None], strict=True):
        # Whisper may time a sentence's first word long before the rest, where there is nothing to hear.
        runs_on = following and following.voice == turn.voice and not ends_sentence(words[turn.end_word - 1])
        is_judged = turn.voice in voices and not (runs_on and not ear.hears(turn))
        result += _with_doubts(words, turn, ear) if is_judged else [turn]
    return tuple(result)


def _turn(words: Sequence[Word], first: int, end: int, voice: str) -> Turn:
    return Turn(first, end, words[first].start_s, max(word.end_s for word in words[first:end]), voice)


def _with_doubts(words: Sequence[Word], turn: Turn, ear: "_Ear") -> Iterator[Turn]:
    """The turn, in doubt or not. A sentence of it that sounds like someone else becomes a near tie of its own."""
    if candidates := ear.doubt(turn, _SURE_OF_TURN):
        yield replace(turn, near_tie=True, candidates=candidates)
        return
    starts = [index + 1 for index in range(turn.first_word, turn.end_word - 1) if ends_sentence(words[index])]
    rest = turn.first_word
    for first, end in pairwise([turn.first_word, *starts, turn.end_word]):
        sentence = _turn(words, first, end, turn.voice)
        if ear.hears(sentence) and (candidates := ear.doubt(sentence, _SURE_OF_SENTENCE)):
            if rest < first:
                yield _turn(words, rest, first, turn.voice)
            yield replace(sentence, near_tie=True, candidates=candidates)
            rest = end
    if rest < turn.end_word:
        yield _turn(words, rest, turn.end_word, turn.voice)


class _Ear:
    """A second opinion on short stretches, from a GMM for each of the episode's voices."""

    def __init__(self, frames: Frames, timeline: Timeline, voices: Sequence[str], turns: Sequence[Turn]) -> None:
        self._timeline, self._voices, self._steps = timeline, voices, frames.steps
        self._values = frames.values(slice(None))
        background = load_background().mixture
        if len(self._values):
            self._values = without_channel(self._values)
        worded = self._during(turn for turn in turns if turn.end_word - turn.first_word > BACKCHANNEL_WORDS)
        long = self._during(turn for turn in turns if turn.end_s - turn.start_s > _LONGEST_TIE_S)
        self._thin = np.array([(timeline.of(voice) & worded).sum() < SHORTEST_S * STEPS_PER_S for voice in voices])
        self._gmms = []
        for voice, thin in zip(voices, self._thin, strict=True):
            # A GMM recognises the very frames that it was trained on, so those in question stay out where they can.
            rows = frames.rows(timeline.alone(voice) & long)
            if len(rows) < _ENOUGH_TRAINING_FRAMES:
                rows = frames.rows(timeline.alone(voice))[: 0 if thin else None]
            self._gmms.append(background.adapted(self._values[rows[:: len(rows) // _MOST_TRAINING_FRAMES + 1]]))

    def hears(self, turn: Turn) -> bool:
        return bool((self._timeline.owners[slice(*_steps_of(turn))] != NOBODY).any())

    def doubt(self, turn: Turn, sure_from: float) -> dict[str, float]:
        """The log probabilities of the candidates if `turn` is a near tie, else nothing."""
        own, (first, end) = self._voices.index(turn.voice), _steps_of(turn)
        owners = self._timeline.owners[first:end]
        spoken = np.array([np.count_nonzero(owners == self._timeline.voices.index(other)) for other in self._voices])
        if spoken[own] > _LONGEST_TIE_S * STEPS_PER_S:
            return {}
        rows = slice(*np.searchsorted(self._steps, [first, end]))
        acoustics = np.array([gmm.log_likelihoods(self._values[rows]).sum() for gmm in self._gmms])
        heard = np.count_nonzero(owners != NOBODY)
        # Where the diarizer heard nobody, its vote goes to the nearest voice, which is the turn's.
        shares = spoken / heard if heard else np.arange(len(spoken)) == own
        chances = _normalised(_FRAME_WEIGHT * acoustics + _DIARIZER_WEIGHT * shares * ~self._thin)
        if chances[own] >= np.log(sure_from) and not self._thin[own]:
            return {}
        kept = chances >= np.log(_LEAST_CANDIDATE)
        kept[[own, *np.argsort(chances)[-2:]]] = True
        # No acoustic verdict on a second of speech is safer than this.
        chances = _normalised(chances[kept].clip(np.log(_LEAST_CANDIDATE)))
        return dict(zip(np.array(self._voices)[kept].tolist(), chances.round(2).tolist(), strict=True))

    def _during(self, turns: Iterable[Turn]) -> Mask:
        return mask_of((Span(turn.start_s, turn.end_s) for turn in turns), len(self._timeline.owners))


def _steps_of(turn: Turn) -> tuple[int, int]:
    return steps(min(turn.start_s, turn.end_s - _SHORTEST_WORD_S)), steps(turn.end_s)


def _normalised(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    return scores - np.logaddexp.reduce(scores)
