"""Sharper changes of voice for a pipeline with a coarse step, where few windows vote on each moment."""

import numpy as np

from ...recording import Floats
from ..labels import NOBODY, Labels, runs
from ..stretches import cut_cells

_TRUST = 0.1  # What pyannote's opinion of a frame adds to that voice's log-likelihood.
_LEAST_AGREEMENT = 0.85  # Below this, MFCCs cannot tell these voices apart.
_PASSES = 2


def sharpen(labels: Labels, mfcc: Floats) -> Labels:
    """Move speech between the voices by the built-in diarizer's path. Overlap stays as it is."""
    alone = (labels != NOBODY).sum(axis=1) == 1
    numbers, heard = np.unique(labels[alone, 0], return_inverse=True)
    if len(numbers) < 2:
        return labels
    cells = cut_cells(mfcc, [np.arange(first, end) for first, end in runs(alone)])
    lengths = cells.frames.astype(int)
    opinion = heard[lengths.cumsum() - (lengths + 1) // 2]
    voices = opinion
    for _ in range(_PASSES):
        scores = cells.scores(voices)
        scores += _TRUST * cells.frames[:, None] * (opinion[:, None] == np.arange(scores.shape[1]))
        voices = cells.best_path(scores)
    if np.average(voices == opinion, weights=lengths) < _LEAST_AGREEMENT or len(np.unique(voices)) < len(numbers):
        return labels
    result = labels.copy()
    result[alone, 0] = np.repeat(numbers[voices], lengths)
    return result
