"""The best matching of one episode's voices to its names, and by how much each pair beats any other matching."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from .linking import Group


@dataclass(frozen=True)
class Claim:
    group: Group
    key: str
    name: str
    margin: float


@dataclass
class Weights:
    """Of one group, by name key."""

    of: dict[str, float] = field(default_factory=dict)
    faint: set[str] = field(default_factory=set)  # Names that it may compete for, but only resembles.

    elsewhere: float = 0.0  # Of being someone whose name is taken.


def match(groups: Sequence[Group], names: Mapping[str, str], weights: Mapping[Group, Weights]) -> Iterator[Claim]:
    """`names` is by key. A group may also do better with a name from elsewhere, or with none."""
    from scipy.optimize import linear_sum_assignment

    keys = sorted(names)
    if not any(key in weights[group].of for group in groups for key in keys):
        return
    here = [[weights[group].of.get(key, -1.0) for key in keys] for group in groups]
    elsewhere = [
        max([weights[group].elsewhere, *(weight for key, weight in weights[group].of.items() if key not in names)])
        for group in groups
    ]
    table = np.hstack([here, np.where(np.eye(len(groups)), elsewhere, -np.inf)])
    rows, columns = linear_sum_assignment(table, maximize=True)
    for row, column in zip(rows, columns, strict=True):
        if column < len(keys):
            without = table.copy()
            without[row, column] = -np.inf
            margin = table[rows, columns].sum() - without[linear_sum_assignment(without, maximize=True)].sum()
            group, key = groups[row], keys[column]
            yield Claim(group, key, names[key], 0.0 if key in weights[group].faint else round(margin, 6))
