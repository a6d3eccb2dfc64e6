"""What each name means as far as its own episode tells: "Alice" is the guest, "AWS" is Amazon Web Services."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from ...core.names import name_key
from ...core.records.facts import EntityKind
from .spelling import consonants, is_full, is_misheard, is_part, key, sound, surname_sound

T = TypeVar("T", bound=str)

_SAME_PLACE = {
    **dict.fromkeys(("us", "usa", "unitedstatesofamerica"), "unitedstates"),
    "uk": "unitedkingdom",
    "nyc": "newyorkcity",
}


class Sense(NamedTuple):
    name: str  # As spoken.
    full_name: str
    kind: EntityKind
    in_cast: bool
    episode_id: str  # Empty where it stands for several episodes.
    mentions: int

    @property
    def is_lone(self) -> bool:
        """A first name or surname alone, which means nobody outside its episode."""
        return self.kind == "person" and not is_full(self.full_name)

    @property
    def may_speak(self) -> bool:
        return self.kind == "person" and (self.in_cast or not self.is_lone)

    @property
    def key(self) -> str:
        spelling = key(self.full_name)
        return _SAME_PLACE.get(spelling, spelling) if self.kind == "place" else spelling

    @property
    def block(self) -> str:
        """Senses of different blocks have no bearing on each other, so each block can be resolved alone."""
        return person_block(self.full_name) if self.may_speak else consonants(sound(self.key))


def person_block(name: str) -> str:
    return consonants(surname_sound(name))


def episode_senses(episode_id: str, mentions: Iterable[tuple[str, EntityKind]], cast: Iterable[str]) -> list[Sense]:
    """One for each name among `mentions`. `cast` has the full names of those whom the episode is known to involve."""
    kinds: dict[str, list[tuple[EntityKind, int]]] = defaultdict(list)
    for (name, kind), count in sorted(Counter(mentions).items()):
        kinds[name].append((kind, count))
    spoken = [
        Sense(name, name, commonest(counts), False, episode_id, sum(count for _, count in counts))
        for name, counts in kinds.items()
    ]
    return _with_full_names(spoken, {name_key(name): name for name in sorted(cast)})


def commonest(counts: Iterable[tuple[T, int]]) -> T:
    totals: dict[T, int] = defaultdict(int)
    for value, count in counts:
        totals[value] += count
    return max(totals, key=lambda value: (totals[value], len(value), value))


def _with_full_names(spoken: Sequence[Sense], members: Mapping[str, str]) -> list[Sense]:
    long_forms: dict[tuple[str, bool], set[str]] = defaultdict(set)
    for sense in spoken:
        if sense.kind != "person" and len(initials := re.findall(r"\b[A-ZÄÖÜ]", sense.name)) > 2:
            long_forms["".join(initials), sense.kind == "place"].add(sense.name)

    in_cast = {sense.name: _cast_members(sense, members) for sense in spoken if is_full(sense.name)}
    others = {sound(each.name): each.name for each in spoken if each.kind == "person" and in_cast.get(each.name) == []}
    senses = []
    for sense in spoken:
        name, kind = sense.name, sense.kind
        if matches := in_cast.get(name, []):
            kind = "person"
        elif kind != "person":
            matches = list(long_forms.get((name, kind == "place"), ()))
        elif not is_full(name):
            matches = [full for full in (*members.values(), *others.values()) if is_part(name, full)]
        full_name = matches[0] if len(matches) == 1 else name
        is_member = len(matches) == 1 and full_name in members.values()
        senses.append(sense._replace(full_name=full_name, kind=kind, in_cast=is_member))
    return senses


def _cast_members(sense: Sense, members: Mapping[str, str]) -> list[str]:
    """Those whom a full name may mean. One that was not even taken for a person has to be spelt right."""
    if exact := members.get(name_key(sense.name)):
        return [exact]
    return [member for member in members.values() if sense.kind == "person" and is_misheard(sense.name, member)]
