"""Viterbi decoding where every change of state costs the same at a given place."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def best_path(scores: NDArray[np.floating], change_costs: ArrayLike) -> NDArray[np.intp]:
    """The column of each row that gives the highest total, less `change_costs[row]` for a change after that row.

    `scores` is (row, state) with at least one row, and `change_costs` is (row - 1,). A tie keeps the state.
    """
    totals, costs = scores.astype(float), np.asarray(change_costs, float)
    for row, cost in enumerate(costs.tolist()):
        before = totals[row]
        totals[row + 1] += np.maximum(before, before.max() - cost)
    stays = totals[:-1] >= (totals[:-1].max(axis=1) - costs)[:, None]
    path = totals.argmax(axis=1)
    for row in range(len(path) - 2, -1, -1):
        if stays[row, path[row + 1]]:
            path[row] = path[row + 1]
    return path
