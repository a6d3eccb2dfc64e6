"""Two people out of one diarized voice, for when the user says that it mixes them."""

import numpy as np

from ...core.records.speech import SHORTEST_S
from ..activity import runs
from ..viterbi import best_path
from .background import load_background, without_channel
from .frames import Frames
from .timeline import STEPS_PER_S, Mask

_PIECE_STEPS = 2 * STEPS_PER_S
_ROUNDS = 5
_CHANGE_COST = 10.0  # In log-likelihood, between pieces.


def second_person(frames: Frames, speech: Mask) -> Mask | None:
    """The smaller of the two most different parts of `speech`. None if there is too little to tell."""
    rows = frames.rows(speech)
    if len(rows) < 2 * SHORTEST_S * STEPS_PER_S:
        return None
    values, background = without_channel(frames.values(rows)), load_background()
    starts = np.concatenate(
        [
            np.linspace(first, end, max(1, round((end - first) / _PIECE_STEPS)), endpoint=False).astype(int)
            for first, end in runs(speech)
        ]
    )
    _, firsts, piece_of = np.unique(np.searchsorted(starts, frames.steps[rows], "right"), True, True)
    directions = np.array([background.sounds.direction(piece) for piece in np.split(values, firsts[1:])])
    centred = directions - directions.mean(axis=0)
    second = centred @ np.linalg.svd(centred, full_matrices=False)[2][0] > 0
    for _ in range(_ROUNDS):
        gmms = [background.mixture.adapted(values[second[piece_of] == side]) for side in (False, True)]
        scores = np.array([np.bincount(piece_of, gmm.log_likelihoods(values)) for gmm in gmms], float).T
        second = best_path(scores, [_CHANGE_COST] * (len(scores) - 1)).astype(bool)
    chosen = second[piece_of] if second[piece_of].mean() <= 0.5 else ~second[piece_of]
    part = np.zeros(len(speech), bool)
    part[frames.steps[rows[chosen]]] = True
    return part if part.any() else None
