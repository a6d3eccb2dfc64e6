"""The user's table from speakers to categories, such as gender, age and accent."""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..core.errors import PodfactsError
from .labels import Person, label_for, plain, some_of
from .text import read_lines

Grouping = dict[Person, str]

_BLANK = {"", "-", "?", "n/a", "#n/a", "<na>", "nan", "null"}
_AGE = re.compile(r"(age|alter)\b")
_EXAMPLE = 'Save it as CSV with a header such as "speaker,gender,age" and a row for each speaker.'

_Row = tuple[int, list[str]]  # With the number of its line.


@dataclass(frozen=True)
class _Table:
    rows: list[_Row]
    speaker_column: int
    speakers: dict[int, str]  # The label in the references, by the number of the line that means it.


def read_groups(path: Path, people: Mapping[Person, str]) -> dict[str, Grouping]:
    """By category, for those of `people` who have a value in it.

    `people` has what the audit calls each. A row for "Speaker 1 (Episode 2)" outranks one for every "Speaker 1".
    """
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers", ".json"):
        raise PodfactsError(f"{path} is not a CSV file. {_EXAMPLE}")
    labels = sorted({plain(label): label for who, called in people.items() for label in (who.label, called)}.values())
    table = _table(path, labels)
    groupings = {}
    for column, category in _categories(table).items():
        groups = _groups(path, table, column, category)
        if groups:
            found = {person: groups.get(plain(called)) or groups.get(person.key) for person, called in people.items()}
            groupings[category] = {person: group for person, group in found.items() if group}
    if not groupings:
        raise PodfactsError(f"{path} gives none of the speakers a group. {_EXAMPLE}")
    return groupings


def _table(path: Path, labels: Sequence[str]) -> _Table:
    """The separator and the column of speakers are those that find the most speakers."""
    lines, find = read_lines(path), cache(lambda cell: label_for(cell, labels))
    tables = []
    for separator in ",;\t|":
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
        except csv.Error as error:
            raise PodfactsError(f"{path}, line {reader.line_num}: {error}.") from None
        rows = [(number, cells) for number, cells in rows if len(cells) > 1 and any(cells)]
        for column in range(max((len(cells) for _, cells in rows), default=0)):
            names = {number: _cell(cells, column) for number, cells in rows}
            # Where the table has Chris Lee himself, its Christina Lee is someone else.
            spelled = set(map(plain, names.values()))
            found = {
                number: label
                for number, name in names.items()
                if (label := find(name)) and (plain(label) == plain(name) or plain(label) not in spelled)
            }
            tables.append(_Table(rows, column, found))
    best = max(tables, key=lambda table: len(set(table.speakers.values())), default=None)
    if not best or not best.speakers:
        raise PodfactsError(f"{path} lists no speaker of the references ({some_of(labels)}). {_EXAMPLE}")
    return best


def _categories(table: _Table) -> dict[int, str]:
    """The header is the first of the fullest rows above the first speaker. A title fills fewer cells."""
    first = min(table.speakers)
    above = [cells for number, cells in table.rows if number < first and sum(map(bool, cells)) > 1]
    header = max(above, key=lambda cells: sum(map(bool, cells)), default=[])
    width = max(len(cells) for number, cells in table.rows if number in table.speakers)
    categories: dict[int, str] = {}
    for column in range(width):
        name = _cell(header, column) or ("" if header else "group")
        if name and column != table.speaker_column:
            categories[column] = f"{name} ({column + 1})" if name in categories.values() else name
    return categories


def _groups(path: Path, table: _Table, column: int, category: str) -> dict[str, str]:
    """By the key of a speaker's label. "Female" and "female" are one group."""
    spellings: dict[str, str] = {}
    groups: dict[str, str] = {}
    for number, cells in table.rows:
        value, label = _cell(cells, column), table.speakers.get(number)
        if not label or value.casefold() in _BLANK:
            continue
        if _AGE.match(plain(category)) and (years := re.fullmatch(r"(\d{1,3})([.,]\d+)?", value)):
            decade = int(years[1]) // 10 * 10
            value = f"{decade}–{decade + 9}"
        value = spellings.setdefault(value.casefold().rstrip("."), value)
        if (earlier := groups.setdefault(plain(label), value)) != value:
            raise PodfactsError(f"{path}, line {number}: {label} has the {category} {value} here and {earlier} above.")
    return groups


def _cell(cells: Sequence[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""
