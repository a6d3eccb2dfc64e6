"""Decoded audio, and the analyses that several stages share."""

import mmap
import sys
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
    mapping: mmap.mmap | None = None  # Of the scratch file.

    @property
    def duration_s(self) -> float:
        return len(self.samples) / SAMPLE_RATE

    @cached_property
    def speech_probabilities(self) -> Floats:
        return speech_probabilities(self.clip, self.duration_s)

    @cached_property
    def speech(self) -> list[Span]:
        return find_speech(self.speech_probabilities, self.duration_s)

    @cached_property
    def mfcc(self) -> Floats:
        return mfcc(self.samples)

    def clip(self, start_s: float, end_s: float) -> Floats:
        clip = np.array(self.samples[max(0, round(start_s * SAMPLE_RATE)) : round(end_s * SAMPLE_RATE)])
        if self.mapping and sys.platform != "win32":
            self.mapping.madvise(mmap.MADV_DONTNEED)  # Or every page once read would count as this process's memory.
        return clip
