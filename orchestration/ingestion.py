"""Running the assets in this process, without a daemon, so that each model loads once."""

import logging
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

import dagster as dg

from ..assets.pipeline import AFTER_ROSTER, BEFORE_ROSTER, is_heard, outstanding, stages_until, unsettled
from ..assets.roster import pending_roster
from ..assets.warehouse import pending_warehouse
from ..assets.workspace import EpisodeWork, Workspace
from ..core.archive import Archive
from ..core.episode_state import record_request
from ..core.errors import PodfactsError
from ..core.slots import AUDIO, FACTS
from .builder import build_definitions
from .instance import open_instance
from .jobs import episode_job, publish_job
from .partitions import sync_partitions
from .runs import end_dead_runs, episode_of
from .sensors import INGEST_LOCK

log = logging.getLogger(__name__)

_PUBLISH_EVERY_S = 600
_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


@contextmanager
def open_ingestion(archive: Archive) -> Iterator["Ingestion"]:
    definitions = build_definitions(archive)
    with open_instance(archive) as instance:
        yield Ingestion(archive, definitions, instance)


class Ingestion:
    def __init__(self, archive: Archive, definitions: dg.Definitions, instance: dg.DagsterInstance) -> None:
        self._archive, self._definitions, self._instance = archive, definitions, instance
        self._last_failures: dict[str, str | None] = {}  # By show.
        self._stopped_shows: set[str] = set()

    def ingest(self, episode_ids: Sequence[str], until: str) -> None:
        """Make `until` for these episodes. A failed episode is recorded in its folder and holds up no other."""
        wanted = stages_until(until)
        with self._alone():
            workspace = Workspace(self._archive)
            for episode_id in episode_ids:
                record_request(workspace.episode(episode_id).folder, wanted)
            sync_partitions(self._instance, workspace.shows)
            for section in workspace.layers.unmatched(workspace.shows):
                log.warning("%s in podfacts.toml matches nothing in this archive.", section)
            works = sorted(map(workspace.episode, episode_ids), key=lambda work: bool(work.state().failures))
            self._ingest(works, wanted)

    @contextmanager
    def forgetting(self, episode_ids: Collection[str]) -> Iterator[None]:
        """Around deleting episodes' files: afterwards they leave Dagster, the roster and the database too."""
        with self._alone():
            runs = [run for run in self._instance.get_runs() if episode_of(run) in episode_ids]
            if any(run.status == dg.DagsterRunStatus.STARTED for run in runs):
                raise PodfactsError("A run is at work on it. Cancel that in the Dagster UI, or wait for its end.")
            yield
            for run in runs:
                self._instance.delete_run(run.run_id)
            self._settle()

    def apply_decisions(self) -> None:
        """Bring names and turns in line with the user's corrections, and publish."""
        if self._archive.is_locked(INGEST_LOCK):
            # An ingest may last for days, and takes up changed turns itself. Names need not wait for it.
            self._rebuild_roster()
            self.publish()
            return
        with self._alone():
            self._settle()
        if message := next(filter(None, self._last_failures.values()), None):
            raise PodfactsError(message)

    def publish(self) -> None:
        workspace = Workspace(self._archive)
        sync_partitions(self._instance, workspace.shows)
        if pending_warehouse(workspace):
            self._run_archive_asset("warehouse")

    @contextmanager
    def _alone(self) -> Iterator[None]:
        if self._archive.is_locked(INGEST_LOCK):
            log.info("Waiting for another podfacts ingest on this archive to end.")
        with self._archive.lock(INGEST_LOCK):
            end_dead_runs(self._instance, self._archive)
            yield

    def _ingest(self, works: Sequence[EpisodeWork], wanted: set[str]) -> None:
        """Listens to several episodes before naming them, because the roster learns from all of them."""
        before, after = ({stage.name for stage in stages} & wanted for stages in (BEFORE_ROSTER, AFTER_ROSTER))
        to_hear = {work.episode_id: (work, stages) for work in works if (stages := outstanding(work, before))}
        to_name = [work.episode_id for work in works if work.episode_id not in to_hear]
        # Settling would take these further than `wanted` lets them go.
        skip = () if FACTS.name in wanted else {work.episode_id for work in works}
        published = time.monotonic()
        for number, (work, stages) in enumerate(to_hear.values(), 1):
            self._run(work, stages, f"[{number}/{len(to_hear)}] ")
            to_name.append(work.episode_id)
            if time.monotonic() - published > _PUBLISH_EVERY_S:
                self._name(to_name, after)
                self._settle(skip)
                to_name, published = [], time.monotonic()
        self._name(to_name, after)
        self._settle(skip)

    def _name(self, episode_ids: Collection[str], wanted: set[str]) -> None:
        self._rebuild_roster()
        workspace = Workspace(self._archive)
        heard = (work for work in map(workspace.episode, episode_ids) if is_heard(work.state()))
        to_run = [(work, stages) for work in heard if (stages := outstanding(work, wanted))]
        published = time.monotonic()
        for number, (work, stages) in enumerate(to_run, 1):
            self._run(work, stages, f"[{number}/{len(to_run)}] ")
            if time.monotonic() - published > _PUBLISH_EVERY_S:
                self.publish()
                published = time.monotonic()

    def _settle(self, skip: Collection[str] = ()) -> None:
        self._rebuild_roster()
        for work in Workspace(self._archive).episodes():
            if work.episode_id not in skip:
                self._run(work, unsettled(work))
        self.publish()

    def _rebuild_roster(self) -> None:
        if pending_roster(Workspace(self._archive)):
            self._run_archive_asset("roster")

    def _run(self, work: EpisodeWork, stages: Sequence[str], counter: str = "") -> None:
        show = work.show
        if not stages or show.show_id in self._stopped_shows:
            return
        log.info("%s%s: %s", counter, work.episode.title, ", ".join(stages))
        problem = self._execute(self._episode_job, stages, work.episode_id)
        failure = next((failure for failure in work.state().failures if failure.stage in stages), None)
        if problem and not failure:
            raise PodfactsError(problem)
        # The same new failure twice running, other than in a download, lies with a model, a setting or the machine.
        message = failure.message if failure and failure.stage != AUDIO.name else None
        if failure and failure.attempts == 1 and message and message == self._last_failures.get(show.show_id):
            log.info("Leaving the rest of %s, because two episodes failed alike.", show.title)
            self._stopped_shows.add(show.show_id)
        self._last_failures[show.show_id] = message

    def _run_archive_asset(self, name: str) -> None:
        if problem := self._execute(self._publish_job, [name]):
            raise PodfactsError(problem)

    def _execute(self, job: dg.JobDefinition, assets: Sequence[str], episode_id: str | None = None) -> str | None:
        """The cause of the run's failure, if it failed."""
        result = job.execute_in_process(
            run_config=_QUIET,
            instance=self._instance,
            partition_key=episode_id,
            asset_selection=[dg.AssetKey(name) for name in assets],
            raise_on_error=False,
        )
        if result.success:
            return None
        errors = (getattr(event.event_specific_data, "error", None) for event in result.all_events)
        error = next(filter(None, errors), None)
        while error and error.cause:
            error = error.cause
        if error is None or error.cls_name == dg.DagsterExecutionInterruptedError.__name__:
            raise KeyboardInterrupt
        return error.message.strip().removeprefix("dagster._core.definitions.events.Failure: ").splitlines()[0]

    @cached_property
    def _episode_job(self) -> dg.JobDefinition:
        return self._definitions.resolve_job_def(episode_job.name)

    @cached_property
    def _publish_job(self) -> dg.JobDefinition:
        return self._definitions.resolve_job_def(publish_job.name)
