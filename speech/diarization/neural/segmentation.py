"""Who speaks when inside each window, by pyannote's segmentation model."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from pyannote.audio.models.blocks.sincnet import SincNet
from pyannote.core import SlidingWindowFeature
from torch.nn import functional

from ...features import FRAMES_PER_S, SAMPLE_RATE
from ...recording import Floats


@dataclass(frozen=True)
class Windows:
    """Overlapping windows of a recording. Each has a few slots, and a slot holds one speaker of that window."""

    samples: Floats
    segmentation: SlidingWindowFeature

    @property
    def activity(self) -> Floats:
        """(window, step, slot) 1 where the slot's speaker speaks."""
        return self.segmentation.data

    @property
    def length(self) -> int:
        return round(self.segmentation.sliding_window.duration * SAMPLE_RATE)

    def first_sample(self, window: int) -> int:
        return window * round(self.segmentation.sliding_window.step * SAMPLE_RATE)

    def waveform(self, window: int) -> torch.Tensor:
        return padded(self.samples, self.first_sample(window), self.length)

    def alone(self, window: int) -> Floats:
        """(step, slot) the activity without overlap."""
        return self.activity[window] * (self.activity[window].sum(axis=1, keepdims=True) == 1)

    def frames(self, window: int) -> np.ndarray:
        """(step,) the 10 ms frame in which each step lies."""
        steps = self.activity.shape[1]
        samples = self.first_sample(window) + (np.arange(steps) + 0.5) * self.length / steps
        return (samples * FRAMES_PER_S / SAMPLE_RATE).astype(int)


def padded(samples: Floats, first: int, length: int) -> torch.Tensor:
    """(1, 1, length) with silence past the end."""
    part = samples[first : first + length]
    return torch.from_numpy(np.pad(part, (0, length - len(part))))[None, None]


def segment(pipeline: Any, samples: Floats) -> Windows:
    with warnings.catch_warnings(action="ignore"):  # torch warns that the samples are read-only.
        waveform = torch.from_numpy(samples)[None]
    return Windows(samples, pipeline._segmentation.slide(waveform, SAMPLE_RATE, hook=None))


def share_filters(pipeline: Any) -> None:
    """Make the segmentation model filter each sample once, and not once for each window that holds it."""
    model, step = pipeline._segmentation.model, round(pipeline._segmentation.step * SAMPLE_RATE)
    if isinstance(sincnet := getattr(model, "sincnet", None), SincNet) and step % sincnet.stride == 0:
        model.sincnet = _SharedSincNet(sincnet, step)


class _SharedSincNet(torch.nn.Module):
    """SincNet for consecutive windows. Its filters are linear, so each window's normalisation can follow them."""

    def __init__(self, sincnet: SincNet, step: int) -> None:
        super().__init__()
        self.stock: Any = sincnet
        self.step = step
        self.num_frames = sincnet.num_frames
        self.receptive_field_size = sincnet.receptive_field_size
        self.receptive_field_center = sincnet.receptive_field_center

    def forward(self, windows: torch.Tensor) -> torch.Tensor:
        net = self.stock
        filters = net.conv1d[0].get_filters()  # (filter, 1, tap)
        stretch = torch.cat([windows[0, 0], windows[1:, 0, -self.step :].flatten()])
        filtered = functional.conv1d(stretch[None], filters, stride=net.stride)
        length = (windows.shape[2] - filters.shape[2]) // net.stride + 1
        results = []
        for number, window in enumerate(windows):
            gain = net.wav_norm1d.weight / torch.sqrt(window.var(correction=0) + net.wav_norm1d.eps)
            offset = (net.wav_norm1d.bias - gain * window.mean()) * filters.sum(dim=2)
            features = torch.addcmul(offset, filtered.narrow(1, number * self.step // net.stride, length), gain).abs_()
            for layer, (pool, norm) in enumerate(zip(net.pool1d, net.norm1d, strict=True)):
                features = functional.leaky_relu(norm(pool(net.conv1d[layer](features) if layer else features)))
            results.append(features)
        return torch.stack(results)
