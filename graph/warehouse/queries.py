"""Reading the published database."""

import logging
import os
import sys
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core.archive import Archive
from ...core.errors import PodfactsError
from .layout import is_of_this_release
from .tables import literal

if TYPE_CHECKING:
    import duckdb

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Result:
    columns: list[str]
    rows: list[tuple[Any, ...]]

    def records(self) -> list[dict[str, Any]]:
        """A column name that repeats gets a number, as in DuckDB."""
        names: list[str] = []
        for column in self.columns:
            candidates = chain([column], (f"{column}_{number}" for number in count(1)))
            names.append(next(name for name in candidates if name not in names))
        return [dict(zip(names, row, strict=True)) for row in self.rows]


def connect(home: str | Path | None = None) -> "duckdb.DuckDBPyConnection":
    """A read-only connection to the archive in `home`, by default `PODFACTS_HOME`, as it is published now."""
    return attach(Archive.open(home, create=False))


def attach(archive: Archive, *, mapped: bool = False) -> "duckdb.DuckDBPyConnection":
    """Mapping the file spares a scan a fifth of its time. It is not for a server, which would be killed if another
    machine replaced the file on a shared disk meanwhile.
    """
    database = _attached(archive, mapped)
    if is_of_this_release(database) or not _can_be_rebuilt(archive):
        return database
    from .republishing import republish

    database.close()
    log.info("Another release of podfacts made %s. Bringing it up to date.", archive.database)
    republish(archive)
    return _attached(archive, mapped)


def _can_be_rebuilt(archive: Archive) -> bool:
    """Not from a read-only folder, nor from one that the database alone was copied to."""
    return os.access(archive.home, os.W_OK) and any(archive.shows_folder.glob("*.json"))


def _attached(archive: Archive, mapped: bool) -> "duckdb.DuckDBPyConnection":
    import duckdb

    if not archive.database.exists():
        raise PodfactsError(f"Nothing is published in {archive.home} yet. Run: podfacts ingest")
    # Connecting by path would return an older file for as long as this process has that open.
    database = duckdb.connect(config={"autoinstall_known_extensions": False})
    options = "READ_ONLY, IO_MODE 'MMAP'" if mapped and sys.platform == "linux" else "READ_ONLY"
    try:
        database.execute(f"ATTACH {literal(str(archive.database))} AS podfacts ({options}); USE podfacts")
    except duckdb.Error as error:
        cause = str(error).splitlines()[0]
        if "set lock" in cause:
            cause = "another program has it open for writing. Open it read-only there, as with `duckdb -readonly`."
        raise PodfactsError(f"Cannot open {archive.database}: {cause}") from error
    return database


def query(archive: Archive, sql: str, parameters: object = None) -> Result:
    import duckdb

    with attach(archive) as database:
        try:
            cursor = database.execute(sql, parameters)
            if cursor is None:
                raise PodfactsError("The query is empty.")
            return Result([column[0] for column in cursor.description], cursor.fetchall())
        except duckdb.Error as error:
            raise PodfactsError(" ".join(str(error).partition("\n\nLINE")[0].split())) from error
