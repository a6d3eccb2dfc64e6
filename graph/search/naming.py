"""From the names that people give to ids. Where one id is needed, a name that fits several is refused."""

import re

from ...core.errors import PodfactsError
from ..warehouse.published import Published, Row
from .spelling import pattern

_PEOPLE = "SELECT person_id AS id, name, [name] AS names FROM people"
_SHOWS = "SELECT show_id AS id, title AS name, [title] AS names FROM shows"
_ENTITIES = "SELECT entity_id AS id, name || ', ' || kind AS name, [entities.name] || aliases AS names FROM entities"


def person_id(published: Published, name: str) -> str:
    return _only(published, "speaker", _PEOPLE, name)


def show_id(published: Published, name: str) -> str:
    return _only(published, "show", _SHOWS, name)


def entity_id(published: Published, name: str) -> str:
    return _only(published, "person or topic", _ENTITIES, name)


def entities_called(published: Published, name: str) -> list[str]:
    return list(_fitting(published, _ENTITIES, name)[0])


def people_like(published: Published, part: str) -> list[str]:
    return [row["id"] for row in _like(published, _PEOPLE, part)]


def shows_like(published: Published, part: str) -> list[str]:
    return [row["id"] for row in _like(published, _SHOWS, part)]


def _only(published: Published, what: str, source: str, name: str) -> str:
    exact, partial = _fitting(published, source, name)
    fitting = exact or partial
    if not fitting:
        raise PodfactsError(f"No {what} is called {name}.")
    if len(fitting) > 1:
        choices = "; ".join(f"{key} ({label})" for key, label in list(fitting.items())[:10])
        raise PodfactsError(f"{name} fits {len(fitting)}. Give one's id: {choices}")
    return next(iter(fitting))


def _like(published: Published, source: str, part: str) -> list[Row]:
    sql = f"FROM ({source}) WHERE id = $part OR regexp_matches(array_to_string(names, ' '), $sought) ORDER BY id"
    return published.rows(sql, part=part, sought=pattern(part.strip()))


def _fitting(published: Published, source: str, name: str) -> tuple[dict[str, str], dict[str, str]]:
    """Names by id: those that are `name`, and those with `name` as whole words. Ann is not Joanna."""
    sought, rows = pattern(name.strip()), _like(published, source, name) if name.strip() else []
    exact = [row for row in rows if row["id"] == name] or [
        row for row in rows if any(re.fullmatch(sought, each) for each in row["names"])
    ]
    words = re.compile(rf"(?<!\w){sought}(?!\w)")
    partial = [row for row in rows if any(map(words.search, row["names"]))]
    return {row["id"]: row["name"] for row in exact}, {row["id"]: row["name"] for row in partial}
