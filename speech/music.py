"""Telling speech from the singing and jingles that a speech detector lets through."""

from ..core.records.base import Span
from .activity import STEP_S
from .features import mfcc
from .recording import Recording

STEADY_LOUDNESS = 9.0  # Standard deviation of the first MFCC, about 5.6 dB. Syllables swing further.
_SURE_PROBABILITY = 0.7
_BREATH_S = 0.8


def spoken_spans(recording: Recording) -> list[Span]:
    """The detected speech, without stretches that the detector doubts and that are as steady as music."""
    return [span for span in recording.speech if not _is_music(recording, span)]


def spans_worth_transcribing(recording: Recording) -> list[Span]:
    """The spoken spans, and the doubtful ones within a breath of them, which are often a mumbled word."""
    spans, spoken = recording.speech, set(spoken_spans(recording))
    return [
        span
        for index, span in enumerate(spans)
        if any(
            near in spoken and max(near.start_s - span.end_s, span.start_s - near.end_s) < _BREATH_S
            for near in spans[max(0, index - 1) : index + 2]
        )
    ]


def _is_music(recording: Recording, span: Span) -> bool:
    probabilities = recording.speech_probabilities[round(span.start_s / STEP_S) : round(span.end_s / STEP_S)]
    if len(probabilities) and probabilities.mean() >= _SURE_PROBABILITY:
        return False
    loudness = mfcc(recording.clip(span.start_s, span.end_s))[:, 0]
    return not len(loudness) or bool(loudness.std() < STEADY_LOUDNESS)
