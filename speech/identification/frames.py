"""The MFCCs of an episode's speech, at one byte a coefficient, so that naming never decodes audio again."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...core.records.base import Record, Span
from ...core.records.speech import Diarization, Speech
from ...core.store import Slot
from ..features import COEFFICIENTS, FRAMES_PER_S
from ..recording import Floats, Recording
from .timeline import STEPS_PER_S, Mask, mask_of

_WIDTH = COEFFICIENTS - 1
_LEVELS_PER_DEVIATION = 20


class Frames(Record, frozen=True):
    """One frame for each kept step of the timeline."""

    kept: bytes  # Packed bits, one a step.
    levels: bytes  # int8 (frame, coefficient)
    centre: tuple[float, ...]
    resolution: tuple[float, ...]

    @classmethod
    def of(cls, recording: Recording, spans: Iterable[Span | Speech]) -> "Frames":
        every_step = recording.mfcc[:: FRAMES_PER_S // STEPS_PER_S, 1:]
        kept = mask_of(spans, len(every_step))
        values = every_step[kept]
        sample = values if len(values) else np.zeros((1, _WIDTH), np.float32)
        centre, resolution = sample.mean(axis=0), sample.std(axis=0).clip(1e-3) / _LEVELS_PER_DEVIATION
        levels = ((values - centre) / resolution).round().clip(-127, 127).astype(np.int8)
        return cls(np.packbits(kept).tobytes(), levels.tobytes(), tuple(centre.tolist()), tuple(resolution.tolist()))

    @classmethod
    def empty(cls) -> "Frames":
        """For an episode that has no audio."""
        return cls(b"", b"", (0.0,) * _WIDTH, (1.0,) * _WIDTH)

    @property
    def steps(self) -> NDArray[np.intp]:
        """(frame,) where each lies on the timeline."""
        return np.flatnonzero(self._kept())

    def rows(self, mask: Mask) -> NDArray[np.intp]:
        """The frames that lie in a mask over the timeline."""
        return np.flatnonzero(mask[self.steps[: np.count_nonzero(self._kept()[: len(mask)])]])

    def values(self, rows: NDArray[np.intp] | slice) -> Floats:
        """(frame, coefficient)"""
        return self._levels()[rows] * np.array(self.resolution, np.float32) + np.array(self.centre, np.float32)

    def without(self, mask: Mask) -> "Frames":
        rows, kept = self.rows(mask), self._kept()
        kept[self.steps[rows]] = False
        levels = np.delete(self._levels(), rows, axis=0)
        return msgspec.structs.replace(self, kept=np.packbits(kept).tobytes(), levels=levels.tobytes())

    def _kept(self) -> Mask:
        return np.unpackbits(np.frombuffer(self.kept, np.uint8)).view(bool)

    def _levels(self) -> NDArray[np.int8]:
        return np.frombuffer(self.levels, np.int8).reshape(-1, _WIDTH)


FRAMES = Slot("frames", Frames, "msgpack")


def store_frames(folder: Path, recording: Recording, diarization: Diarization, fingerprint: str) -> None:
    FRAMES.write(folder, Frames.of(recording, diarization.exclusive), fingerprint)
