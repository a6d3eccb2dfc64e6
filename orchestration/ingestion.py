"""Running the assets without a daemon: what `ingest` and the commands that change an archive do."""

import logging
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from itertools import zip_longest

import dagster as dg

from ..assets.pipeline import AFTER_ROSTER, BEFORE_ROSTER, is_heard, outstanding, stages_until, unsettled
from ..assets.retention import apply_retention
from ..assets.roster import pending_roster
from ..assets.warehouse import pending_warehouse
from ..assets.workspace import EpisodeWork, Workspace
from ..core.archive import Archive
from ..core.episode_state import record_request
from ..core.errors import PodfactsError
from ..core.failures import is_full_disk
from ..core.slots import AUDIO, FACTS
from .builder import build_definitions
from .dispatch import BY_INGEST, Dispatcher, InProcess, Launched, Order, execute
from .instance import ArchiveInstance, is_cluster, open_instance
from .jobs import episode_job, publish_job
from .pace import is_publication_due, time_left_s
from .partitions import sync_partitions
from .runs import end_dead_runs, episode_of, request_cancellation, unfinished_runs
from .sensors import INGEST_LOCK

log = logging.getLogger(__name__)

_BEFORE, _AFTER = ({stage.name for stage in stages} for stages in (BEFORE_ROSTER, AFTER_ROSTER))


@contextmanager
def open_ingestion(archive: Archive) -> Iterator["Ingestion"]:
    definitions = build_definitions(archive)
    with open_instance(archive) as instance:
        yield Ingestion(definitions, instance)


class Ingestion:
    def __init__(self, definitions: dg.Definitions, instance: ArchiveInstance) -> None:
        self._archive, self._instance = instance.archive, instance
        self._job: Callable[[str], dg.JobDefinition] = cache(definitions.resolve_job_def)
        self._runs: Dispatcher = InProcess(instance, partial(self._job, episode_job.name), self._report)
        self._last_failures: dict[str, str | None] = {}  # By show.
        self._stopped_shows: set[str] = set()
        self._named = 0
        self._published_at, self._publishing_s, self._roster_s = time.monotonic(), 0.0, 0.0

    def ingest(self, episode_ids: Sequence[str], until: str) -> None:
        """Make `until` for these episodes. A failed episode is recorded in its folder and holds up no other."""
        wanted = stages_until(until)
        with self._alone():
            workspace = Workspace(self._archive)
            works = [workspace.episode(episode_id) for episode_id in episode_ids]
            for work in works:
                record_request(work.folder, wanted)
            sync_partitions(self._instance, workspace.shows)
            for section in workspace.layers.unmatched(workspace.shows):
                log.warning("%s in podfacts.toml matches nothing in this archive.", section)
            self._ingest(sorted(works, key=lambda work: bool(work.state().failures)), wanted)
            for work in workspace.episodes():
                apply_retention(work)

    @contextmanager
    def forgetting(self, episode_ids: Collection[str]) -> Iterator[None]:
        """Around deleting episodes' files: afterwards they leave Dagster, the roster and the database too."""
        with self._alone():
            runs = [run for run in self._instance.get_runs() if episode_of(run) in episode_ids]
            if any(run.status in (dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING) for run in runs):
                raise PodfactsError("A run is at work on it. Stop that with `podfacts withdraw`, or wait for its end.")
            self.cancel(episode_ids)
            yield
            for run in runs:
                self._instance.delete_run(run.run_id)
            for lock in self._archive.locks_folder.glob("*.lock"):
                if lock.name.partition(".")[0] in episode_ids:
                    lock.unlink()
            self._rebuild_roster()
            self._settle()

    def cancel(self, episode_ids: Collection[str]) -> set[str | None]:
        """Returns those of the episodes that had a run queued or under way."""
        runs = [run for run in unfinished_runs(self._instance) if episode_of(run) in episode_ids]
        return {episode_of(run) for run in runs if request_cancellation(self._instance, run.run_id)}

    def apply_decisions(self) -> None:
        """Bring names and turns in line with the user's corrections, and publish."""
        if self._archive.is_locked(INGEST_LOCK):
            # An ingest may last for days, and takes up changed turns itself. Names need not wait for it.
            self._rebuild_roster()
            self.publish()
            return
        with self._alone():
            self._rebuild_roster()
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
            never_started = dg.RunsFilter(statuses=[dg.DagsterRunStatus.NOT_STARTED], tags=BY_INGEST)
            for run in self._instance.get_runs(never_started):
                self._instance.report_run_canceled(run)
            yield

    def _ingest(self, works: Sequence[EpisodeWork], wanted: set[str]) -> None:
        """Listens to several episodes before naming them, because the roster learns from all of them."""
        orders = [Order(work, stages) for work in works if (stages := outstanding(work, wanted & _BEFORE))]
        # One episode is done sooner with all the cores than with a share of them.
        if is_cluster(self._instance.settings) or (len(orders) > 1 and self._instance.slots() > 1):
            self._runs = Launched(self._instance, partial(self._job, episode_job.name), self._report)
        unheard = {order.work.episode_id for order in orders}
        unnamed = dict.fromkeys(work.episode_id for work in works)
        self._published_at = time.monotonic()
        for order in self._started(orders):
            unheard.remove(order.work.episode_id)
            if unheard and self._is_publication_due():
                ready = [key for key in unnamed if key not in unheard and key not in self._runs.busy()]
                self._published_at = time.monotonic()  # Naming them publishes only if it takes long itself.
                self._name(ready, wanted, later=len(unnamed) - len(ready))
                self._publish_meanwhile()
                for key in ready:
                    del unnamed[key]
        self._runs.finish()
        has_named = self._name(unnamed, wanted)
        self._runs.finish()
        if orders or has_named:
            self._rebuild_roster()
        # Settling would take these further than `wanted` lets them go, or look at them again for nothing.
        is_settled = FACTS.name not in wanted or not (orders or has_named)
        self._settle(skip={work.episode_id for work in works} if is_settled else ())

    def _name(self, episode_ids: Collection[str], wanted: set[str], later: int = 0) -> bool:
        """Whether any of them needed it. `later` episodes have yet to be heard."""
        self._rebuild_roster()
        heard = (work for work in map(Workspace(self._archive).episode, episode_ids) if is_heard(work.state()))
        orders = [Order(work, stages) for work in heard if (stages := outstanding(work, wanted & _AFTER))]
        for order in self._started(orders, "naming ", self._named, later):
            if order is not orders[-1] and self._is_publication_due():
                self._publish_meanwhile()
        self._named += len(orders)
        return bool(orders)

    def _settle(self, skip: Collection[str] = ()) -> None:
        """With the roster as it stands."""
        works = (work for work in Workspace(self._archive).episodes() if work.episode_id not in skip)
        for order in [Order(work, stages) for work in works if (stages := unsettled(work))]:
            self._start(order)
        self._runs.finish()
        self.publish()

    def _started(self, orders: Sequence[Order], phase: str = "", earlier: int = 0, later: int = 0) -> Iterator[Order]:
        """Starts each order that is still wanted, and yields it either way. The count spans the phase's batches."""
        starts_s, at_once = list[float](), 1
        for order, upcoming in zip_longest(orders, orders[1:]):
            self._runs.make_room()
            starts_s.append(time.monotonic())
            at_once = max(at_once, len(self._runs.busy()) + 1)
            progress = f"{phase}{earlier + len(starts_s)}/{earlier + len(orders) + later}"
            if not later and (left_s := time_left_s(starts_s, at_once, len(orders))):
                progress += _time_left(left_s)
            if not order.work.state().withdrawn:
                self._start(replace(order, progress=progress), upcoming)
            yield order

    def _start(self, order: Order, upcoming: Order | None = None) -> None:
        self._runs.make_room()
        if order.work.show.show_id not in self._stopped_shows:
            counter = order.progress and f"[{order.progress}] "
            log.info("%s%s: %s", counter, order.work.episode.title, ", ".join(order.stages))
            self._runs.start(order, upcoming)

    def _report(self, order: Order, problem: str | None) -> None:
        show, state = order.work.show, order.work.state()
        failure = next((each for each in state.failures if dg.AssetKey(each.stage) in order.selection), None)
        if problem and (is_full_disk(problem) or not (failure or state.withdrawn)):
            raise PodfactsError(problem)
        # The same new failure twice running, other than in a download, lies with a model, a setting or the machine.
        message = failure.message if failure and failure.attempts and failure.stage != AUDIO.name else None
        if failure and failure.attempts == 1 and message and message == self._last_failures.get(show.show_id):
            log.info("Leaving the rest of %s, because two episodes failed alike.", show.title)
            self._stopped_shows.add(show.show_id)
        self._last_failures[show.show_id] = message

    def _is_publication_due(self) -> bool:
        return is_publication_due(time.monotonic() - self._published_at, self._publishing_s)

    def _publish_meanwhile(self) -> None:
        began = time.monotonic()
        self.publish()
        self._published_at = time.monotonic()
        self._publishing_s = self._published_at - began + self._roster_s

    def _rebuild_roster(self) -> None:
        began = time.monotonic()
        if pending_roster(Workspace(self._archive)):
            self._run_archive_asset("roster")
        self._roster_s = time.monotonic() - began

    def _run_archive_asset(self, name: str) -> None:
        job = self._job(publish_job.name)
        if problem := execute(self._instance, job, [dg.AssetKey(name)]):
            raise PodfactsError(problem)


def _time_left(seconds: float) -> str:
    minutes = round(seconds / 60)
    return f", about {minutes / 60:.0f} h left" if minutes >= 120 else f", about {minutes} min left" if minutes else ""
