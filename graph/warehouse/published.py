"""The database as it is published at one moment, for a process that outlives many publications."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ...core.archive import Archive
from ...core.errors import PodfactsError
from .layout import is_of_this_release
from .queries import Result, attach
from .tables import literal

if TYPE_CHECKING:
    import duckdb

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
    connection: "duckdb.DuckDBPyConnection"

    def rows(self, sql: str, /, **parameters: object) -> list[Row]:
        import duckdb

        try:
            cursor = self.connection.execute(sql, parameters)
        except duckdb.InvalidInputException as error:
            raise PodfactsError(str(error)) from error
        return Result([column[0] for column in cursor.description], cursor.fetchall()).records()

    def fetch(self, table: str, columns: str, row_ids: Sequence[int]) -> list[Row]:
        """In that order. Finding rows by narrow columns and then fetching them spares reading every row's text."""
        if not row_ids:
            return []
        wanted = ", ".join(f"({row_id}::BIGINT)" for row_id in row_ids)  # DuckDB would read every row for an IN.
        rows = self.rows(
            f"SELECT rowid AS place, {columns} FROM {table} SEMI JOIN (VALUES {wanted}) v(id) ON rowid = id"
        )
        by_id = {row.pop("place"): row for row in rows}
        return [by_id[row_id] for row_id in row_ids]

    def one(self, missing: str, sql: str, /, **parameters: object) -> Row:
        if rows := self.rows(sql, **parameters):
            return rows[0]
        raise NotFoundError(missing)

    def entity(self, entity_id: str) -> Row:
        sql = "SELECT *, entity_id IN (SELECT person_id FROM people) AS speaks FROM entities WHERE entity_id = $id"
        return self.one("This person or topic is no longer in the archive.", sql, id=entity_id)


@contextmanager
def open_published(archive: Archive, memory_limit: str = "80%", *, mapped: bool = False) -> Iterator[Published]:
    import duckdb

    if not archive.database.exists():
        raise NothingPublishedError(f"Nothing is published in {archive.home} yet. Run: podfacts ingest FEED")
    try:
        with attach(archive, mapped=mapped) as connection:
            if not is_of_this_release(connection):
                reason = "is of another release, and its folder does not allow a rebuild"
                raise PodfactsError(f"{archive.database} {reason}.")
            connection.execute(f"SET memory_limit = {literal(memory_limit)}")
            connection.execute(_CONFINEMENT)
            yield Published(connection)
    except duckdb.IOException as error:
        raise PodfactsError(f"Cannot read {archive.database}: {str(error).splitlines()[0]}") from error
