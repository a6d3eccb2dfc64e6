"""Dagster's runs, events and ticks in one SQLite file.

Its own SQLite storage makes a database for each run and an engine for each event, which costs a second a run.
"""

import shutil
from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import Any

import dagster as dg
import sqlalchemy.event
from dagster._core.storage.base_storage import DagsterStorage
from dagster._core.storage.event_log import SqlEventLogStorage, SqlEventLogStorageMetadata
from dagster._core.storage.event_log.polling_event_watcher import SqlPollingEventWatcher
from dagster._core.storage.runs import SqliteRunStorage
from dagster._core.storage.schedules import ScheduleStorageSqlMetadata, SqliteScheduleStorage
from dagster._serdes import ConfigurableClass, ConfigurableClassData

from ..core.files import replacing
from ..core.models import converted

_FILE = "runs.db"  # The name that Dagster gives it.
_BUSY_TIMEOUT_S = 120

_Transaction = AbstractContextManager[sqlalchemy.Connection]


class History(DagsterStorage, ConfigurableClass):
    def __init__(self, folder: str, inst_data: ConfigurableClassData | None = None) -> None:
        address = sqlalchemy.URL.create("sqlite", database=str(Path(folder) / _FILE))
        engine = sqlalchemy.create_engine(address, max_overflow=-1, connect_args={"timeout": _BUSY_TIMEOUT_S})
        # With a write-ahead log this risks only the last events in a power cut, and never the file.
        sqlalchemy.event.listen(engine, "connect", lambda opened, _: opened.execute("PRAGMA synchronous = NORMAL"))
        self._runs, self._events, self._ticks = _Runs(engine), _Events(engine), _Ticks(engine)
        self._inst_data = inst_data
        super().__init__()

    @property
    def inst_data(self) -> ConfigurableClassData | None:
        return self._inst_data

    @classmethod
    def config_type(cls) -> dict[str, Any]:
        return {"folder": str}

    @classmethod
    def from_config_value(cls, inst_data: ConfigurableClassData, config_value: Mapping[str, Any]) -> "History":
        return cls(config_value["folder"], inst_data)

    @property
    def run_storage(self) -> "_Runs":
        return self._runs

    @property
    def event_log_storage(self) -> "_Events":
        return self._events

    @property
    def schedule_storage(self) -> "_Ticks":
        return self._ticks


def create_history(folder: Path) -> None:
    """From an empty one that is kept for the machine, since making the tables takes over a second."""
    if not (folder / _FILE).exists():
        with replacing(folder / _FILE) as scratch:
            shutil.copyfile(converted(f"dagster-{dg.__version__}", "history", _make_tables) / _FILE, scratch)


def _make_tables(folder: Path) -> None:
    SqliteRunStorage.from_local(str(folder))
    history = History(str(folder))
    events, ticks = history.event_log_storage, history.schedule_storage
    with events.index_connection() as connection:
        SqlEventLogStorageMetadata.create_all(connection)
        ScheduleStorageSqlMetadata.create_all(connection)
    events.reindex_events()
    events.reindex_assets()
    ticks.migrate()
    ticks.optimize()
    events.dispose()


class _OnOneEngine:
    """Goes before one of Dagster's SQLite storages, which would make an engine for each connection."""

    def __init__(self, engine: sqlalchemy.Engine) -> None:
        super().__init__(str(engine.url))  # pyright: ignore[reportCallIssue]
        self._engine = engine

    def connect(self) -> Any:
        return self._engine.begin()


class _Runs(_OnOneEngine, SqliteRunStorage):
    pass


class _Ticks(_OnOneEngine, SqliteScheduleStorage):
    pass


class _Events(SqlEventLogStorage):
    def __init__(self, engine: sqlalchemy.Engine) -> None:
        super().__init__()
        self._engine, self._watcher = engine, SqlPollingEventWatcher(self)

    def run_connection(self, run_id: str | None) -> _Transaction:
        return self._engine.begin()

    def index_connection(self) -> _Transaction:
        return self._engine.begin()

    @cached_property
    def _tables(self) -> list[str]:
        return sqlalchemy.inspect(self._engine).get_table_names()

    def has_table(self, table_name: str) -> bool:
        return table_name in self._tables

    def upgrade(self) -> None:
        """The migrations that the run storage applies cover every table of the file."""

    def watch(self, run_id: str, cursor: str | None, callback: Any) -> None:
        self._watcher.watch_run(run_id, cursor, callback)

    def end_watch(self, run_id: str, handler: Any) -> None:
        self._watcher.unwatch_run(run_id, handler)

    def dispose(self) -> None:
        self._watcher.close()
        self._engine.dispose()
