"""The tables as CSV and Parquet files."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from ...core.errors import PodfactsError
from ...core.files import replacing
from ..warehouse.layout import PUBLIC
from ..warehouse.tables import literal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_BATCH_ROWS = 10_000


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    csv.writer(file, lineterminator="\n").writerows(
        [f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value for value in row]
        for row in chain([columns], rows)
    )


def export_tables(database: "DuckDBPyConnection", form: str, folder: Path) -> Iterator[Path]:
    import duckdb

    for name, *_ in PUBLIC:
        path = folder / f"{name}.{form}"
        with replacing(path) as scratch:
            try:
                if form == "parquet":
                    database.table(name).write_parquet(str(scratch))
                else:
                    _export_csv(database, name, scratch)
            except duckdb.IOException as error:
                raise PodfactsError(f"Cannot write to {scratch.parent}: {str(error).rpartition(': ')[2]}") from error
        yield path


def _export_csv(database: "DuckDBPyConnection", name: str, path: Path) -> None:
    """DuckDB writes many times faster, but spells lists and maps otherwise than `write_csv`."""
    columns = database.execute(f"SELECT column_name, column_type FROM (DESCRIBE {name})").fetchall()
    header = [column for column, _ in columns]
    header[0] = f"\ufeff{header[0]}"  # The byte order mark tells Excel that the file is UTF-8.
    if any(kind.endswith("]") or kind.startswith("MAP") for _, kind in columns):
        cursor = database.execute(f"FROM {name}")
        with path.open("w", encoding="utf-8", newline="") as file:
            write_csv(file, header, chain.from_iterable(iter(lambda: cursor.fetchmany(_BATCH_ROWS), [])))
    else:
        cells = (f'{_cell(*column)} AS "{title}"' for column, title in zip(columns, header, strict=True))
        database.execute(f"COPY (SELECT {', '.join(cells)} FROM {name}) TO {literal(str(path))} (FORMAT csv)")


def _cell(column: str, kind: str) -> str:
    """SQL for what `write_csv` makes of the column."""
    value = f'"{column}"'
    if kind == "VARCHAR":
        is_formula = " OR ".join(f"starts_with({value}, {literal(start)})" for start in _FORMULA_STARTS)
        return f"if({is_formula}, chr(39) || {value}, nullif({value}, ''))"
    return f"CASE {value} WHEN true THEN 'True' WHEN false THEN 'False' END" if kind == "BOOLEAN" else value
