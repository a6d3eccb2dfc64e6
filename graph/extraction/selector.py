"""Which candidates are clear alone and worth keeping, and of what kind: a linear model of their wording and meaning.

tools/fit_selector.py fits it, and gives the credit for the talk that it was fitted on.
"""

from functools import cache
from pathlib import Path
from typing import get_args

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...core.records.base import Record
from ...core.records.facts import FactKind
from .cues import Cues

KINDS: tuple[FactKind, ...] = get_args(FactKind)
PROBE = "Lighthouses guide ships at night."
_SAME_ENCODER = 0.98  # The cosine that rounding on another processor still reaches.
# In log odds. The selector learnt mostly from conversation, where a plain sentence is far more often chatter.
_SCRIPTED_LIFT = 1.4


class Weights(Record, frozen=True):
    """Each row has one column for being worth keeping, then one for each of `KINDS`."""

    bias: list[float]
    cues: dict[str, list[float]]
    vectors: list[list[float]]  # One row for each dimension of a sentence vector.

    def judge(self, cues: Cues, meaning: NDArray[np.float32] | None, scriptedness: float) -> tuple[float, FactKind]:
        """The score and the kind. `meaning` is the candidate's vector times `vectors`."""
        known = [name for name in cues if name in self.cues]
        sums = np.array([1, *(cues[name] for name in known)]) @ np.array([self.bias, *map(self.cues.get, known)])
        if meaning is not None:
            sums += meaning
        return float(1 / (1 + np.exp(-sums[0] - _SCRIPTED_LIFT * scriptedness))), KINDS[int(sums[1:].argmax())]


class Selector(Record, frozen=True):
    probe: list[float]  # The vector of `PROBE`, which tells the encoder that was fitted on from any other.
    with_vectors: Weights
    without_vectors: Weights

    def suits(self, probe: NDArray[np.float32]) -> bool:
        return len(probe) == len(self.probe) and float(probe @ self.probe) >= _SAME_ENCODER


@cache
def load_selector() -> Selector:
    return msgspec.json.decode(Path(__file__).with_name("selector.json").read_bytes(), type=Selector)
