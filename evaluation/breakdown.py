"""Episodes' scores added up by person, and from there by group."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from .audit import FEW_SPEAKERS, Category, Confusion, GroupFigures
from .groups import Grouping
from .labels import NOBODY, Person
from .measures import BY_GROUP_ONLY, MEASURES, Estimate, Tally, estimate, total
from .scoring import Score

UNGROUPED = "not in the table"

K = TypeVar("K")


@dataclass(frozen=True)
class People:
    tallies: dict[Person, Tally]
    confusions: dict[tuple[Person, Person], float]

    @classmethod
    def of(cls, scores: Mapping[str, Score]) -> "People":
        """`scores` is by episode id."""
        tallies: dict[Person, list[Tally]] = defaultdict(list)
        confusions: dict[tuple[Person, Person], float] = defaultdict(float)
        for episode_id, score in scores.items():
            for label, tally in score.speakers.items():
                tallies[Person.of(label, episode_id)].append(tally)
            for (spoke, heard_as), seconds in score.confusions.items():
                confusions[Person.of(spoke, episode_id), Person.of(heard_as, episode_id)] += seconds
        return cls({person: total(tallies[person]) for person in sorted(tallies)}, dict(confusions))

    def grouped(self, grouping: Grouping) -> dict[str, list[Tally]]:
        """Each group's speakers, with their confusion split by whether it stays within the group."""
        tallies = {person: tally.copy() for person, tally in self.tallies.items()}
        for (spoke, heard_as), seconds in self.confusions.items():
            tallies[spoke]["within" if grouping.get(spoke) == grouping.get(heard_as) else "across"] += seconds
        groups = defaultdict(list)
        for person, tally in tallies.items():
            if person.label != NOBODY:
                groups[grouping.get(person, UNGROUPED)].append(tally)
        return groups

    def confusion(self, name: Callable[[Person], str]) -> list[Confusion]:
        """Between people or groups, as `name` calls them. The longest comes first."""
        speech_s = _sums((name(person), tally.get("voiced", 0)) for person, tally in self.tallies.items())
        pairs = _sums(((name(spoke), name(heard_as)), each) for (spoke, heard_as), each in self.confusions.items())
        found = [
            Confusion(spoke, heard_as, round(seconds, 2), round(100 * seconds / speech_s[spoke], 2))
            for (spoke, heard_as), seconds in pairs.items()
        ]
        return sorted((each for each in found if each.seconds), key=lambda x: (-x.seconds, x.spoke, x.heard_as))


def category(name: str, grouping: Grouping, before: People, after: People) -> Category:
    earlier, later = before.grouped(grouping), after.grouped(grouping)
    order = sorted(later, key=lambda group: (group == UNGROUPED, group.casefold()))
    groups = [_group(group, earlier[group], later[group], MEASURES) for group in order]
    return Category(name, groups, after.confusion(lambda person: grouping.get(person, UNGROUPED)))


def everyone(before: People, after: People) -> GroupFigures:
    measures = [name for name in MEASURES if name not in BY_GROUP_ONLY]
    figures = _group("everyone", list(before.tallies.values()), list(after.tallies.values()), measures)
    count = sum(person.label != NOBODY for person in after.tallies)
    return replace(figures, speakers=count, few_speakers=count < FEW_SPEAKERS)


def estimates(speakers: list[Tally], measures: Iterable[str]) -> dict[str, Estimate | None]:
    return {name: estimate(speakers, MEASURES[name]) for name in measures}


def speech_s(tally: Tally) -> float:
    return round(max(tally.get("voiced", 0), tally.get("checkable", 0)), 2)


def _group(name: str, before: list[Tally], after: list[Tally], measures: Iterable[str]) -> GroupFigures:
    seconds = round(sum(map(speech_s, after)), 2)
    count = len(after)
    return GroupFigures(
        name, count, count < FEW_SPEAKERS, seconds, estimates(before, measures), estimates(after, measures)
    )


def _sums(amounts: Iterable[tuple[K, float]]) -> dict[K, float]:
    sums: dict[K, float] = defaultdict(float)
    for key, amount in amounts:
        sums[key] += amount
    return sums
