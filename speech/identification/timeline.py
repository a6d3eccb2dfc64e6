"""Who speaks in each 20 ms step of an episode, with the user's edits painted over the diarization."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...core.records.base import Span
from ...core.records.speech import Diarization, Speech
from ...core.records.turns import TurnEdit
from ..activity import runs

STEPS_PER_S = 50
NOBODY = -1

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Timeline:
    voices: tuple[str, ...]
    owners: NDArray[np.int16]  # (step,) an index into `voices`, or NOBODY
    overlapped: Mask  # (step,)

    def of(self, voice: str) -> Mask:
        return self.owners == self.voices.index(voice)

    def alone(self, voice: str) -> Mask:
        return self.of(voice) & ~self.overlapped

    def covered_by(self, spans: Iterable[Span]) -> dict[str, float]:
        """The share of each voice's speech that lies within `spans`."""
        inside = self._steps_by_voice(self.owners[mask_of(spans, len(self.owners))])
        return dict(zip(self.voices, (inside / self._steps_by_voice(self.owners).clip(1)).tolist(), strict=True))

    def _steps_by_voice(self, owners: NDArray[np.int16]) -> NDArray[np.intp]:
        return np.bincount(owners[owners != NOBODY], minlength=len(self.voices))


def build_timeline(diarization: Diarization, edits: Sequence[TurnEdit] = ()) -> Timeline:
    edited = [Speech(span.start_s, span.end_s, edit.voice) for edit in edits for span in edit.spans]
    stretches = [*diarization.exclusive, *edited]
    voices = tuple(sorted({speech.voice for speech in stretches}))
    length = steps(max((speech.end_s for speech in (*stretches, *diarization.speech)), default=0))
    owners, heard = np.full(length, NOBODY, np.int16), np.zeros(length, np.int16)
    for speech in stretches:
        owners[steps(speech.start_s) : steps(speech.end_s)] = voices.index(speech.voice)
    for speech in diarization.speech:
        heard[steps(speech.start_s) : steps(speech.end_s)] += 1
    return Timeline(voices, owners, heard > 1)


def steps(time_s: float) -> int:
    return max(0, round(time_s * STEPS_PER_S))


def mask_of(spans: Iterable[Span | Speech], length: int) -> Mask:
    mask = np.zeros(length, bool)
    for span in spans:
        mask[steps(span.start_s) : steps(span.end_s)] = True
    return mask


def spans_of(mask: Mask) -> tuple[Span, ...]:
    return tuple(Span(*run) for run in (runs(mask) / STEPS_PER_S).tolist())
