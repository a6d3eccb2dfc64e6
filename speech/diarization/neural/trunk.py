"""Embeddings from one pass of the ResNet's trunk over the whole recording, pooled for each window.

They are close to pyannote's and not equal: features are centred on a running mean instead of the window's mean,
and the edges of a window see speech instead of padding. `self_check.py` decides whether that is close enough.
"""

import copy
from functools import lru_cache
from itertools import pairwise
from typing import Any

import torch
from scipy.ndimage import uniform_filter1d
from torch.nn.utils.fusion import fuse_conv_bn_eval

from ...features import FRAMES_PER_S, SAMPLE_RATE
from ...recording import Floats
from .embeddings import embed_slots, resnet_of
from .segmentation import Windows, padded

_HOP = SAMPLE_RATE // FRAMES_PER_S
_STRIDE = 8  # Frames of features for each column that the trunk gives.
_BLOCK_COLUMNS = 375
_MARGIN_COLUMNS = 8  # What the trunk sees on each side of a block, so that its seams do not show.


def shared_trunk_embeddings(pipeline: Any, windows: Windows) -> Floats:
    """(window, slot, dimension)"""
    model: Any = resnet_of(pipeline)
    trunk = _folded(model.resnet)
    width = model.num_frames(windows.length)
    column_count = _column_at(windows.first_sample(len(windows.activity) - 1)) + width

    @lru_cache(maxsize=2)
    def block(number: int) -> torch.Tensor:
        first, end = number * _BLOCK_COLUMNS, min((number + 1) * _BLOCK_COLUMNS, column_count)
        start, stop = max(first - _MARGIN_COLUMNS, 0), min(end + _MARGIN_COLUMNS, column_count)
        features = _features(model, windows, start * _STRIDE, stop * _STRIDE, column_count * _STRIDE)
        return trunk.forward_frames(features.to(model.device))[..., first - start : end - start].contiguous()

    @torch.inference_mode()
    def pool(window: int, masks: torch.Tensor) -> Floats:
        first = _column_at(windows.first_sample(window))
        parts = [
            block(number)[..., max(first - number * _BLOCK_COLUMNS, 0) : first + width - number * _BLOCK_COLUMNS]
            for number in range(first // _BLOCK_COLUMNS, (first + width - 1) // _BLOCK_COLUMNS + 1)
        ]
        return model.forward_embedding(torch.cat(parts, dim=-1), masks[None].to(model.device))[0].cpu().numpy()

    return embed_slots(pipeline, windows, pool)


def _column_at(sample: int) -> int:
    return round(sample / _HOP / _STRIDE)


def _features(model: Any, windows: Windows, first: int, end: int, frame_count: int) -> torch.Tensor:
    """(1, frame, band) less their mean over a window's length around each frame."""
    span = windows.length // _HOP
    start, stop = max(first - span // 2, 0), min(end + span // 2, frame_count)
    # The model's frames are longer than their hop, so the last one needs two more hops of samples.
    features = model.compute_fbank(padded(windows.samples, start * _HOP, (stop - start + 2) * _HOP)).numpy()
    return torch.from_numpy(features - uniform_filter1d(features, span, axis=1))[:, first - start : end - start]


def _folded(resnet: torch.nn.Module) -> Any:
    """A copy with each batch norm folded into the convolution before it, in the layout that convolves fastest."""
    folded = copy.deepcopy(resnet)
    for module in list(folded.modules()):
        for (name, layer), (next_name, norm) in pairwise(list(module.named_children())):
            if isinstance(layer, torch.nn.Conv2d) and isinstance(norm, torch.nn.BatchNorm2d):
                setattr(module, name, fuse_conv_bn_eval(layer, norm))
                setattr(module, next_name, torch.nn.Identity())
    return folded.to(memory_format=torch.channels_last)  # pyright: ignore[reportCallIssue]
