"""Tables and views as values, and the SQL that makes them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Column(NamedTuple):
    name: str
    type: str
    comment: str = ""


class Table(NamedTuple):
    name: str
    comment: str
    columns: tuple[Column, ...]

    def statements(self) -> Iterator[str]:
        columns = ", ".join(f'"{column.name}" {column.type}' for column in self.columns)
        yield f"CREATE OR REPLACE TABLE {self.name} ({columns})"
        yield from _comments("TABLE", self.name, self.comment, self.columns)


class Selected(NamedTuple):
    name: str
    expression: str
    comment: str


class View(NamedTuple):
    name: str
    comment: str
    columns: tuple[Selected, ...]
    source: str  # From FROM onwards.

    def statements(self) -> Iterator[str]:
        columns = ", ".join(f'{column.expression} AS "{column.name}"' for column in self.columns)
        yield f"CREATE OR REPLACE VIEW {self.name} AS SELECT {columns} {self.source}"
        yield from _comments("VIEW", self.name, self.comment, self.columns)


def literal(text: str) -> str:
    """For the few places where DuckDB takes no parameter."""
    return "'" + text.replace("'", "''") + "'"


def _comments(kind: str, name: str, comment: str, columns: Iterable[Column | Selected]) -> Iterator[str]:
    yield f"COMMENT ON {kind} {name} IS {literal(comment)}"
    for column in columns:
        if column.comment:
            yield f'COMMENT ON COLUMN {name}."{column.name}" IS {literal(column.comment)}'
