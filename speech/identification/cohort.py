"""Strangers for voiceprints, drawn from the archive itself.

Two strangers' cosine is near 0.1 with one embedding model and near 0.45 with another, so it has to be learned.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from .background import Background
from .profiles import Gallery, Profile

_SIZE = 32
_DIFFERENT = 2.5  # A GMM score below this is taken for another person's.
_CAUTIOUS_CENTRE = 0.45  # Stands in until there are people to learn from, and counts as one of them.
_HALF_TRUSTED = 4  # With this many others, a voice's own centre is trusted halfway.


class Cohort:
    """For each embedding model, the first voices that the GMM tells apart."""

    def __init__(self, profiles: Iterable[Profile], background: Background) -> None:
        self._sizes = Counter[str]()
        self._galleries: dict[str, Gallery] = defaultdict(lambda: Gallery(_SIZE, background))
        between: dict[str, list[float]] = defaultdict(list)
        for profile in profiles:
            for model in profile.voiceprints:
                size = self._sizes[model]
                if size < _SIZE and len(others := self._cosines(profile, model)) == size:
                    between[model] += others
                    self._galleries[model].put(size, profile)
                    self._sizes[model] += 1
        self._centres: dict[str, float] = defaultdict(lambda: _CAUTIOUS_CENTRE)
        for model, values in between.items():
            if values:
                measured = float(np.median(values))
                self._centres[model] = measured + (_CAUTIOUS_CENTRE - measured) / self._sizes[model]

    def centred(self, profile: Profile) -> Profile:
        """With the centre that has the effect of subtracting the strangers' mean voiceprint."""
        centres = {}
        for model in profile.voiceprints:
            others, centre = self._cosines(profile, model), self._centres[model]
            trust = len(others) / (len(others) + _HALF_TRUSTED)
            centres[model] = centre + 2 * trust * (float(np.median(others or centre)) - centre)
        return profile.with_centres(centres)

    def _cosines(self, profile: Profile, model: str) -> list[float]:
        """With the members who are someone else."""
        if not self._sizes[model]:
            return []
        gallery = self._galleries[model]
        return gallery.cosines(profile, model)[gallery.by_gmm(profile) < _DIFFERENT].tolist()
