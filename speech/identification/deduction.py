"""Names for linked voices, from who is listed when, what is said, and elimination.

Each pair of a voice and a name gets a weight, roughly its log odds against "the feed does not name this voice".
In each episode the best matching of voices to names is found, and a pair is sure if every matching without it is
clearly worse. Sure pairs leave the puzzle, which may make others sure.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from ...core.names import same_person
from ...core.records.feed import Episode
from .decisions import Identity
from .linking import HEARD_APART, Group, likeness
from .listings import Listing, Names
from .matching import Claim, Weights, match
from .profiles import RESEMBLANCE
from .speakers import Speaker

_SURE_MARGIN = 2.0
# For each episode in which the voice is heard and the name is:
_LISTED, _UNLISTED, _NO_CAST, _ABSENT = 4.0, -1.2, -0.4, -1.5
_UNHEARD = -1.5  # The name is listed, and no voice there can have it.
_MINOR = 1.5  # All that being listed can do for a minor voice.
_INTRODUCED, _ADDRESSED, _REJECTED = 8.0, 2.5, -8.0
_DOUBTED = -3.0  # The voice goes by another name, or speaks of this one. It leaves one listing a suggestion.
_HOST, _HOST_COVERAGE, _HOST_RETURNS = 3.0, 2.0, 1.0
_FAINTEST, _MATCHES = 2.5, 5.0  # A match with a known voice weighs its evidence less the first, up to the second.
_NAMESAKE_EVIDENCE = -math.log(0.01)  # Less than this, on different shows, makes two people of one name.


@dataclass(eq=False)
class Known:
    """A person, with a group for each way that they sound."""

    key: str
    name: str
    identity: Identity | None
    groups: list[Group]
    rival: "Known | None" = None  # Set where another voice has as good a claim to the name, or a better one.

    @property
    def episode_ids(self) -> frozenset[str]:
        return frozenset().union(*(group.episode_ids for group in self.groups))

    @property
    def has_voice(self) -> bool:
        """Not after being forgotten, nor from a scrap that the user named."""
        return any(speaker.profile and not speaker.aside for group in self.groups for speaker in group.speakers)

    @property
    def is_declared_namesake(self) -> bool:
        """The user knows of someone else with this name, who has the plain id."""
        return self.identity is not None and self.identity != Identity.named(self.name)

    @property
    def show_ids(self) -> frozenset[str]:
        return frozenset().union(*(group.show_ids for group in self.groups))


def deduce(
    groups: Sequence[Group],
    episodes: Sequence[Episode],
    listings: Mapping[str, Listing],
    names: Names,
    stranger_rate: float,
) -> tuple[list[Known], list[Claim]]:
    """The people whose names follow, and the best claim of each group that stays in doubt."""
    puzzle = _Puzzle(groups, episodes, listings, names, stranger_rate)
    while True:
        claims = puzzle.claims()
        sure = [claim for claim in claims if claim.margin >= _SURE_MARGIN and not claim.group.mixed]
        if not puzzle.settle(sure) and not puzzle.reunite():
            puzzle.mark_rivals()
            return [person for people in puzzle.people.values() for person in people], claims


def introductions(group: Group, names: Names) -> Iterator[tuple[str, str, str]]:
    """(episode id, name key, name)"""
    for speaker in group.speakers:
        for name in sorted({name for cues in speaker.cues for name in cues.introduced}):
            if speaker.episode:
                yield speaker.episode.episode_id, names.key(name), names.current(name)


class _Puzzle:
    def __init__(
        self,
        groups: Sequence[Group],
        episodes: Sequence[Episode],
        listings: Mapping[str, Listing],
        names: Names,
        stranger_rate: float,
    ) -> None:
        self.people: dict[str, list[Known]] = defaultdict(list)
        self._listings, self._names = listings, names
        self._show_of = {episode.episode_id: episode.show_id for episode in episodes}
        self._show_sizes = Counter(self._show_of.values())
        # Someone whom the feed expects is a far likelier speaker than anyone else on the roster.
        self._expected_evidence = -math.log(min(10 * stranger_rate, 0.01))
        self._open = {key: listing.listed | listing.hosts for key, listing in listings.items()}
        self._unnamed = dict.fromkeys(group for group in groups if not group.person)
        self._heard_in: dict[str, set[Known]] = defaultdict(set)
        self._evidence = cache(likeness)
        ruled: dict[str, Known] = {}
        for group in groups:
            if identity := group.person:
                if identity.person_id not in ruled:
                    person = ruled[identity.person_id] = Known(names.key(identity.name), identity.name, identity, [])
                    self.people[person.key].append(person)
                self._add(group, ruled[identity.person_id])

    def claims(self) -> list[Claim]:
        """The best of each unnamed group, the largest groups first."""
        present: dict[str, list[Group]] = defaultdict(list)
        for group in self._unnamed:
            for episode_id in sorted(group.episode_ids):
                present[episode_id].append(group)
        unheard = Counter(
            (self._show_of[episode_id], key)
            for episode_id, listing in self._listings.items()
            if episode_id not in present
            for key in listing.listed.keys() & self._open[episode_id].keys()
        )
        weights = {group: self._weigh(group, unheard) for group in self._unnamed}
        introduced: dict[str, dict[str, str]] = defaultdict(dict)
        for group in self._unnamed:
            for episode_id, key, name in introductions(group, self._names):
                introduced[episode_id][key] = name
        offered = {episode_id: self._open[episode_id] | introduced[episode_id] for episode_id in present}
        wins: dict[tuple[Group, str], list[Claim]] = defaultdict(list)
        for episode_id, groups in present.items():
            for claim in match(groups, offered[episode_id], weights):
                wins[claim.group, claim.key].append(claim)
        claims = []
        for (group, key), won in wins.items():
            # A claim is as good as in the episode where it is most contested.
            always = len(won) == sum(key in offered[episode_id] for episode_id in group.episode_ids)
            name = Counter(claim.name for claim in won).most_common(1)[0][0]
            claims.append(Claim(group, key, name, min(claim.margin for claim in won) if always else 0.0))
        best = {claim.group: claim for claim in sorted(claims, key=lambda claim: claim.margin)}
        return sorted(best.values(), key=lambda claim: (-len(claim.group.speakers), -claim.margin))

    def settle(self, claims: Sequence[Claim]) -> bool:
        """Whether any was settled. Once a name has a voice, claims where it is still open wait to hear that voice."""
        before, voiced = len(self._unnamed), set()
        for claim in claims:
            namesakes, group = self.people[claim.key], claim.group
            offered = {claim.key, *(key for episode_id in group.episode_ids for key in self._open[episode_id])}
            if offered & voiced or any(person.episode_ids & group.episode_ids for person in namesakes):
                continue
            if not any(person.has_voice for person in namesakes):
                voiced.add(claim.key)
            fitting = [person for person in namesakes if self._fits(group, person)]
            if not fitting:
                fitting = [Known(claim.key, claim.name, None, [])]
                namesakes += fitting
            self._add(group, max(fitting, key=lambda person: self._likeness(group, person)))
        return len(self._unnamed) < before

    def reunite(self) -> bool:
        """Gives an expected person the further voices that the diarizer made of them, if those clearly match."""
        before = len(self._unnamed)
        for group in [group for group in self._unnamed if not group.mixed]:
            listings = [self._listings[episode_id] for episode_id in group.episode_ids]
            meetings = Counter(person for episode_id in group.episode_ids for person in self._heard_in[episode_id])
            fitting = [
                person
                for person, count in meetings.items()
                if any(listing.expects(person.key) for listing in listings)
                and self._likeness(group, person) >= self._expected_evidence + HEARD_APART * count
            ]
            if len(fitting) == 1 and all(key == fitting[0].key for _, key, _ in introductions(group, self._names)):
                self._add(group, fitting[0])
        return len(self._unnamed) < before

    def _fits(self, group: Group, person: Known) -> bool:
        if self._may_be_one(person, group.show_ids):
            return not person.has_voice or self._likeness(group, person) >= RESEMBLANCE
        return self._likeness(group, person) >= _NAMESAKE_EVIDENCE

    def mark_rivals(self) -> None:
        """One description cannot give a name to a voice while another voice on that show has it."""
        for namesakes in self.people.values():
            for person in namesakes:
                rivals = [other for other in namesakes if other is not person and not other.is_declared_namesake]
                rivals = [other for other in rivals if self._may_be_one(other, person.show_ids)]
                if rivals and len(person.episode_ids) < 2 and not person.identity:
                    introduced = {key for group in person.groups for _, key, _ in introductions(group, self._names)}
                    person.rival = None if person.key in introduced else rivals[0]

    @staticmethod
    def _may_be_one(person: Known, show_ids: frozenset[str]) -> bool:
        return not person.show_ids or bool(person.show_ids & show_ids)

    def _add(self, group: Group, person: Known) -> None:
        self._unnamed.pop(group, None)
        person.groups.append(group)
        for episode_id in group.episode_ids:
            self._heard_in[episode_id].add(person)
            names = self._open[episode_id]
            fitting = [key for key, name in names.items() if same_person(name, person.name)]
            names.pop(fitting[0] if len(fitting) == 1 else person.key, None)

    def _likeness(self, group: Group, person: Known) -> float:
        # Each further way of sounding is a further chance for a stranger to match.
        heard = [other for other in person.groups if other.profile]
        return max((self._evidence(group, other) - math.log(len(heard)) for other in heard), default=0.0)

    def _weigh(self, group: Group, unheard: Counter[tuple[str, str]]) -> Weights:
        listings = {episode_id: self._listings[episode_id] for episode_id in group.episode_ids}
        spoken = self._spoken(group)
        listed, hosted, absent = Counter[str](), Counter[str](), Counter[str]()
        for episode_id, listing in listings.items():
            listed.update(listing.listed.keys() & self._open[episode_id].keys())
            hosted.update(listing.hosts.keys() & self._open[episode_id].keys())
            absent.update(listing.absent)
        unlisted = sum(_UNLISTED if listing.listed else _NO_CAST for listing in listings.values())
        minor = all(speaker.minor for speaker in group.speakers)
        as_host = self._as_host(group)

        weights = Weights()
        for key in sorted({*listed, *hosted, *spoken}):
            weight = _LISTED * listed[key] + _UNHEARD * sum(unheard[show_id, key] for show_id in group.show_ids)
            namesakes = self.people.get(key, [])
            if not hosted[key]:
                weight += unlisted - _UNLISTED * listed[key]
                if hosted and as_host >= _SURE_MARGIN and 1 < listed[key] <= len(listings) / 2:
                    # A regular voice is as likely the show's host as a name that is listed now and then.
                    weight = min(weight, as_host)
            elif not any(self._may_be_one(person, group.show_ids) and person.has_voice for person in namesakes):
                weight += self._as_host(group, namesakes)
            weight = (min(weight, _MINOR) if minor else weight) + _ABSENT * absent[key] + spoken[key]
            evidence = max((self._likeness(group, person) for person in namesakes), default=0.0)
            if RESEMBLANCE <= evidence < self._expected_evidence and weight < _SURE_MARGIN:
                weights.faint.add(key)
            if evidence >= RESEMBLANCE:
                weight += min(evidence - _FAINTEST, _MATCHES)
            if weight > 0:
                weights.of[key] = weight
        for person in {person for episode_id in listings for person in self._heard_in[episode_id]}:
            # Perhaps a part of someone already named, whom the diarizer split, and so no rival for a guest's name.
            if (surplus := self._likeness(group, person) - self._expected_evidence) >= 0:
                weights.elsewhere = max(weights.elsewhere, min(_SURE_MARGIN + surplus, _MATCHES))
        return weights

    def _as_host(self, group: Group, hosts: Sequence[Known] = ()) -> float:
        """A forgotten host has no voice to match, so a later voice need only cover the rest of the show."""
        hosted = {key for host in hosts for key in host.episode_ids if self._show_of[key] in group.show_ids}
        rest = sum(self._show_sizes[show_id] for show_id in group.show_ids) - len(hosted - group.episode_ids)
        coverage = len(group.episode_ids) / max(rest, 1)
        return _HOST + _HOST_COVERAGE * math.log(coverage or 1) + _HOST_RETURNS * (len(group.episode_ids) > 1)

    def _spoken(self, group: Group) -> dict[str, float]:
        """The weight of what is said, and of what the user rejected."""
        weights = defaultdict(float, {key: _INTRODUCED for _, key, _ in introductions(group, self._names)})
        calls = Counter[str]()
        for speaker in group.speakers:
            for cues in speaker.cues:
                for name, count in cues.addressed.items():
                    calls[self._names.key(name)] += count
            for key in self._doubted(speaker):
                weights[key] += _DOUBTED / len(group.speakers)
            for name in speaker.ruling.rejected:
                weights[self._names.key(name)] += _REJECTED
        for key, count in calls.items():
            weights[key] += _ADDRESSED * math.copysign(math.log2(1 + abs(count)), count)
        return weights

    def _doubted(self, speaker: Speaker) -> set[str]:
        """A description may list someone who does not speak, and leave out someone who does."""
        keys = {self._names.key(name) for cues in speaker.cues for name in cues.speaks_of}
        if speaker.episode and speaker.other_name:
            listing = self._listings[speaker.episode.episode_id]
            keys.update(listing.listed, listing.hosts)
        return keys
