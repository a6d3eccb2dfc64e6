"""Pitch and resonance of a few seconds of one voice."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..speech.features import SAMPLE_RATE

_WINDOW, _HOP = 512, 320
_SHORTEST_PERIOD, _LONGEST_PERIOD = SAMPLE_RATE // 500, SAMPLE_RATE // 60
_APERIODIC = 0.35  # YIN's threshold, high enough for an echoing room.
_AS_GOOD = 0.1  # Multiples of the period fit too, so the shortest that fits about as well as the best is taken.
_QUIET = 1e-3  # Of the loudest frame's power: mains hum in a pause is periodic too.
_LEAST_VOICED_FRAMES = 15
# Five resonances are fitted below 5.3 kHz, as phoneticians do, and the lowest four are used.
_FORMANT_RATE, _ORDER, _FORMANTS = SAMPLE_RATE * 2 / 3, 10, 4
_WIDEST_FORMANT_HZ = 1000

_Array = NDArray[np.float64]


@dataclass(frozen=True)
class Sound:
    pitch_hz: float
    resonance_hz: float  # The mean spacing of the formants. A shorter vocal tract gives a wider one.


def measure_sound(samples: NDArray[np.float32]) -> Sound | None:
    """Medians over the voiced frames, or None if there are too few."""
    width = _WINDOW + _LONGEST_PERIOD
    if len(samples) < width:
        return None
    frames = np.lib.stride_tricks.sliding_window_view(samples.astype(float), width)[::_HOP]
    power = frames[:, :_WINDOW].var(axis=1)
    frames = frames[power > _QUIET * power.max()]
    if len(frames) < _LEAST_VOICED_FRAMES:
        return None
    periods = _periods(frames)
    spacings = _formant_spacings(frames[periods > 0, :_WINDOW])
    if len(spacings) < _LEAST_VOICED_FRAMES:
        return None
    return Sound(float(SAMPLE_RATE / np.median(periods[periods > 0])), float(np.median(spacings)))


def _periods(frames: _Array) -> NDArray[np.intp]:
    """(frame,) in samples by YIN (de Cheveigné and Kawahara, 2002), and 0 where unvoiced."""
    spectra = np.fft.rfft(frames, 2 * _WINDOW) * np.fft.rfft(frames[:, :_WINDOW], 2 * _WINDOW).conj()
    correlation = np.fft.irfft(spectra)[:, 1 : _LONGEST_PERIOD + 1]
    energy = np.square(frames).cumsum(axis=1)
    # (frame, lag - 1)
    difference = energy[:, [_WINDOW - 1]] + energy[:, _WINDOW:] - energy[:, :_LONGEST_PERIOD] - 2 * correlation
    relative = difference * np.arange(1, _LONGEST_PERIOD + 1) / difference.cumsum(axis=1).clip(1e-12)
    relative = relative[:, _SHORTEST_PERIOD - 1 :]
    bound = (relative.min(axis=1, keepdims=True) + _AS_GOOD).clip(max=_APERIODIC)
    dips = (relative[:, :-1] < bound) & (relative[:, :-1] < relative[:, 1:])
    return np.where(dips.any(axis=1), dips.argmax(axis=1) + _SHORTEST_PERIOD, 0)


def _formant_spacings(frames: _Array) -> _Array:
    """By linear prediction, for the frames that show enough formants."""
    size = 3 * _WINDOW
    emphasised = (frames[:, 1:] - 0.97 * frames[:, :-1]) * np.hamming(_WINDOW - 1)
    band = np.abs(np.fft.rfft(emphasised, size)[:, : round(size * _FORMANT_RATE / SAMPLE_RATE) // 2 + 1]) ** 2
    lags, places = np.fft.irfft(band)[:, : _ORDER + 1], np.arange(_ORDER)
    normal = lags[:, np.abs(places[:, None] - places)] + 1e-9 * lags[:, :1, None] * np.eye(_ORDER)
    companions = np.tile(np.eye(_ORDER, k=-1), (len(frames), 1, 1))
    companions[:, 0] = np.linalg.solve(normal, lags[:, 1:, None])[..., 0]
    poles = np.linalg.eigvals(companions)
    centres = np.angle(poles) * _FORMANT_RATE / (2 * np.pi)
    sharp = np.abs(poles) > np.exp(-np.pi * _WIDEST_FORMANT_HZ / _FORMANT_RATE)
    formants = np.sort(np.where(sharp & (centres > 150) & (poles.imag > 0), centres, np.inf))[:, :_FORMANTS]
    # A tube that is closed at one end resonates at 1/2, 3/2, 5/2... of the spacing.
    multiples = np.arange(_FORMANTS) + 0.5
    return formants[np.isfinite(formants).all(axis=1)] @ multiples / (multiples @ multiples)
