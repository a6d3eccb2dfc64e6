"""Which senses across the archive are one entity. In doubt they stay apart, and the user has the last word."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ...core.files import digest
from ...core.names import name_key, same_person
from ...core.records.base import Record
from ...core.records.facts import EntityKind
from .decisions import Decision, Merged, Renamed, Split, decided_ids
from .senses import Sense, commonest
from .spelling import is_full, rough_sound, singular, sound, surname_sound

_DOMINANCE = 3  # How many times commoner a spelling or a kind must be for the rarer one to count as a mistake.
_SHORTEST_MISHEARD_NAME = 7


class Entity(Record, frozen=True):
    entity_id: str
    name: str
    kind: EntityKind
    aliases: tuple[str, ...] = ()


class Link(NamedTuple):
    sense: Sense
    entity_id: str
    decided: bool  # One of the user's decisions bears on it.


class _Identity(NamedTuple):
    family: str  # "person", "place", "thing" or "topic". Names of different families are namesakes.
    key: str
    episode_id: str = ""

    @property
    def entity_id(self) -> str:
        return f"{self.family}-{digest(self.key, self.episode_id)[:12]}"


def link_senses(senses: Sequence[Sense], people: Mapping[str, str], decisions: Sequence[Decision]) -> list[Link]:
    """`senses` holds whole blocks, and `people` the roster's names by person id."""
    roster, decided = _Roster(people), decided_ids(decisions)
    identities = list(map(_identity, senses))
    usage = _Usage(senses, identities)
    own_ids = {identity: identity.entity_id for identity in set(identities)}
    # An entity that the user has decided on keeps its id, unless its person begins to speak.
    usual_ids = {each: own if own in decided else usage.corrected(each).entity_id for each, own in own_ids.items()}
    found, speakers = [], {}
    for sense, identity in zip(senses, identities, strict=True):
        if person_id := sense.may_speak and roster.person_id(sense.full_name):
            speakers[own_ids[identity]] = person_id
        found.append(person_id or (own_ids if sense.may_speak else usual_ids)[identity])
    speakers = {old: new for old, new in speakers.items() if old in decided}
    decided |= set(speakers.values())
    return [
        Link(sense, _after(decisions, sense, entity_id, speakers), True)
        if entity_id in decided
        else Link(sense, entity_id, False)
        for sense, entity_id in zip(senses, found, strict=True)
    ]


def entities_of(links: Iterable[Link], people: Mapping[str, str], decisions: Sequence[Decision]) -> list[Entity]:
    """By id: those of `links`, and each of `people`."""
    groups: dict[str, list[Sense]] = {person_id: [] for person_id in people}
    for link in links:
        groups.setdefault(link.entity_id, []).append(link.sense)
    given = {each.entity_id: each for each in decisions if isinstance(each, Renamed)}
    kept = {each.into: each for each in decisions if isinstance(each, Merged)}
    split_off = {each.into for each in decisions if isinstance(each, Split)}
    entities = []
    for entity_id, senses in sorted(groups.items()):
        if entity_id in people:
            name, kind = people[entity_id], "person"
        elif merge := kept.get(entity_id):
            name, kind = merge.name, merge.kind
        else:
            # What was split off does not mean what it was taken to be short for.
            name = commonest(
                (each.name if entity_id in split_off else each.full_name, each.mentions) for each in senses
            )
            kind = commonest((sense.kind, sense.mentions) for sense in senses)
        if entity_id in given and entity_id not in people:
            name, kind = given[entity_id].name, given[entity_id].kind
        entities.append(Entity(entity_id, name, kind, tuple(sorted({sense.name for sense in senses} - {name}))))
    return entities


def _after(decisions: Sequence[Decision], sense: Sense, entity_id: str, speakers: Mapping[str, str]) -> str:
    for decision in decisions:
        if isinstance(decision, Merged) and decision.entity_id == entity_id:
            entity_id = speakers.get(decision.into, decision.into)
        elif isinstance(decision, Split) and speakers.get(decision.entity_id, decision.entity_id) == entity_id:
            entity_id = decision.into if decision.takes(sense.name, sense.episode_id) else entity_id
    return entity_id


def _identity(sense: Sense) -> _Identity:
    if sense.is_lone:
        return _Identity("person", sense.key, sense.episode_id)
    if sense.kind == "person":
        return _Identity("person", sound(sense.full_name))
    if sense.kind == "topic" and sense.full_name.islower():
        return _Identity("topic", singular(sense.key))
    return _Identity("place" if sense.kind == "place" else "thing", sense.key)


class _Roster:
    def __init__(self, people: Mapping[str, str]) -> None:
        self._by_surname: dict[str, dict[str, str]] = defaultdict(dict)
        for person_id, name in people.items():
            self._by_surname[surname_sound(name)][person_id] = name

    def person_id(self, name: str) -> str | None:
        people = self._by_surname.get(surname_sound(name), {})
        exact = [person_id for person_id, known in people.items() if name_key(known) == name_key(name)]
        found = exact or [
            person_id
            for person_id, known in people.items()
            if is_full(name) and is_full(known) and (same_person(name, known) or sound(name) == sound(known))
        ]
        return found[0] if len(found) == 1 else None


class _Usage:
    """How often each spelling occurs, and as what."""

    def __init__(self, senses: Sequence[Sense], identities: Sequence[_Identity]) -> None:
        self._things, self._lone_names = Counter[str](), Counter[str]()
        self._topics, self._proper_names = set[str](), set[str]()
        for sense, identity in zip(senses, identities, strict=True):
            if identity.family == "thing":
                self._things[identity.key] += sense.mentions
                if sense.kind != "topic":
                    self._proper_names.add(identity.key)
            elif identity.family == "topic":
                self._topics.add(identity.key)
            elif sense.is_lone and not sense.in_cast:
                self._lone_names[identity.key] += sense.mentions
        # Ascending, so that the commonest spelling of each sound is the one that stays.
        self._usual = {rough_sound(key): key for key in sorted(self._things, key=lambda key: (self._things[key], key))}

    def corrected(self, identity: _Identity) -> _Identity:
        """A rare spelling of a common thing joins it, and so does a product that is now and then taken for a person."""
        key, things = identity.key, self._things
        if identity.episode_id and things[key] and things[key] >= _DOMINANCE * self._lone_names[key]:
            return self.corrected(_Identity("thing", key))
        if identity.family != "thing":
            return identity
        if len(key) >= _SHORTEST_MISHEARD_NAME:
            usual = self._usual[rough_sound(key)]
            if things[usual] >= _DOMINANCE * things[key] and {key, usual} & self._proper_names:
                key = usual
        return _Identity("thing", key) if key in self._proper_names else self._topic(key)

    def _topic(self, key: str) -> _Identity:
        """For a topic with a capital letter, which may be German or only open a sentence."""
        one = singular(key)
        if one in self._topics:
            return _Identity("topic", one)
        return _Identity("thing", one if self._things[one] and one not in self._proper_names else key)
