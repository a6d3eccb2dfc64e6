"""MFCCs, the features of every GMM here. The shipped background model is fitted on exactly these."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 16_000
FRAMES_PER_S = 100
COEFFICIENTS = 30  # The first is loudness, which says nothing about the speaker.

_HOP = SAMPLE_RATE // FRAMES_PER_S
_WINDOW = 400
_FFT_SIZE = 512
_MEL_BANDS = 48
_BLOCK_FRAMES = 2_000


def mfcc(samples: NDArray[np.float32]) -> NDArray[np.float32]:
    """(frame, COEFFICIENTS). Frame `i` is centred on the 10 ms that start at `i / FRAMES_PER_S`."""
    from scipy.fft import dct, rfft

    frame_count = len(samples) // _HOP
    margin = (_WINDOW - _HOP) // 2
    taper = np.hamming(_WINDOW).astype(np.float32)
    result = np.empty((frame_count, COEFFICIENTS), np.float32)
    for first in range(0, frame_count, _BLOCK_FRAMES):
        end = min(first + _BLOCK_FRAMES, frame_count)
        start, stop = first * _HOP - margin - 1, end * _HOP + margin
        block = np.pad(samples[max(start, 0) : stop], (max(-start, 0), max(stop - len(samples), 0)))
        emphasised = block[1:] - np.float32(0.97) * block[:-1]
        frames = np.lib.stride_tricks.sliding_window_view(emphasised, _WINDOW)[::_HOP] * taper
        power = np.abs(np.asarray(rfft(frames, _FFT_SIZE))) ** 2
        result[first:end] = np.asarray(dct(np.log(power @ _mel_filters() + 1e-8), norm="ortho"))[:, :COEFFICIENTS]
    return result


@cache
def _mel_filters() -> NDArray[np.float32]:
    """(frequency bin, band) triangles from 40 to 7,600 Hz."""
    bins = np.log1p(np.fft.rfftfreq(_FFT_SIZE, 1 / SAMPLE_RATE) / 700)
    centres, step = np.linspace(np.log1p(40 / 700), np.log1p(7600 / 700), _MEL_BANDS + 2, retstep=True)
    return np.maximum(0, 1 - np.abs(bins[:, None] - centres[1:-1]) / step).astype(np.float32)
