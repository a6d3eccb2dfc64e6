"""Consecutive stretches of speech in the voice space, and the best path of voices through them."""

from dataclasses import dataclass

import numpy as np

from ..activity import runs
from ..recording import Floats
from ..viterbi import best_path
from .labels import Ints
from .voice_space import load_voice_space

PIECE_FRAMES = 150  # Long enough to tell a voice by, and short enough to hold only one.
_CELL_FRAMES = 15  # How finely a change of voice is placed.
_FOLDS = 8
_PRIOR_FRAMES = 30  # Draws the model of a voice with little speech towards the episode's average.
_CHANGE_COST_IN_PAUSE = 6.0
_CHANGE_COST_IN_SPEECH = 20.0


def sum_by(groups: Ints, values: np.ndarray, group_count: int | None = None) -> np.ndarray:
    """(group, ...) the sum of each group's rows."""
    from scipy.sparse import csr_array

    shape = (group_count or groups.max() + 1, len(groups))
    return csr_array((np.ones(len(groups), values.dtype), (groups, np.arange(len(groups)))), shape) @ values


def renumbered(voices: Ints) -> Ints:
    return np.unique(voices, return_inverse=True)[1]


@dataclass(frozen=True)
class Stretches:
    frames: Floats  # (stretch,)
    sums: Floats  # (stretch, dimension)
    after_pause: np.ndarray  # (stretch,)
    pieces: Ints  # (stretch,) which piece, of about a second and a half, each lies in

    def joined(self) -> "Stretches":
        """One stretch for each piece."""
        pieces, firsts = np.unique(self.pieces, return_index=True)
        frames, sums = sum_by(self.pieces, self.frames), sum_by(self.pieces, self.sums)
        return Stretches(frames, sums, self.after_pause[firsts], pieces)

    def scores(self, voices: Ints) -> Floats:
        """(stretch, voice) log-likelihoods under the voices' means.

        Each mean leaves out the stretch's own fold, or a wrong label would vouch for itself.
        """
        voice_count, folds = voices.max() + 1, self.pieces % _FOLDS
        groups = folds * voice_count + voices
        frames = sum_by(groups, self.frames, _FOLDS * voice_count).reshape(_FOLDS, voice_count, 1)
        sums = sum_by(groups, self.sums, _FOLDS * voice_count).reshape(_FOLDS, voice_count, -1)
        scores = np.empty((len(voices), voice_count), np.float32)
        for fold, means in enumerate((sums.sum(axis=0) - sums) / (frames.sum(axis=0) - frames + _PRIOR_FRAMES)):
            inside = folds == fold
            scores[inside] = self.sums[inside] @ means.T - 0.5 * self.frames[inside, None] * (means**2).sum(axis=1)
        return scores

    def best_path(self, scores: Floats) -> Ints:
        return best_path(scores, np.where(self.after_pause[1:], _CHANGE_COST_IN_PAUSE, _CHANGE_COST_IN_SPEECH))


def even_lengths(length: int, about: int) -> Ints:
    """Nearly equal parts of `length`, each of about `about`."""
    parts = max(1, round(length / about))
    return np.diff(np.arange(parts + 1) * length // parts)


def cut_cells(mfcc: Floats, spoken: np.ndarray) -> Stretches:
    """The shortest stretches, over the frames where `spoken` holds."""
    span_lengths = np.diff(runs(spoken)).ravel().tolist()
    piece_lengths = [length for span in span_lengths for length in even_lengths(span, PIECE_FRAMES).tolist()]
    cells_by_piece = [even_lengths(length, _CELL_FRAMES) for length in piece_lengths]
    lengths = np.concatenate(cells_by_piece)
    cuts = np.concatenate([[0], lengths.cumsum()])
    span_starts = np.cumsum([0, *span_lengths])
    return Stretches(
        frames=lengths.astype(np.float32),
        sums=load_voice_space().place(mfcc[spoken], cuts),
        after_pause=np.isin(cuts[:-1], span_starts),
        pieces=np.repeat(np.arange(len(piece_lengths)), [len(cells) for cells in cells_by_piece]),
    )
