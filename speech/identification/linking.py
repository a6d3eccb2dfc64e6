"""Speakers of different episodes joined by sound alone, so that a stranger is seldom joined to anyone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .background import load_background
from .decisions import Identity
from .profiles import RESEMBLANCE, Gallery, Profile, pool
from .speakers import Speaker

# The share of strangers who get any name by sound alone.
STRANGER_RATES = {"strict": 1e-4, "normal": 1e-3, "low": 1e-2}
HEARD_APART = 3.0  # The further evidence needed for each episode in which the diarizer heard two people.
_BATCH = 64


@dataclass(frozen=True, eq=False)
class Group:
    """Speakers who are one person."""

    speakers: tuple[Speaker, ...]
    profile: Profile | None
    person: Identity | None  # Whom the user says it is.
    episode_ids: frozenset[str]

    @classmethod
    def of(cls, speaker: Speaker) -> "Group":
        episode_ids = [speaker.episode.episode_id] if speaker.episode and not speaker.aside else []
        return cls((speaker,), speaker.profile, speaker.ruling.person, frozenset(episode_ids))

    def joined(self, other: "Group") -> "Group":
        return Group(
            self.speakers + other.speakers,
            pool([group.profile for group in (self, other) if group.profile]),
            self.person or other.person,
            self.episode_ids | other.episode_ids,
        )

    @property
    def mixed(self) -> bool:
        return any(speaker.mixed for speaker in self.speakers)

    @cached_property
    def show_ids(self) -> frozenset[str]:
        return frozenset(speaker.episode.show_id for speaker in self.speakers if speaker.episode)


def cutoffs(sizes: NDArray[np.float64], ruled: NDArray[np.bool_], stranger_rate: float) -> NDArray[np.float64]:
    """The evidence that a match with each group needs, so that their false matches add up to `stranger_rate`.

    Regulars and people whom the user named are the likeliest to return, so they get most of that allowance, and
    a thousand past guests do not make a host harder to recognise.
    """
    shares = 1 / len(sizes) + sizes**2 / (sizes**2).sum() + ruled / max(ruled.sum(), 1)
    return -np.log(stranger_rate * shares / shares.sum())


def link(speakers: Sequence[Speaker], stranger_rate: float) -> list[Group]:
    """Depends on the order of `speakers`, so pass them in a fixed one."""
    alone, groups = list[Group](), list[Group]()
    for speaker in speakers:
        stays_alone = speaker.profile is None or speaker.ruling.apart or speaker.mixed
        (alone if stays_alone else groups).append(Group.of(speaker))
    ruled = _gather_ruled([group for group in groups if group.person])
    groups = _gather(ruled, [group for group in groups if not group.person], stranger_rate)
    # A group that has grown knows its person better, and may now recognise a speaker that it once missed.
    rest = sorted(groups[len(ruled) :], key=lambda group: -len(group.speakers))
    return _gather(groups[: len(ruled)], rest, stranger_rate, lone_ones_lead=False) + alone


def _gather_ruled(groups: Sequence[Group]) -> list[Group]:
    """A person whom the user named keeps a group for each way of sounding, so that none blurs another."""
    people: dict[Identity | None, list[Group]] = defaultdict(list)
    for group in groups:
        earlier = people[group.person]
        evidence = [likeness(group, other) for other in earlier]
        if evidence and max(evidence) > RESEMBLANCE:
            place = evidence.index(max(evidence))
            earlier[place] = earlier[place].joined(group)
        else:
            earlier.append(group)
    return [group for earlier in people.values() for group in earlier]


def _gather(
    ruled: Sequence[Group], groups: Sequence[Group], stranger_rate: float, *, lone_ones_lead: bool = True
) -> list[Group]:
    """Each of `groups` joins the best earlier one that it matches. The ruled ones stay first."""
    places = len(ruled) + len(groups)
    gallery, leaders, left = Gallery(places, load_background()), list[Group](), list[Group]()
    sizes, is_ruled = np.zeros(places), np.arange(places) < len(ruled)
    queue = [*ruled, *groups]
    for number, group in enumerate(queue):
        if number % _BATCH == 0 and len(leaders) > _BATCH:
            gallery.expect([each.profile for each in queue[number : number + _BATCH] if each.profile])
        count, place = len(leaders), None
        if count and not group.person:
            place = _best(group, gallery, leaders, cutoffs(sizes[:count], is_ruled[:count], stranger_rate))
        if place is not None:
            leaders[place] = leaders[place].joined(group)
        elif lone_ones_lead or group.person or len(group.speakers) > 1:
            place = count
            leaders.append(group)
        else:
            left.append(group)
            continue
        if profile := leaders[place].profile:
            gallery.put(place, profile)
        sizes[place] = len(leaders[place].speakers)
    return leaders + left


def _best(group: Group, gallery: Gallery, leaders: Sequence[Group], needed: NDArray[np.float64]) -> int | None:
    if group.profile is None:
        return None
    matches = gallery.match(group.profile)
    passed = [
        place
        for place in np.flatnonzero((matches.evidence >= needed) & matches.agreed).tolist()
        if matches.evidence[place] >= needed[place] + HEARD_APART * len(group.episode_ids & leaders[place].episode_ids)
    ]
    if not passed:
        return None
    best = max(passed, key=lambda place: matches.evidence[place])
    rivals = [place for place in passed if matches.evidence[place] > matches.evidence[best] - RESEMBLANCE]
    # A voice that fits two people about as well is neither's. It may be a mix of both.
    return None if any(_are_two(leaders[best], leaders[place]) for place in rivals if place != best) else best


def _are_two(a: Group, b: Group) -> bool:
    if a.person and b.person:
        return a.person != b.person
    return bool(a.episode_ids & b.episode_ids) and likeness(a, b) < 2 * RESEMBLANCE


def likeness(a: Group, b: Group) -> float:
    """The evidence that two groups are one person. No more than a resemblance if the models disagree."""
    if not a.profile or not b.profile:
        return 0.0
    matches = Gallery.of([b.profile], load_background()).match(a.profile)
    return float(matches.evidence[0] if matches.agreed[0] else min(matches.evidence[0], RESEMBLANCE))
