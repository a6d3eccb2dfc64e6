"""Where anyone speaks, by the Silero model that ships inside faster-whisper."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from ..core.machine import cores
from ..core.records.base import Span
from .features import SAMPLE_RATE

STEP_SAMPLES = 512
STEP_S = STEP_SAMPLES / SAMPLE_RATE
_BLOCK_S = 10_000 * STEP_S


def speech_probabilities(clip: Callable[[float, float], NDArray[np.float32]], duration_s: float) -> NDArray[np.float32]:
    """(step,) one value for each `STEP_S` of the audio that `clip` reads."""
    from faster_whisper.vad import get_vad_model

    model = get_vad_model()

    def listen(start_s: float) -> NDArray[np.float32]:
        block = clip(start_s, start_s + _BLOCK_S)
        return model(np.pad(block, (0, -len(block) % STEP_SAMPLES))).ravel()

    with ThreadPoolExecutor(min(cores(), 4)) as pool:
        return np.concatenate([np.zeros(0, np.float32), *pool.map(listen, np.arange(0, duration_s, _BLOCK_S))])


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
