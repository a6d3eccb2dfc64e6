"""Diarized voices that mix two people: how to notice one, and how to part it when the user says so."""

import numpy as np

from ...core.records.speech import SHORTEST_S
from ..activity import runs
from ..recording import Floats
from ..viterbi import best_path
from .background import load_background, without_channel
from .frames import Frames
from .timeline import STEPS_PER_S, Mask

PERHAPS_TWO, SURELY_TWO = 0.35, 0.7  # Of `mixedness`. One person who changes their voice a lot may pass the first.

_PIECE_STEPS = 2 * STEPS_PER_S
_LEAST_PIECES, _MOST_PIECES = 8, 60
_ROUNDS = 5
_CHANGE_COST = 10.0  # In log-likelihood, between pieces.


def mixedness(values: Floats) -> float:
    """How clearly pieces of a voice's frames fall into two camps: near 0 for one person, and near 1 for two.

    It is the strongest pattern in the pieces' likeness to each other, beyond chance, as a share of their mean likeness.
    """
    count, background = len(values) // _PIECE_STEPS, load_background()
    if count < _LEAST_PIECES:
        return 0.0
    chosen = np.linspace(0, count - 1, min(count, _MOST_PIECES)).round().astype(int)
    sample = values[: count * _PIECE_STEPS].reshape(count, _PIECE_STEPS, -1)[chosen]
    pieces = without_channel(np.concatenate(sample)).reshape(sample.shape)
    directions = background.whitening.apply(np.array([background.sounds.direction(piece) for piece in pieces]))
    likeness, places = directions @ directions.T, np.arange(len(pieces))
    distant = np.abs(places[:, None] - places) > 1  # Neighbours share a sentence and its mood.
    usual, each = likeness.mean(where=distant), likeness.mean(axis=1, where=distant)
    patterns = (likeness - each - each[:, None] + usual) * distant
    by_chance = 2 * patterns.std(where=distant) * len(pieces) ** 0.5
    return round(float((np.linalg.eigvalsh(patterns)[-1] - by_chance) / len(pieces) / max(usual, 1e-3)), 2)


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
