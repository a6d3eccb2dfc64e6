"""The database as it is published at one moment, for a process that outlives many publications."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import duckdb

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...graph.warehouse.queries import Result, connect
from ...graph.warehouse.schema import literal

Row = dict[str, Any]

# No file but the archive's, no network, no spilling to disk, nothing on standard output, and no way to change that.
_CONFINEMENT = """
    SET temp_directory = ''; SET autoload_known_extensions = false;
    SET enable_progress_bar = false; SET enable_external_access = false; SET lock_configuration = true"""


class NothingPublishedError(PodfactsError):
    pass


class NotFoundError(PodfactsError):
    pass


@dataclass(frozen=True)
class Published:
    connection: duckdb.DuckDBPyConnection

    def rows(self, sql: str, /, **parameters: object) -> list[Row]:
        cursor = self.connection.execute(sql, parameters)
        return Result([column[0] for column in cursor.description], cursor.fetchall()).records()

    def one(self, missing: str, sql: str, /, **parameters: object) -> Row:
        if rows := self.rows(sql, **parameters):
            return rows[0]
        raise NotFoundError(missing)


@contextmanager
def open_published(archive: Archive, memory_limit: str = "80%") -> Iterator[Published]:
    if not archive.database.exists():
        raise NothingPublishedError(f"Nothing is published in {archive.home} yet. Run: podfacts ingest FEED")
    with connect(archive.home) as connection:
        connection.execute(f"SET memory_limit = {literal(memory_limit)}")
        connection.execute(_CONFINEMENT)
        yield Published(connection)
