"""Changing a copy of the database and swapping it in, so that readers neither block nor see half of it.

Copying takes as long as the archive is large. So a large file that has been swapped out is kept as a spare, and the
next publication lets it catch up instead, provided that nobody has it open any more.
"""

import logging
import os
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path

import duckdb

from ...core.files import FileVersion, file_version
from .receipt import Receipt

log = logging.getLogger(__name__)

SMALLEST_SPARE_BYTES = 32 << 20


def open_copy(database: Path, copy: Path, receipt: Receipt) -> duckdb.DuckDBPyConnection:
    spare, log_file = _spare(database), _write_ahead_log(database)
    is_untouched = receipt.describes(database) and not log_file.exists()
    if is_untouched and receipt.spare and file_version(spare) == receipt.spare and _is_unused(spare):
        spare.replace(copy)
    else:
        spare.unlink(missing_ok=True)
        for source in filter(Path.exists, (database, log_file)):
            shutil.copyfile(source, copy.with_name(source.name))
    config: dict[str, str | bool | int | float | list[str]] = {"storage_compatibility_version": "v1.0.0"}
    try:
        return duckdb.connect(copy, config=config)
    except duckdb.Error:
        log.warning("%s is damaged. It is rebuilt, and the old file is kept as podfacts.damaged.", database)
        copy.replace(database.with_suffix(".damaged"))
        _write_ahead_log(copy).unlink(missing_ok=True)
        return duckdb.connect(copy, config=config)


def swap_in(copy: Path, database: Path, keep_spare: bool) -> FileVersion | None:
    """Returns the version of the spare, if one is kept."""
    log_file, version = _write_ahead_log(database), file_version(database)
    if (
        keep_spare
        and sys.platform == "linux"
        and not log_file.exists()
        and version
        and version[0] >= SMALLEST_SPARE_BYTES
    ):
        with suppress(OSError):
            os.link(database, _spare(database))
    # Left by a client that wrote to the old file. It has been applied to the copy.
    log_file.unlink(missing_ok=True)
    copy.replace(database)
    return file_version(_spare(database))


def _is_unused(path: Path) -> bool:
    """Linux grants a write lease only on a file that is open nowhere else. DuckDB's own lock is lost too easily."""
    if sys.platform != "linux" or path.stat().st_nlink > 1:
        return False
    import fcntl

    with suppress(OSError), path.open("r+b") as file:
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # The usual signal for a contested lease ends the process.
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        return True
    return False


def _spare(database: Path) -> Path:
    return database.with_suffix(".spare")


def _write_ahead_log(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")
