"""From speakers and casts to people, and to a name or a suggestion for each voice with how it was reached."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from ...core.files import digest
from ...core.records.base import Record
from ...core.records.feed import Cast, Episode
from ...core.records.turns import Naming
from .background import load_background
from .cohort import Cohort
from .decisions import Decisions, Identity
from .deduction import Known, deduce, introductions
from .labels import bears_name, with_labelled
from .linking import link
from .listings import Listing, Names
from .profiles import Profile
from .speakers import Speaker
from .suggestions import suggest

_RECURRING_EPISODES = 3
# Grades rather than scores, so that an episode's namings do not change whenever the archive grows.
_BY_USER, _CORROBORATED, _SINGLE_SOURCE, _BY_FEED, _SUGGESTED = 1.0, 0.99, 0.95, 0.9, 0.5


class Person(Record, frozen=True):
    person_id: str
    name: str
    known_by: Literal["enrolment", "correction", "transcript", "introduction", "feed"]
    episode_ids: tuple[str, ...]
    show_ids: tuple[str, ...]
    profiles: tuple[Profile, ...]


def name_speakers(
    speakers: Sequence[Speaker],
    episodes: Sequence[Episode],
    casts: Mapping[str, Cast],
    decisions: Decisions,
    stranger_rate: float,
) -> tuple[list[Person], dict[str, list[Naming]]]:
    """The people, and the namings by episode id."""
    ruled = [speaker.ruling.person.name for speaker in speakers if speaker.ruling.person]
    ruled += [decision.person.name for decision in decisions.forgotten.values()]
    listed = [member.name for cast in casts.values() for member in cast.members]
    names = Names([*ruled, *listed, *(speaker.label for speaker in speakers if speaker.label)], decisions.aliases)
    listings = {episode_id: names.listing(cast) for episode_id, cast in casts.items()}
    cohort = Cohort((speaker.profile for speaker in speakers if speaker.profile), load_background())
    centred = [replace(speaker, profile=speaker.profile and cohort.centred(speaker.profile)) for speaker in speakers]
    groups = link([speaker for speaker in centred if speaker.profile or speaker.ruling.person], stranger_rate)
    # An episode without audio has no voice to match, and is no sign that those whom it lists did not speak.
    audible = {episode_id: listings[episode_id] for group in groups for episode_id in sorted(group.episode_ids)}
    heard = [episode for episode in episodes if episode.episode_id in audible]
    known, claims = deduce(groups, heard, audible, names, stranger_rate)
    named = {group for person in known for group in person.groups}
    known = with_labelled(known, centred, names)
    identities = _identities(known)
    forgotten = {names.key(decision.person.name): decision.shows for decision in decisions.forgotten.values()}

    def is_allowed(speaker: Speaker, name: str) -> bool:
        key = names.key(name)
        if key in map(names.key, speaker.ruling.rejected):
            return False
        if speaker.ruling.person or key not in forgotten:
            return True
        shows = forgotten[key]
        return shows is not None and speaker.episode is not None and speaker.episode.show_id not in shows

    people, found = [], []
    sure = [
        person
        for person in known
        if not person.rival and any(is_allowed(speaker, person.name) for speaker in _speakers(person))
    ]
    for person in sure:
        people.append(_person(person, identities[person], names))
        found += _namings(person, people[-1], listings, names)
    unnamed = [group for group in groups if group not in named]
    suggested = suggest(unnamed, claims, {person: identities[person] for person in sure}, names, stranger_rate)
    for person in known:
        if person.rival:
            suggested.update(dict.fromkeys(person.groups, (identities[person], "feed")))
    for group, (identity, method) in suggested.items():
        found += [
            (speaker, Naming(voice, identity.person_id, identity.name, method, _SUGGESTED, True, method != "feed"))
            for speaker in group.speakers
            if not speaker.label
            for voice in speaker.voices
        ]
    namings = defaultdict(list)
    for speaker, naming in sorted(found, key=lambda pair: pair[1].voice):
        if speaker.episode and is_allowed(speaker, naming.name):
            namings[speaker.episode.episode_id].append(naming)
    return sorted(people, key=lambda person: person.person_id), namings


def _speakers(person: Known) -> list[Speaker]:
    return [speaker for group in person.groups for speaker in group.speakers]


def _identities(known: Sequence[Known]) -> dict[Known, Identity]:
    """An id is made of the name. Of namesakes, those heard later get a suffix from their first episode."""
    identities = {person: person.identity for person in known if person.identity}
    taken = {identity.person_id for identity in identities.values()}
    firsts = {
        person: min(episode_order(speaker.episode) for speaker in _speakers(person) if speaker.episode)
        for person in known
        if not person.identity
    }
    for person in sorted(firsts, key=lambda person: (person.rival is not None, firsts[person])):
        person_id = Identity.named(person.name).person_id
        if person.rival:
            identities[person] = identities.get(person.rival, Identity(person_id, person.name))
            continue
        if person_id in taken:
            person_id += f"-{digest(firsts[person][1])[:4]}"
        taken.add(person_id)
        identities[person] = Identity(person_id, person.name)
    return identities


def episode_order(episode: Episode) -> tuple[float, str]:
    """Oldest first, so that a new episode seldom changes what came before it."""
    return episode.published_at.timestamp() if episode.published_at else math.inf, episode.episode_id


def _person(person: Known, identity: Identity, names: Names) -> Person:
    speakers = _speakers(person)
    if any(speaker.enrolled for speaker in speakers):
        known_by = "enrolment"
    elif person.identity:
        known_by = "correction"
    elif any(speaker.label for speaker in speakers):
        known_by = "transcript"
    else:
        known_by = "introduction" if _introduced_in(person, names) else "feed"
    episode_ids = tuple(sorted({speaker.episode.episode_id for speaker in speakers if speaker.episode}))
    profiles = tuple(group.profile for group in person.groups if group.profile)
    return Person(identity.person_id, identity.name, known_by, episode_ids, tuple(sorted(person.show_ids)), profiles)


def _introduced_in(person: Known, names: Names) -> set[str]:
    spoken = (found for group in person.groups for found in introductions(group, names))
    return {episode_id for episode_id, key, _ in spoken if key == person.key}


def _namings(
    known: Known, person: Person, listings: Mapping[str, Listing], names: Names
) -> Iterator[tuple[Speaker, Naming]]:
    introduced, heard = _introduced_in(known, names), known.episode_ids
    vouching = {key for key in heard if listings[key].expects(known.key)}
    episodes = {speaker.episode.episode_id: speaker.episode for speaker in _speakers(known) if speaker.episode}
    appearances = Counter(episode.show_id for episode in episodes.values())
    # A scrap that the user named says nothing about a voice that it does not match.
    taught = any(speaker.ruling.person and not speaker.aside for speaker in _speakers(known))
    matched = {speaker for group in known.groups if group.person for speaker in group.speakers}
    for speaker in _speakers(known):
        if not speaker.episode:
            continue
        episode_id = speaker.episode.episode_id
        if speaker.ruling.person or known.key in listings[episode_id].merged:
            method, confidence = "correction", _BY_USER
        elif bears_name(speaker, known.name, names):
            method, confidence = "transcript", _CORROBORATED
        elif episode_id in introduced:
            method, confidence = "introduction", _CORROBORATED
        elif taught or speaker in matched or introduced or len(vouching) > (episode_id in vouching):
            method = "enrolment" if person.known_by == "enrolment" else "voice"
            confidence = _CORROBORATED if episode_id in vouching else _SINGLE_SOURCE
        else:
            method, confidence = "feed", _BY_FEED
        recurring = appearances[speaker.episode.show_id] >= _RECURRING_EPISODES
        for voice in speaker.voices:
            yield (
                speaker,
                Naming(voice, person.person_id, person.name, method, confidence, False, method != "feed", recurring),
            )
