"""The tables as CSV and Parquet files."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from ...core.errors import PodfactsError
from ...core.files import replacing
from ..warehouse.layout import PUBLIC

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
    for name, *_ in PUBLIC:
        path = folder / f"{name}.{form}"
        with replacing(path) as scratch:
            if form == "parquet":
                _export_parquet(database, name, scratch)
            else:
                _export_csv(database.execute(f"FROM {name}"), scratch)
        yield path


def _export_parquet(database: "DuckDBPyConnection", name: str, path: Path) -> None:
    import duckdb

    try:
        database.table(name).write_parquet(str(path))
    except duckdb.IOException as error:
        raise PodfactsError(f"Cannot write to {path.parent}: {str(error).rpartition(': ')[2]}") from error


def _export_csv(cursor: "DuckDBPyConnection", path: Path) -> None:
    batches = iter(lambda: cursor.fetchmany(_BATCH_ROWS), [])
    # The byte order mark tells Excel that the file is UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        write_csv(file, [column[0] for column in cursor.description], chain.from_iterable(batches))
