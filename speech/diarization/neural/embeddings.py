"""A speaker embedding for each slot of each window, equal to pyannote's but without its repeated work."""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from joblib import Parallel, delayed
from pyannote.audio.models.embedding.wespeaker import BaseWeSpeakerResNet

from ....core.machine import cores
from ...recording import Floats
from .segmentation import Windows

# The window's number and its (slot, step) masks give (slot, dimension) embeddings.
EmbedWindow = Callable[[int, torch.Tensor], Floats]


def resnet_of(pipeline: Any) -> BaseWeSpeakerResNet | None:
    """The speaker model, if it is of community-1's kind, in which masks only weight the final pooling."""
    model = getattr(pipeline._embedding, "model_", None)
    return model if isinstance(model, BaseWeSpeakerResNet) else None


def exact_embeddings(pipeline: Any, windows: Windows) -> Floats:
    """(window, slot, dimension)"""
    embedder = pipeline._embedding

    def in_one_pass(window: int, masks: torch.Tensor) -> Floats:
        return embedder(windows.waveform(window), masks[None])[0]

    def slot_by_slot(window: int, masks: torch.Tensor) -> Floats:
        return embedder(windows.waveform(window).expand(len(masks), 1, -1), masks)

    # pyannote gives an ONNX model one thread, whereas torch spreads each pass over the cores itself.
    workers = cores() if hasattr(embedder, "session_") else 1
    return embed_slots(pipeline, windows, in_one_pass if resnet_of(pipeline) else slot_by_slot, workers)


def embed_slots(pipeline: Any, windows: Windows, embed: EmbedWindow, workers: int = 1) -> Floats:
    """Call `embed` for the slots that hold speech. Clustering ignores the others, as long as they are finite."""
    window_count, steps, slots = windows.activity.shape
    embeddings = np.ones((window_count, slots, pipeline._embedding.dimension), np.float32)
    with warnings.catch_warnings(action="ignore"):  # pyannote finds the minimum by trying, and torch warns of that.
        fewest_steps = math.ceil(steps * pipeline._embedding.min_num_samples / windows.length)
    speaking = windows.activity.max(axis=1) > 0

    def fill(window: int) -> None:
        masks = windows.activity[window]
        if pipeline.embedding_exclude_overlap:
            alone = windows.alone(window)
            masks = np.where(alone.sum(axis=0) > fewest_steps, alone, masks)
        embeddings[window, speaking[window]] = embed(window, torch.from_numpy(masks.T[speaking[window]]))

    Parallel(workers, backend="threading")(map(delayed(fill), np.flatnonzero(speaking.any(axis=1)).tolist()))
    return embeddings
