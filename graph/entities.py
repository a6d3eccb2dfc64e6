"""Which names across the archive mean the same entity. In doubt they stay apart."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from ..core.files import digest
from ..core.names import name_key, same_person
from ..core.records.base import Record
from ..core.records.facts import EntityKind

T = TypeVar("T", bound=str)

_DOMINANCE = 3  # How many times commoner a spelling or a kind must be for the rarer one to count as a mistake.
_REMEMBERED_NAMES = 1 << 17
_SHORTEST_MISHEARD_NAME = 7
_SHORTEST_MISHEARD_SURNAME = 5
_LEGAL_FORM = re.compile(r"^the |,? (?:inc|corp|corporation|ltd|llc|plc|gmbh|ag|e\.? ?v)\.?$")
_SPELLINGS = [
    ("ph", "f"),
    ("ck|c(?![eihy])|q", "k"),
    ("c(?!h)|z", "s"),
    ("y", "i"),
    ("dt", "t"),
    (r"([^\d+])\1", r"\1"),
]
_SAME_PLACE = {
    **dict.fromkeys(("us", "usa", "unitedstatesofamerica"), "unitedstates"),
    "uk": "unitedkingdom",
    "nyc": "newyorkcity",
}


class EpisodeMention(Record, frozen=True):
    episode_id: str
    name: str
    kind: EntityKind
    count: int = 1


class Entity(Record, frozen=True):
    entity_id: str
    name: str
    kind: EntityKind
    aliases: tuple[str, ...] = ()


class Resolution(Record, frozen=True):
    entities: list[Entity]  # By id, with every person of the roster.
    entity_of: dict[tuple[str, str], str]  # By episode id and name as spoken.


class _Identity(NamedTuple):
    family: str  # "roster", "person", "place" or "thing". Names of different families are namesakes.
    key: str
    episode_id: str = ""  # Set for a lone first name or surname, which means nobody outside its episode.

    @property
    def entity_id(self) -> str:
        return self.key if self.family == "roster" else f"{self.family}-{digest(self.key, self.episode_id)[:12]}"


def resolve_entities(
    mentions: Iterable[EpisodeMention], people: Mapping[str, str], casts: Mapping[str, Sequence[str]]
) -> Resolution:
    """`people` has the roster's names by person id, and `casts` the full names known in each episode."""
    roster = _Roster(people)
    episodes: dict[str, list[EpisodeMention]] = defaultdict(list)
    for mention in _one_per_name(mentions):
        episodes[mention.episode_id].append(mention)
    meanings = {
        mention: meaning
        for episode_id, spoken in episodes.items()
        for mention, meaning in _meanings(spoken, casts.get(episode_id, ())).items()
    }
    identities = _without_mistakes({mention: _identity(meaning, roster) for mention, meaning in meanings.items()})

    groups: dict[_Identity, list[EpisodeMention]] = {_Identity("roster", person_id): [] for person_id in people}
    for mention, identity in identities.items():
        groups.setdefault(identity, []).append(mention)
    entities = []
    for identity, group in groups.items():
        if identity.family == "roster":
            name, kind = people[identity.key], "person"
        else:
            name = _commonest((meanings[mention].name, mention.count) for mention in group)
            kind = _commonest((meanings[mention].kind, mention.count) for mention in group)
        aliases = tuple(sorted({mention.name for mention in group} - {name}))
        entities.append(Entity(identity.entity_id, name, kind, aliases))
    return Resolution(
        sorted(entities, key=lambda entity: entity.entity_id),
        {(mention.episode_id, mention.name): identity.entity_id for mention, identity in identities.items()},
    )


class _Roster:
    def __init__(self, people: Mapping[str, str]) -> None:
        self._by_surname: dict[str, dict[str, str]] = defaultdict(dict)
        for person_id, name in people.items():
            self._by_surname[_surname_sound(name)][person_id] = name

    def person_id(self, name: str) -> str | None:
        people = self._by_surname.get(_surname_sound(name), {})
        exact = [person_id for person_id, known in people.items() if name_key(known) == name_key(name)]
        close = [
            person_id
            for person_id, known in people.items()
            if _is_full(name) and _is_full(known) and (same_person(name, known) or _sound(name) == _sound(known))
        ]
        found = exact or close
        return found[0] if len(found) == 1 else None


class _Meaning(NamedTuple):
    """A mention's full name, as far as its own episode tells."""

    name: str
    kind: EntityKind
    episode_id: str
    in_cast: bool = False


def _one_per_name(mentions: Iterable[EpisodeMention]) -> list[EpisodeMention]:
    kinds: dict[tuple[str, str], list[tuple[EntityKind, int]]] = defaultdict(list)
    for mention in mentions:
        kinds[mention.episode_id, mention.name].append((mention.kind, mention.count))
    return [
        EpisodeMention(episode_id, name, _commonest(counts), sum(count for _, count in counts))
        for (episode_id, name), counts in sorted(kinds.items())
    ]


def _meanings(mentions: Sequence[EpisodeMention], cast: Sequence[str]) -> dict[EpisodeMention, _Meaning]:
    members = {name_key(name): name for name in sorted(cast)}
    long_forms: dict[tuple[str, bool], set[str]] = defaultdict(set)
    for mention in mentions:
        if mention.kind != "person" and len(initials := re.findall(r"\b[A-ZÄÖÜ]", mention.name)) > 2:
            long_forms["".join(initials), mention.kind == "place"].add(mention.name)

    in_cast = {mention.name: _cast_members(mention, members) for mention in mentions if _is_full(mention.name)}
    others = {
        _sound(mention.name): mention.name
        for mention in mentions
        if mention.kind == "person" and in_cast.get(mention.name) == []
    }
    meanings = {}
    for mention in mentions:
        name, kind = mention.name, mention.kind
        if matches := in_cast.get(name, []):
            kind = "person"
        elif kind != "person":
            matches = list(long_forms.get((name, kind == "place"), ()))
        elif _is_full(name):
            matches = []
        else:
            matches = [full for full in (*members.values(), *others.values()) if _is_part(name, full)]
        name = matches[0] if len(matches) == 1 else name
        meanings[mention] = _Meaning(name, kind, mention.episode_id, len(matches) == 1 and name in members.values())
    return meanings


def _cast_members(mention: EpisodeMention, members: Mapping[str, str]) -> list[str]:
    """Those whom a full name may mean. One that was not even taken for a person has to be spelt right."""
    if exact := members.get(name_key(mention.name)):
        return [exact]
    return [member for member in members.values() if mention.kind == "person" and _is_misheard(mention.name, member)]


def _identity(meaning: _Meaning, roster: _Roster) -> _Identity:
    if meaning.kind == "place":
        return _Identity("place", _SAME_PLACE.get(_key(meaning.name), _key(meaning.name)))
    if meaning.kind != "person":
        return _Identity("thing", _key(meaning.name))
    if (meaning.in_cast or _is_full(meaning.name)) and (person_id := roster.person_id(meaning.name)):
        return _Identity("roster", person_id)
    if _is_full(meaning.name):
        return _Identity("person", _sound(meaning.name))
    return _Identity("person", _key(meaning.name), meaning.episode_id)


def _without_mistakes(identities: Mapping[EpisodeMention, _Identity]) -> dict[EpisodeMention, _Identity]:
    """A rare spelling of a common thing joins it, and so does a product that was now and then taken for a person."""
    things, lone_names = Counter[str](), Counter[str]()
    for mention, identity in identities.items():
        if identity.family == "thing":
            things[identity.key] += mention.count
        elif identity.episode_id:
            lone_names[identity.key] += mention.count
    # Ascending, so that the commonest spelling of each sound is the one that stays.
    usual = {_rough_sound(key): key for key in sorted(things, key=lambda key: (things[key], key))}

    def corrected(identity: _Identity) -> _Identity:
        key = identity.key
        if identity.episode_id and things[key] >= _DOMINANCE * lone_names[key]:
            return corrected(_Identity("thing", key))
        if identity.family == "thing" and len(key) >= _SHORTEST_MISHEARD_NAME:
            common = usual[_rough_sound(key)]
            return _Identity("thing", common if things[common] >= _DOMINANCE * things[key] else key)
        return identity

    return {mention: corrected(identity) for mention, identity in identities.items()}


def _commonest(counts: Iterable[tuple[T, int]]) -> T:
    totals = Counter[T]()
    for value, count in counts:
        totals[value] += count
    return max(totals, key=lambda value: (totals[value], len(value), value))


@lru_cache(maxsize=_REMEMBERED_NAMES)
def _is_full(name: str) -> bool:
    return " " in name_key(name)


def _is_part(name: str, full_name: str) -> bool:
    parts = name_key(full_name).split() or [""]
    return same_person(name, full_name) or _sound(name) in {_sound(parts[0]), _sound(parts[-1])}


def _is_misheard(name: str, known: str) -> bool:
    """Only a long surname may differ in its vowels: Tim is not Tom, nor Hall Hill."""
    if not _is_full(known):
        return False
    if same_person(name, known) or _sound(name) == _sound(known):
        return True
    (first, *_, surname), (known_first, *_, known_surname) = name_key(name).split(), name_key(known).split()
    return (
        (same_person(first, known) or _sound(first) == _sound(known_first))
        and len(known_surname) >= _SHORTEST_MISHEARD_SURNAME
        and _rough_sound(surname) == _rough_sound(known_surname)
    )


@lru_cache(maxsize=_REMEMBERED_NAMES)
def _key(name: str) -> str:
    """Without case, accents, spaces, punctuation and legal form, but C, C++ and C# stay three names."""
    letters = unicodedata.normalize("NFKD", _LEGAL_FORM.sub("", name.casefold()))
    return re.sub(r"[\u0300-\u036f\s.,'’/_-]", "", letters) or name


@lru_cache(maxsize=_REMEMBERED_NAMES)
def _sound(name: str) -> str:
    """The same for spellings that are spoken alike, such as Bennett and Bennet."""
    sound = name_key(name).replace(" ", "")
    for spelling, replacement in _SPELLINGS:
        sound = re.sub(spelling, replacement, sound)
    return sound or name


@lru_cache(maxsize=_REMEMBERED_NAMES)
def _rough_sound(key: str) -> str:
    """Also blind to the vowels after the first syllable, which are what speech recognition gets wrong."""
    if not key.isalpha():
        return key
    first_syllable, *rest = re.split(r"(?<=[aeiou])(?=[^aeiou])", _sound(key), maxsplit=1)
    return first_syllable + re.sub(r"[aeiou]+(?=.)", "*", "".join(rest))


def _surname_sound(name: str) -> str:
    return _sound(re.sub(r"(?<=[aou])e(?=.)", "", name_key(name).rpartition(" ")[2]))
