"""Decoded audio, and the analyses that several stages share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..core.records.base import Span
from .activity import find_speech, speech_probabilities
from .features import SAMPLE_RATE, mfcc

Floats = NDArray[np.float32]


@dataclass
class Recording:
    samples: Floats  # (sample,) mono at SAMPLE_RATE. Backed by a scratch file, so slice it and copy no more.
    channel_power: Floats | None = None  # (10 ms frame, 2) mean squares of left and right, for stereo files.

    @property
    def duration_s(self) -> float:
        return len(self.samples) / SAMPLE_RATE

    @cached_property
    def speech_probabilities(self) -> Floats:
        return speech_probabilities(self.samples)

    @cached_property
    def speech(self) -> list[Span]:
        return find_speech(self.speech_probabilities, self.duration_s)

    @cached_property
    def mfcc(self) -> Floats:
        return mfcc(self.samples)

    def clip(self, start_s: float, end_s: float) -> Floats:
        return np.array(self.samples[max(0, round(start_s * SAMPLE_RATE)) : round(end_s * SAMPLE_RATE)])
