"""The Dagster instance that lives in the archive."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import dagster as dg
import yaml
from dagster._core.instance.config import ConcurrencyConfig
from dagster._core.instance.ref import InstanceRef
from dagster._serdes import ConfigurableClassData
from sqlalchemy.exc import DBAPIError

from ..core.archive import Archive
from ..core.errors import PodfactsError
from ..core.files import write_atomically
from ..core.settings import Settings, load_settings
from .capacity import concurrency, offered_slots
from .history import History, create_history
from .presence import Presence

CONFIG_FILE = Path(__file__).parent.parent / "dagster.yaml"
_RUN_ENDS = (dg.DagsterEventType.RUN_SUCCESS, dg.DagsterEventType.RUN_FAILURE, dg.DagsterEventType.RUN_CANCELED)


class ArchiveInstance(dg.DagsterInstance):
    """Named in `dagster.yaml`. `dagster dev` would otherwise store its runs in a folder that it deletes on exit."""

    @classmethod
    def config_schema(cls) -> dict[str, Any]:
        return {}

    @staticmethod
    def config_defaults(base_dir: str) -> Mapping[str, Any]:
        given = Path(base_dir)
        archive = Archive.open(given.parent if (given.parent / "archive.json").exists() else None)
        settings, home = load_settings(archive), archive.dagster_home
        defaults = dict(InstanceRef.config_defaults(str(home)))
        defaults["run_coordinator"] = _configured("dagster.QueuedRunCoordinator", dequeue_interval_seconds=1)
        defaults["run_launcher"] = _configured(f"{__package__}.launcher.ResidentLauncher")
        home.mkdir(exist_ok=True)
        home.chmod(0o700)  # Its history holds names and previews of transcripts.
        with archive.lock("dagster"):
            if is_cluster(settings):
                defaults |= _cluster(settings)
            elif not (home / "history").exists():  # An archive that has Dagster's own layout keeps it.
                create_history(home)
                defaults["storage"] = _configured(f"{History.__module__}.History", folder=str(home))
        return defaults

    @cached_property
    def archive(self) -> Archive:
        return Archive(Path(self.root_directory).parent)

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.archive)

    def slots(self) -> int:
        """How many runs may go at once just now."""
        return offered_slots(self.archive) if is_cluster(self.settings) else self._own_slots

    @cached_property
    def _own_slots(self) -> int:
        return concurrency(self.settings)

    def get_concurrency_config(self) -> ConcurrencyConfig:
        queue = self.run_coordinator.get_run_queue_config()  # pyright: ignore[reportAttributeAccessIssue]
        return ConcurrencyConfig.from_concurrency_settings({"runs": {"max_concurrent_runs": self.slots()}}, queue)

    @cached_property
    def _presences(self) -> dict[str, Presence]:
        return {}

    def handle_new_event(self, event: dg.EventLogEntry, **options: Any) -> None:
        """Whichever process reports a run's start executes it, however it was launched."""
        if event.dagster_event_type == dg.DagsterEventType.RUN_START:
            self._presences[event.run_id] = Presence(self, self.archive, event.run_id)
        try:
            super().handle_new_event(event, **options)
        finally:
            if event.dagster_event_type in _RUN_ENDS and event.run_id in self._presences:
                self._presences.pop(event.run_id).end()

    def leave_runs(self) -> None:
        """A run that was marked as ended from outside reports no end of its own."""
        while self._presences:
            self._presences.popitem()[1].end()

    def dispose(self) -> None:
        self.leave_runs()
        super().dispose()


@contextmanager
def open_instance(archive: Archive) -> Iterator[ArchiveInstance]:
    try:
        reference = InstanceRef.from_dir(str(archive.dagster_home), config_dir=str(CONFIG_FILE.parent))
        with dg.DagsterInstance.from_ref(reference) as instance:
            assert isinstance(instance, ArchiveInstance)
            yield instance
    except Exception as error:
        # Dagster's PostgreSQL storage wraps the error when it has run out of retries.
        if not isinstance(fault := error if isinstance(error, DBAPIError) else error.__cause__, DBAPIError):
            raise
        cause = str(fault.orig).strip().splitlines()[0]
        raise PodfactsError(f"Dagster's history of {archive.home} cannot be used: {cause}.") from error


def dagster_environment(archive: Archive) -> dict[str, str]:
    """For processes that find the instance and the definitions by themselves."""
    write_atomically(archive.dagster_home / CONFIG_FILE.name, CONFIG_FILE.read_bytes())
    return {"PODFACTS_HOME": str(archive.home), "DAGSTER_HOME": str(archive.dagster_home)}


def is_cluster(settings: Settings) -> bool:
    if bool(settings.redis_url) != bool(settings.postgres_url):
        raise PodfactsError("Several machines need both redis_url and postgres_url, and one machine needs neither.")
    return bool(settings.redis_url)


def _cluster(settings: Settings) -> dict[str, ConfigurableClassData]:
    """Dagster shows its configuration in the UI, in messages and on command lines, so that only names variables."""
    if not (find_spec("dagster_celery") and find_spec("dagster_postgres")):
        raise PodfactsError("redis_url and postgres_url need the extra `cluster`: pip install '.[cluster]' in a clone.")
    from .servers import reached_postgres, reached_redis

    os.environ["DAGSTER_REDIS_URL"] = reached_redis(settings.redis_url or "")
    os.environ["DAGSTER_POSTGRES_URL"] = reached_postgres(settings.postgres_url or "")
    return {
        "storage": _configured("dagster_postgres.DagsterPostgresStorage", postgres_url={"env": "DAGSTER_POSTGRES_URL"}),
        "run_launcher": _configured(f"{__package__}.cluster.WorkerLauncher", broker={"env": "DAGSTER_REDIS_URL"}),
    }


def _configured(path: str, **config: object) -> ConfigurableClassData:
    module, _, name = path.rpartition(".")
    return ConfigurableClassData(module, name, yaml.dump(config))
