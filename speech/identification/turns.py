"""An episode's turns, and which of them are near ties. Nothing here knows a name."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...core.records.speech import SHORTEST_S, Diarization, Transcript
from ...core.records.turns import Turn
from .alignment import align
from .background import load_background, without_channel
from .frames import FRAMES, Frames
from .timeline import NOBODY, STEPS_PER_S, Timeline, TurnEdit, build_timeline, steps

_LONGEST_TIE_S = 4  # Of speech. The diarizer had enough to go on in a longer turn.
_MOST_TRAINING_FRAMES = 120 * STEPS_PER_S
_FRAME_WEIGHT = 0.06  # Neighbouring frames say nearly the same, so their log-likelihoods are tempered.
_DIARIZER_WEIGHT = 1.0
_SURE = 0.8
_LEAST_CANDIDATE = 0.01


def find_turns(
    folder: Path, transcript: Transcript, diarization: Diarization, edits: Sequence[TurnEdit] = ()
) -> tuple[Turn, ...]:
    timeline = build_timeline(diarization, edits)
    passages = align(transcript.words, timeline, edits)
    corrected = {edit.voice for edit in edits if edit.exact}
    voices = [voice for voice in timeline.voices if voice not in corrected]
    ear = _Ear(FRAMES.read(folder), timeline, voices) if passages and len(voices) > 1 else None
    turns = []
    for passage in passages:
        words = transcript.words[passage.first_word : passage.end_word]
        start_s, end_s = words[0].start_s, max(word.end_s for word in words)
        candidates = ear.doubt(passage.voice, start_s, end_s) if ear and passage.voice in voices else {}
        turns.append(
            Turn(passage.first_word, passage.end_word, start_s, end_s, passage.voice, bool(candidates), candidates)
        )
    return tuple(turns)


class _Ear:
    """A second opinion on short turns, from a GMM for each of the episode's voices."""

    def __init__(self, frames: Frames, timeline: Timeline, voices: Sequence[str]) -> None:
        self._timeline, self._voices, self._steps = timeline, voices, frames.steps
        self._values = frames.values(slice(None))
        background = load_background().mixture
        if len(self._values):
            self._values = without_channel(self._values)
        self._thin = np.array([timeline.of(voice).sum() < SHORTEST_S * STEPS_PER_S for voice in voices])
        self._gmms = []
        for voice, thin in zip(voices, self._thin, strict=True):
            # A thin voice's GMM would only recognise the very frames in question.
            rows = frames.rows(timeline.alone(voice))[: 0 if thin else None]
            self._gmms.append(background.adapted(self._values[rows[:: len(rows) // _MOST_TRAINING_FRAMES + 1]]))

    def doubt(self, voice: str, start_s: float, end_s: float) -> dict[str, float]:
        """The log probabilities of the candidates if this turn is a near tie, else nothing."""
        own, first, end = self._voices.index(voice), steps(start_s), steps(end_s)
        owners = self._timeline.owners[first:end]
        spoken = np.array([np.count_nonzero(owners == self._timeline.voices.index(other)) for other in self._voices])
        if spoken[own] > _LONGEST_TIE_S * STEPS_PER_S:
            return {}
        rows = slice(*np.searchsorted(self._steps, [first, end]))
        acoustics = np.array([gmm.log_likelihoods(self._values[rows]).sum() for gmm in self._gmms])
        shares = spoken / max(np.count_nonzero(owners != NOBODY), 1)
        chances = _normalised(_FRAME_WEIGHT * acoustics + _DIARIZER_WEIGHT * shares * ~self._thin)
        if chances[own] >= np.log(_SURE) and not self._thin[own]:
            return {}
        kept = chances >= np.log(_LEAST_CANDIDATE)
        kept[[own, *np.argsort(chances)[-2:]]] = True
        # No acoustic verdict on a second of speech is safer than this.
        chances = _normalised(chances[kept].clip(np.log(_LEAST_CANDIDATE)))
        return dict(zip(np.array(self._voices)[kept].tolist(), chances.round(2).tolist(), strict=True))


def _normalised(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    return scores - np.logaddexp.reduce(scores)
