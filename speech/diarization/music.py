"""Telling speech from the singing and jingles that a speech detector lets through."""

from ...core.records.base import Span
from ..activity import STEP_S, runs
from ..recording import Recording
from .labels import NOBODY, Labels, frame_mask, frames_of

_SURE_PROBABILITY = 0.7
_STEADY_LOUDNESS = 9.0  # Standard deviation of the first MFCC, about 5.6 dB. Syllables swing further.


def spoken_spans(recording: Recording) -> list[Span]:
    """The detected speech, without stretches that the detector doubts and that are as steady as music."""
    return [span for span in recording.speech if not _is_music(recording, span)]


def without_music(labels: Labels, recording: Recording) -> Labels:
    """pyannote hears voices in music. Drop its steady stretches in which the speech detector finds no speech."""
    spoken = frame_mask(spoken_spans(recording), len(labels))
    result = labels.copy()
    for first, end in (run for voice in range(labels.max(initial=NOBODY) + 1) for run in runs(labels[:, 0] == voice)):
        if not spoken[first:end].any() and recording.mfcc[first:end, 0].std() < _STEADY_LOUDNESS:
            result[first:end] = NOBODY
    return result


def _is_music(recording: Recording, span: Span) -> bool:
    loudness = recording.mfcc[frames_of(span), 0]
    probabilities = recording.speech_probabilities[round(span.start_s / STEP_S) : round(span.end_s / STEP_S)]
    if not len(loudness) or not len(probabilities):
        return True
    return bool(probabilities.mean() < _SURE_PROBABILITY and loudness.std() < _STEADY_LOUDNESS)
