"""What a voice sounds like, as a GMM and as voiceprints, and how alike two voices are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...core.records.base import Record
from ..recording import Floats
from .background import Background, unit, without_channel
from .timeline import STEPS_PER_S, Mask

SHORTEST_S = 4
_CLIP_S = 10
_MOST_CLIPS = 16
# Averaging clips removes noise from strangers too: their cosines spread as each side's clips to this power.
_SPREAD_GROWTH = 0.06

# Cosines between strangers' voiceprints. No cohort can ship for a model that the user chooses, so these are
# typical of speaker embeddings, and `Profile.kinship` raises the centre where a model or a studio needs it.
_VOICEPRINT_CENTRE = 0.12
_VOICEPRINT_SPREAD = 0.11
_VOICEPRINT_WEIGHT = 2.0
_CORRELATION = 0.4  # Of the two models' scores for strangers.
_DISSENT = 1.0  # A model that scores below this many deviations hears someone else.


class Profile(Record, frozen=True):
    """Sums of float32 unit vectors, one for each clip, so that profiles pool by adding."""

    gmm: bytes
    clips: int
    voiceprints: dict[str, bytes]  # By embedding model: vectors of two models never meet.
    # How far above strangers the different people of one episode score, by GMM and by voiceprint. They share its
    # microphones and codec, and that much of a match with another episode proves nothing.
    kinship: tuple[float, float] = (0.0, 0.0)


def build_profile(
    frames: Floats, voiceprints: Sequence[Sequence[float]], embedding_model: str | None, background: Background
) -> Profile | None:
    """From clips spread over one voice's frames. None if there is too little speech to tell."""
    if len(frames) < SHORTEST_S * STEPS_PER_S:
        return None
    clips = np.array_split(frames, max(1, round(len(frames) / (_CLIP_S * STEPS_PER_S))))
    chosen = np.linspace(0, len(clips) - 1, min(len(clips), _MOST_CLIPS)).round().astype(int)
    directions = np.array([background.mixture.direction(without_channel(clips[index])) for index in chosen])
    prints = {}
    if embedding_model and voiceprints:
        mean = unit(unit(np.array(voiceprints, np.float32)).sum(axis=0))
        prints[embedding_model] = (mean * len(chosen)).tobytes()
    return Profile(background.whitening.apply(directions).sum(axis=0).tobytes(), len(chosen), prints)


def pool(profiles: Sequence[Profile]) -> Profile:
    prints = defaultdict(list)
    for profile in profiles:
        for model, vector in profile.voiceprints.items():
            prints[model].append(vector)
    clips = [profile.clips for profile in profiles]
    by_gmm, by_voiceprint = (np.dot(clips, [profile.kinship for profile in profiles]) / sum(clips)).tolist()
    return Profile(
        _total([profile.gmm for profile in profiles]),
        sum(clips),
        {model: _total(vectors) for model, vectors in prints.items()},
        (by_gmm, by_voiceprint),
    )


def sameness(a: Profile, b: Profile) -> float:
    """How alike clips of `a` are to clips of `b`, as a share of how alike each one's own clips are.

    One person in one recording comes near 1, however far the recording is from the background model's.
    """
    own = [(_vector(p.gmm) @ _vector(p.gmm) - p.clips) / (p.clips * (p.clips - 1)) for p in (a, b) if p.clips > 1]
    if not own or min(own) <= 0:
        return 0.0
    return float(_vector(a.gmm) @ _vector(b.gmm) / (a.clips * b.clips) / np.prod(own) ** (1 / len(own)))


@dataclass(frozen=True)
class Matches:
    evidence: NDArray[np.float64]  # Minus the natural log of the share of strangers who would match this well.
    agreed: Mask  # Neither model hears someone else.


class Gallery:
    """Profiles in numbered places, to compare one with all at once."""

    def __init__(self, places: int, background: Background) -> None:
        self._whitening, self._strangers = background.whitening, background.strangers
        self._gmms = np.zeros((places, len(background.whitening.centre)), np.float32)
        self._voiceprints: dict[str, Floats] = {}
        self._kinship = np.zeros((places, 2))
        self._size = 0

    @classmethod
    def of(cls, profiles: Sequence[Profile], background: Background) -> "Gallery":
        gallery = cls(len(profiles), background)
        for place, profile in enumerate(profiles):
            gallery.put(place, profile)
        return gallery

    def put(self, place: int, profile: Profile) -> None:
        self._size = max(self._size, place + 1)
        self._gmms[place], self._kinship[place] = self._scaled_gmm(profile), profile.kinship
        for model, stored in profile.voiceprints.items():
            vector = unit(_vector(stored))
            if model not in self._voiceprints:
                self._voiceprints[model] = np.zeros((len(self._gmms), len(vector)), np.float32)
            self._voiceprints[model][place] = vector

    def scores(self, profile: Profile) -> NDArray[np.float64]:
        """(place, 2) standard deviations above strangers, by GMM and by voiceprint; NaN without voiceprints."""
        scores = np.full((self._size, 2), np.nan)
        scores[:, 0] = self._gmms[: self._size] @ self._scaled_gmm(profile) / self._strangers.spread
        for model in sorted(profile.voiceprints.keys() & self._voiceprints.keys()):
            cosines = self._voiceprints[model][: self._size] @ unit(_vector(profile.voiceprints[model]))
            filled = cosines != 0
            scores[filled, 1] = (cosines[filled] - _VOICEPRINT_CENTRE) / _VOICEPRINT_SPREAD
        return scores - (self._kinship[: self._size] + profile.kinship) / 2

    def match(self, profile: Profile) -> Matches:
        by_gmm, by_voiceprint = self.scores(profile).T
        spread = np.sqrt(1 + _VOICEPRINT_WEIGHT**2 + 2 * _VOICEPRINT_WEIGHT * _CORRELATION)
        score = np.where(np.isnan(by_voiceprint), by_gmm, (by_gmm + _VOICEPRINT_WEIGHT * by_voiceprint) / spread)
        return Matches(self._strangers.evidence(score), np.fmin(by_gmm, by_voiceprint) >= _DISSENT)

    def _scaled_gmm(self, profile: Profile) -> Floats:
        return self._whitening.normalised(_vector(profile.gmm)) / min(profile.clips, _MOST_CLIPS) ** _SPREAD_GROWTH


def _vector(stored: bytes) -> Floats:
    return np.frombuffer(stored, np.float32)


def _total(vectors: Sequence[bytes]) -> bytes:
    return np.sum([_vector(vector) for vector in vectors], axis=0).tobytes()
