"""Sharper pauses and changes of voice for a pipeline with a coarse step, where few windows vote on each moment."""

import numpy as np

from ...activity import runs
from ...recording import Floats, Recording
from ..labels import NOBODY, Labels, frame_mask
from ..stretches import cut_cells

_TRUST = 0.1  # What pyannote's opinion of a frame adds to that voice's log-likelihood.
_LEAST_AGREEMENT = 0.85  # A second opinion that differs more than this does not suit the recording.
_PASSES = 2
_QUIET_QUANTILE = 0.15
_LONGEST_PAUSE_FRAMES = 100


def sharpen(labels: Labels, recording: Recording) -> Labels:
    return _with_sharp_changes(_without_pauses(labels, recording), recording.mfcc)


def _without_pauses(labels: Labels, recording: Recording) -> Labels:
    """Leave out the speech detector's short, quiet gaps, unless it misses much speech, as with distant voices."""
    spoken, loudness = frame_mask(recording.speech, len(labels)), recording.mfcc[:, 0]
    heard = labels[:, 0] != NOBODY
    if (spoken & heard).sum() <= _LEAST_AGREEMENT * heard.sum():
        return labels
    quiet = np.quantile(loudness[spoken], _QUIET_QUANTILE)
    result = labels.copy()
    for first, end in runs(~spoken):
        if end - first <= _LONGEST_PAUSE_FRAMES and np.median(loudness[first:end]) < quiet:
            result[first:end] = NOBODY
    return result


def _with_sharp_changes(labels: Labels, mfcc: Floats) -> Labels:
    """Move speech between the voices by the built-in diarizer's path. Overlap stays as it is."""
    alone = (labels != NOBODY).sum(axis=1) == 1
    numbers, heard = np.unique(labels[alone, 0], return_inverse=True)
    if len(numbers) < 2:
        return labels
    cells = cut_cells(mfcc, alone)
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
