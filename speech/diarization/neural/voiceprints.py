"""Voiceprints: those of an episode are picked from the embeddings that clustering needed anyway."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
import torch

from ....core.records.base import Span
from ....core.records.speech import Voiceprint
from ...features import FRAMES_PER_S, SAMPLE_RATE
from ...recording import Floats, Recording
from ..labels import NOBODY, Labels, frame_mask, voice_names
from ..stretches import even_lengths
from .segmentation import Windows

T = TypeVar("T")

_MOST_PER_VOICE = 24
_SHORTEST_S = 2.0
_ENROLMENT_S = 8
_LEAST_PURITY = 0.95
_ENROLLED = "SPEAKER_00"


def pick_voiceprints(windows: Windows, embeddings: Floats, labels: Labels) -> tuple[Voiceprint, ...]:
    """For each voice, slots that hold it alone, from moments that do not overlap and are spread over the episode."""
    names = voice_names(labels)
    step_s = windows.length / SAMPLE_RATE / windows.activity.shape[1]
    candidates = []
    for window in range(len(windows.activity)):
        for slot, alone in enumerate(windows.alone(window).T):
            frames = windows.frames(window)[alone > 0]
            frames = frames[frames < len(labels)]
            if len(frames) * step_s < _SHORTEST_S or not np.isfinite(embeddings[window, slot]).all():
                continue
            heard = labels[frames, 0]
            heard = heard[heard != NOBODY]
            if len(heard) * step_s >= _SHORTEST_S and (votes := np.bincount(heard)).max() >= _LEAST_PURITY * len(heard):
                candidates.append((-len(heard), int(frames[0]), int(frames[-1]) + 1, int(votes.argmax()), window, slot))

    taken = {voice: np.zeros(len(labels), bool) for voice in names}
    moments: dict[int, list[tuple[int, int, int, int]]] = {voice: [] for voice in names}
    for _, first, end, voice, window, slot in sorted(candidates):
        if not taken[voice][first:end].any():
            taken[voice][first:end] = True
            moments[voice].append((first, end, window, slot))
    return tuple(
        _voiceprint(name, first / FRAMES_PER_S, end / FRAMES_PER_S, embeddings[window, slot])
        for voice, name in names.items()
        # Of many moments, the half with the least speech is left out.
        for first, end, window, slot in _spread(
            sorted(moments[voice][: max(_MOST_PER_VOICE, len(moments[voice]) // 2)])
        )
    )


def enrol_voiceprints(pipeline: Any, recording: Recording, spans: Sequence[Span]) -> tuple[Voiceprint, ...]:
    """From equal parts of the speech in `spans`, with the pauses between them left out."""
    hop = SAMPLE_RATE // FRAMES_PER_S
    spoken = frame_mask(spans, len(recording.samples) // hop)
    frames = np.flatnonzero(spoken)
    if len(frames) < _SHORTEST_S * FRAMES_PER_S:
        return ()
    by_frame = recording.samples[: len(spoken) * hop].reshape(-1, hop)
    parts = np.split(frames, even_lengths(len(frames), _ENROLMENT_S * FRAMES_PER_S).cumsum()[:-1])
    return tuple(
        _voiceprint(
            _ENROLLED,
            int(part[0]) / FRAMES_PER_S,
            int(part[-1] + 1) / FRAMES_PER_S,
            pipeline._embedding(torch.from_numpy(by_frame[part].reshape(1, 1, -1)))[0],
        )
        for part in _spread(parts)
    )


def _spread(items: list[T]) -> list[T]:
    count = min(len(items), _MOST_PER_VOICE)
    return [items[place * len(items) // count] for place in range(count)]


def _voiceprint(voice: str, start_s: float, end_s: float, embedding: Floats) -> Voiceprint:
    direction = embedding.astype(float) / max(np.linalg.norm(embedding), 1e-9)
    return Voiceprint(voice, start_s, end_s, tuple(direction.round(4).tolist()))
