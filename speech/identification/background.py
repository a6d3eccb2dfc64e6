"""The shipped background model: what people sound like in general, and how alike two strangers come out.

`tools/fit_background.py` fits it on LibriSpeech (Panayotov, Chen, Povey and Khudanpur; CC BY 4.0).
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..recording import Floats

BACKGROUND_FILE = Path(__file__).with_name("background.npz")

TAIL_SHARE = 0.02

# A voice's mean cepstrum is mostly its microphone, but not wholly.
_MEAN_REMOVED = 0.8
_LEAST_COMMONNESS = 0.3  # A voice unlike the whole cohort may be a new kind of recording, not a rare person.
_RELEVANCE = 4.0  # The frames that a component needs to move halfway to them.


@dataclass(frozen=True)
class Mixture:
    """The parameters of a scikit-learn `GaussianMixture` with diagonal covariances.

    Scoring them here spares every naming run the second that importing scikit-learn takes.
    """

    weights: Floats  # (component,)
    means: Floats  # (component, coefficient)
    variances: Floats  # (component, coefficient)

    def log_likelihoods(self, frames: Floats) -> Floats:
        """(frame,)"""
        joint = self._log_joint(frames)
        peak = joint.max(axis=1)
        return peak + np.log(np.exp(joint - peak[:, None]).sum(axis=1))

    def adapted(self, frames: Floats) -> "Mixture":
        """The GMM of whoever speaks in `frames`, by MAP adaptation of the means."""
        counts, deviations = _statistics(self.shares(frames), frames, self.means)
        return Mixture(self.weights, np.add(self.means, deviations / (counts + _RELEVANCE)), self.variances)

    def shares(self, frames: Floats) -> Floats:
        """(frame, component) how much of each frame belongs to each."""
        joint = self._log_joint(frames)
        # Without the floor, subnormal numbers would slow every product that follows.
        shares = np.exp((joint - joint.max(axis=1, keepdims=True)).clip(-40))
        return shares / shares.sum(axis=1, keepdims=True)

    def _log_joint(self, frames: Floats) -> Floats:
        """(frame, component)"""
        precisions = 1 / self.variances
        norms = (np.log(2 * np.pi * self.variances) + self.means**2 * precisions).sum(axis=1)
        return np.log(self.weights) - (norms + frames**2 @ precisions.T) / 2 + frames @ (self.means * precisions).T


@dataclass(frozen=True)
class Sounds:
    """The GMM from which each person's is adapted for recognition. Its covariances are full.

    Frames go to components by the first coefficients alone, which say what is spoken. The later ones say who speaks,
    and sorting by them would put one person's vowel into another component whenever their pitch changes.
    """

    sorter: Mixture
    means: Floats  # (component, coefficient)
    inverse_roots: Floats  # (component, coefficient, coefficient) of the covariances

    def direction(self, frames: Floats) -> Floats:
        """(component * coefficient,) the way that MAP adaptation moves the means, as a unit vector.

        The dot product of two stands for the mean log-likelihood ratio of one's frames between the other's GMM and
        this one. It is that ratio to first order, but for the square root, which keeps a few large moves from ruling.
        """
        shares = self.sorter.shares(frames[:, : self.sorter.means.shape[1]])
        counts, deviations = _statistics(shares, frames, self.means)
        moves = ((deviations / np.sqrt(counts + _RELEVANCE))[:, None] @ self.inverse_roots).ravel()
        return unit(np.sign(moves) * np.sqrt(np.abs(moves)))


@dataclass(frozen=True)
class Whitening:
    """Shrinks the few axes along which many strangers vary together, such as pitch and room."""

    centre: Floats  # (dimension,)
    axes: Floats  # (axis, dimension), orthonormal
    shrinkage: Floats  # (axis,) the share that is removed

    def apply(self, directions: Floats) -> Floats:
        centred = directions - self.centre
        return unit(centred - (centred @ self.axes.T * self.shrinkage) @ self.axes)

    def normalised(self, whitened: Floats) -> Floats:
        """Scaled so that a common kind of voice, which many strangers resemble, has to match more closely.

        The length along the axes is in proportion to the spread of the voice's scores against the cohort.
        """
        directions = unit(whitened)
        commonness = np.linalg.norm(directions @ self.axes.T, axis=-1, keepdims=True)
        return directions / np.sqrt(np.maximum(commonness, _LEAST_COMMONNESS))


@dataclass(frozen=True)
class Strangers:
    """The scores between clips of different people, with an extreme-value (Weibull-type) fit to the highest."""

    spread: float  # Their standard deviation, which is the unit of all scores.
    tail_start: float  # Exceeded by `TAIL_SHARE` of pairs.
    tail_shape: float

    def evidence(self, scores: NDArray[np.float64]) -> NDArray[np.float64]:
        """Minus the natural log of the share of pairs that score higher."""
        body = np.interp(scores, [-2, 0, 1, self.tail_start], -np.log([1, 0.5, 0.16, TAIL_SHARE]))
        return body * (scores / self.tail_start).clip(1) ** self.tail_shape


@dataclass(frozen=True)
class Background:
    mixture: Mixture  # For telling apart the voices of one recording, frame by frame.
    sounds: Sounds
    whitening: Whitening
    strangers: Strangers

    def save(self, path: Path) -> None:
        arrays = dict(_arrays(self))
        large = {name: values.astype(np.float16) for name, values in arrays.items() if values.size > 100_000}
        np.savez_compressed(path, allow_pickle=False, **arrays | large)


@cache
def load_background() -> Background:
    with np.load(BACKGROUND_FILE) as stored:
        return _assembled(Background, stored)


def _arrays(part: Any, prefix: str = "") -> Iterator[tuple[str, Floats]]:
    for field in fields(part):
        if is_dataclass(value := getattr(part, field.name)):
            yield from _arrays(value, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, np.asarray(value, np.float32)


def _assembled(kind: Any, stored: Mapping[str, Floats], name: str = "") -> Any:
    if is_dataclass(kind) and isinstance(kind, type):
        return kind(*(_assembled(field.type, stored, f"{name}.{field.name}".lstrip(".")) for field in fields(kind)))
    return float(stored[name]) if kind is float else stored[name].astype(np.float32)


def _statistics(shares: Floats, frames: Floats, means: Floats) -> tuple[Floats, Floats]:
    """Each component's share of the frames (component, 1), and their summed distance from its mean."""
    counts = shares.sum(axis=0)[:, None]
    return counts, shares.T @ frames - counts * means


def without_channel(frames: Floats) -> Floats:
    """MFCCs from one recording, without the first coefficient, as the background model takes them."""
    return frames - _MEAN_REMOVED * frames.mean(axis=0)


def unit(vectors: NDArray[np.floating]) -> Floats:
    return (vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)).astype(np.float32)
