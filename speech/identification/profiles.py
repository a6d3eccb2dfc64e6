"""What a voice sounds like, as a GMM and as voiceprints, and how alike two voices are."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...core.records.base import Record
from ...core.records.speech import SHORTEST_S
from ..recording import Floats
from .background import Background, Strangers, unit, without_channel
from .timeline import STEPS_PER_S, Mask

RESEMBLANCE = -math.log(0.05)  # Evidence that proves nothing, but does not speak against a name.
_CLIP_S = 10
_MOST_CLIPS = 16
# Averaging clips removes noise from strangers too: their highest cosines grow as each side's clips to this power.
_SPREAD_GROWTH = 0.15

# No cohort can ship for an embedding model that the user chooses, so its centre is learned from the archive and
# the rest is as measured with CAM++: the spread of centred cosines, and the tail of their sum with the GMM's score.
_BY_BOTH = Strangers(spread=0.122, tail_start=2.23, tail_shape=1.12)
_VOICEPRINT_WEIGHT = 2.0
_CORRELATION = 0.3  # Of the two models' scores for strangers.
_DISSENT = 1.0  # A model that scores below this many deviations hears someone else.


class Voiceprints(Record, frozen=True):
    total: bytes
    clips: int
    centre: float = 0.0  # The cosine that a stranger has with them.

    @property
    def direction(self) -> Floats:
        return unit(_vector(self.total))


class Profile(Record, frozen=True):
    """Sums of float32 unit vectors, one for each clip, so that profiles pool by adding."""

    gmm: bytes
    clips: int
    voiceprints: dict[str, Voiceprints]  # By embedding model: vectors of two models never meet.
    # How far above strangers the different people of one episode score by GMM. They share its microphones and
    # codec, and that much of a match with another episode proves nothing.
    kinship: float = 0.0

    def with_centres(self, centres: Mapping[str, float]) -> "Profile":
        """A centre is only ever raised."""
        voiceprints = {
            model: Voiceprints(own.total, own.clips, max(own.centre, centres.get(model, 0.0)))
            for model, own in self.voiceprints.items()
        }
        return Profile(self.gmm, self.clips, voiceprints, self.kinship)


def build_profile(
    frames: Floats, voiceprints: Sequence[Sequence[float]], embedding_model: str | None, background: Background
) -> Profile | None:
    """From clips spread over one voice's frames. None if there is too little speech to tell."""
    if len(frames) < SHORTEST_S * STEPS_PER_S:
        return None
    clips = np.array_split(frames, max(1, round(len(frames) / (_CLIP_S * STEPS_PER_S))))
    chosen = np.linspace(0, len(clips) - 1, min(len(clips), _MOST_CLIPS)).round().astype(int)
    directions = np.array([background.sounds.direction(without_channel(clips[index])) for index in chosen])
    prints = {}
    if embedding_model and voiceprints:
        mean = unit(unit(np.array(voiceprints, np.float32)).sum(axis=0))
        prints[embedding_model] = Voiceprints((mean * len(chosen)).tobytes(), len(chosen))
    return Profile(background.whitening.apply(directions).sum(axis=0).tobytes(), len(chosen), prints)


def pool(profiles: Sequence[Profile]) -> Profile:
    prints = {}
    for model in sorted({model for profile in profiles for model in profile.voiceprints}):
        parts = [profile.voiceprints[model] for profile in profiles if model in profile.voiceprints]
        clips = sum(part.clips for part in parts)
        centre = sum(part.centre * part.clips for part in parts) / clips
        prints[model] = Voiceprints(_total([part.total for part in parts]), clips, centre)
    clips = sum(profile.clips for profile in profiles)
    kinship = sum(profile.kinship * profile.clips for profile in profiles) / clips
    return Profile(_total([profile.gmm for profile in profiles]), clips, prints, kinship)


def cosines(a: Profile, b: Profile) -> dict[str, float]:
    """Between their voiceprints, for each embedding model that both have."""
    shared = a.voiceprints.keys() & b.voiceprints.keys()
    return {model: float(a.voiceprints[model].direction @ b.voiceprints[model].direction) for model in shared}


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
        self._voiceprints: dict[str, tuple[Floats, NDArray[np.float64]]] = {}  # Directions and centres.
        self._kinship = np.zeros(places)
        self._size = 0
        self._ahead: dict[bytes, Floats] = {}  # Products with the places as they were, by GMM.
        self._changed: list[int] = []  # The places put since.

    @classmethod
    def of(cls, profiles: Sequence[Profile], background: Background) -> "Gallery":
        gallery = cls(len(profiles), background)
        for place, profile in enumerate(profiles):
            gallery.put(place, profile)
        return gallery

    def put(self, place: int, profile: Profile) -> None:
        self._size = max(self._size, place + 1)
        self._changed.append(place)
        self._gmms[place], self._kinship[place] = self._scaled_gmm(profile), profile.kinship
        for model, own in profile.voiceprints.items():
            if model not in self._voiceprints:
                places = len(self._gmms)
                self._voiceprints[model] = np.zeros((places, len(own.direction)), np.float32), np.full(places, np.nan)
            directions, centres = self._voiceprints[model]
            directions[place], centres[place] = own.direction, own.centre

    def expect(self, profiles: Sequence[Profile]) -> None:
        """These will be matched next. One product for all reads a large gallery from memory once, not for each."""
        scaled = np.array([self._scaled_gmm(profile) for profile in profiles]).reshape(-1, self._gmms.shape[1])
        products = scaled @ self._gmms[: self._size].T
        self._ahead, self._changed = {profile.gmm: row for profile, row in zip(profiles, products, strict=True)}, []

    def by_gmm(self, profile: Profile) -> NDArray[np.float64]:
        """(place,) standard deviations above strangers."""
        products, places = np.zeros(self._size), slice(self._size)
        if (earlier := self._ahead.get(profile.gmm)) is not None:
            products[: len(earlier)], places = earlier, self._changed
        products[places] = self._gmms[places] @ self._scaled_gmm(profile)
        return products / self._strangers.spread - (self._kinship[: self._size] + profile.kinship) / 2

    def cosines(self, profile: Profile, model: str) -> Floats:
        """(place,) between voiceprints of one embedding model."""
        return self._voiceprints[model][0][: self._size] @ profile.voiceprints[model].direction

    def match(self, profile: Profile) -> Matches:
        by_gmm, by_voiceprint = self.by_gmm(profile), self._by_voiceprint(profile)
        spread = np.sqrt(1 + _VOICEPRINT_WEIGHT**2 + 2 * _VOICEPRINT_WEIGHT * _CORRELATION)
        by_both = _BY_BOTH.evidence((by_gmm + _VOICEPRINT_WEIGHT * by_voiceprint) / spread)
        evidence = np.where(np.isnan(by_voiceprint), self._strangers.evidence(by_gmm), by_both)
        return Matches(evidence, np.fmin(by_gmm, by_voiceprint) >= _DISSENT)

    def _by_voiceprint(self, profile: Profile) -> NDArray[np.float64]:
        """NaN where two have no embedding model in common."""
        scores = np.full(self._size, np.nan)
        for model in sorted(profile.voiceprints.keys() & self._voiceprints.keys()):
            centre, centres = profile.voiceprints[model].centre, self._voiceprints[model][1][: self._size]
            above = self.cosines(profile, model) - (centres + centre) / 2
            room = np.sqrt(((1 - centres) * (1 - centre)).clip(1e-6))
            scores = np.fmax(scores, above / room / _BY_BOTH.spread)
        return scores

    def _scaled_gmm(self, profile: Profile) -> Floats:
        return self._whitening.normalised(_vector(profile.gmm)) / min(profile.clips, _MOST_CLIPS) ** _SPREAD_GROWTH


def _vector(stored: bytes) -> Floats:
    return np.frombuffer(stored, np.float32)


def _total(vectors: Sequence[bytes]) -> bytes:
    return np.sum([_vector(vector) for vector in vectors], axis=0).tobytes()
