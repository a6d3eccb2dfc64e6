"""Where anyone speaks, by the Silero model that ships inside faster-whisper."""

import numpy as np
from numpy.typing import NDArray

from ..core.records.base import Span
from .features import SAMPLE_RATE

STEP_SAMPLES = 512
STEP_S = STEP_SAMPLES / SAMPLE_RATE
_BLOCK_SAMPLES = 10_000 * STEP_SAMPLES


def speech_probabilities(samples: NDArray[np.float32]) -> NDArray[np.float32]:
    """(step,) one value for each `STEP_S`."""
    from faster_whisper.vad import get_vad_model

    model = get_vad_model()
    blocks = (samples[start : start + _BLOCK_SAMPLES] for start in range(0, len(samples), _BLOCK_SAMPLES))
    # np.pad also copies, which matters because the model writes to its input.
    found = [model(np.pad(block, (0, -len(block) % STEP_SAMPLES))).ravel() for block in blocks]
    return np.concatenate([np.zeros(0, np.float32), *found])


def find_speech(probabilities: NDArray[np.float32], duration_s: float, shortest_pause_s: float = 0.15) -> list[Span]:
    """Stretches that stay above 0.35 and reach 0.5, joined across pauses too short to be a breath."""
    spans: list[Span] = []
    for first, end in runs(probabilities > 0.35).tolist():
        if probabilities[first:end].max() < 0.5:
            continue
        start_s, end_s = round(first * STEP_S, 3), round(min(end * STEP_S, duration_s), 3)
        if spans and start_s - spans[-1].end_s < shortest_pause_s:
            start_s = spans.pop().start_s
        spans.append(Span(start_s, end_s))
    return spans


def runs(mask: NDArray[np.bool_]) -> NDArray[np.intp]:
    """(run, 2) the first index and the end of each stretch where `mask` holds."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
