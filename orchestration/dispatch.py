"""Where the runs of `ingest` are executed: in its own process, or by the instance's launcher."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol

import dagster as dg
from dagster._core.definitions.reconstruct import ReconstructableRepository

from ..assets.audio import audio
from ..assets.workspace import EpisodeWork, Workspace
from ..core.failures import DIED
from ..core.slots import DIARIZATION, TRANSCRIPT
from .instance import ArchiveInstance
from .resources import prepared
from .runs import LAUNCHED, OWN_TAG, end_dead_runs

log = logging.getLogger(__name__)

BY_INGEST = {OWN_TAG: "ingest"}
_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
_LOOK_EVERY_S = 0.25
_LIVES = 3  # Of a run whose process dies.


@dataclass(frozen=True)
class Order:
    """Some stages of one episode."""

    work: EpisodeWork
    stages: Sequence[str]
    progress: str = ""
    lives: int = _LIVES

    @property
    def selection(self) -> list[dg.AssetKey]:
        """With `audio` if it may have been fetched ahead, so that Dagster hears of it."""
        return [dg.AssetKey(name) for name in {*self.stages, *([audio.name] if self.listens else [])}]

    @property
    def listens(self) -> bool:
        return TRANSCRIPT.name in self.stages or DIARIZATION.name in self.stages

    @property
    def tags(self) -> dict[str, str]:
        return BY_INGEST | ({"podfacts/progress": self.progress} if self.progress else {})


Report = Callable[[Order, str | None], None]  # Called when a run has ended, with the cause of its failure.


class Dispatcher(Protocol):
    def make_room(self) -> None:
        """Returns when another run can start."""

    def start(self, order: Order, upcoming: Order | None) -> None: ...

    def busy(self) -> set[str]:
        """The episodes whose runs have not ended."""
        ...

    def finish(self) -> None: ...


class InProcess:
    """One run after the other, while a thread downloads and decodes the next episode."""

    def __init__(self, instance: ArchiveInstance, job: Callable[[], dg.JobDefinition], report: Report) -> None:
        self._instance, self._job, self._report = instance, job, report
        self._ahead: dict[str, Workspace] = {}
        self._fetching: threading.Thread | None = None

    def make_room(self) -> None:
        pass

    def start(self, order: Order, upcoming: Order | None) -> None:
        episode_id = order.work.episode_id
        # The first episode is decoded while its run starts and loads the models.
        new = [each for each in (order, upcoming) if each and each.listens and each.work.episode_id not in self._ahead]
        if order.listens:
            self._ahead = {key: ahead for key, ahead in self._ahead.items() if key == episode_id}
        if new:
            fresh = {each.work.episode_id: Workspace(self._instance.archive) for each in new}
            self._ahead |= fresh
            # Not from a pool, whose threads would hold up Ctrl-C until a download has ended.
            self._fetching = threading.Thread(target=_fetch, args=(fresh, self._fetching), daemon=True)
            self._fetching.start()
        with prepared(self._ahead.pop(episode_id, None)):
            self._report(order, execute(self._instance, self._job(), order.selection, episode_id, order.tags))

    def busy(self) -> set[str]:
        return set()

    def finish(self) -> None:
        if self._fetching:
            self._fetching.join()
        self._ahead.clear()


def _fetch(workspaces: dict[str, Workspace], earlier: threading.Thread | None) -> None:
    if earlier:
        earlier.join()
    for episode_id in list(workspaces):
        # The episode's run meets the same fault, and records it.
        with suppress(Exception):
            work = workspaces.pop(episode_id).episode(episode_id)
            if not work.state().withdrawn and "voices" not in audio.ensure(work)[0].parts:
                _ = work.recording


class Launched:
    """As many runs at once as there are slots, on this machine or on the workers."""

    def __init__(self, instance: ArchiveInstance, job: Callable[[], dg.JobDefinition], report: Report) -> None:
        self._instance, self._job, self._report = instance, job, report
        self._orders: dict[str, Order] = {}  # By run.
        self._cursors: dict[str, str] = {}
        self._again: list[Order] = []

    def make_room(self) -> None:
        self._wait(lambda: self._has_room() and not self._again)

    def start(self, order: Order, upcoming: Order | None = None) -> None:
        job = self._job()
        code = ReconstructableRepository.for_module(f"{__package__}.definitions", "defs")
        run = self._instance.create_run_for_job(
            job,
            run_config=_QUIET,
            asset_selection=frozenset(order.selection),
            tags=order.tags | {"dagster/partition": order.work.episode_id},
            job_code_origin=code.get_reconstructable_job(job.name).get_python_origin(),
        )
        self._orders[run.run_id] = order
        self._instance.launch_run(run.run_id, None)  # pyright: ignore[reportArgumentType]

    def busy(self) -> set[str]:
        return {order.work.episode_id for order in (*self._orders.values(), *self._again)}

    def finish(self) -> None:
        self._wait(lambda: not self.busy())

    def _has_room(self) -> bool:
        return self._instance.get_runs_count(dg.RunsFilter(statuses=LAUNCHED)) < self._instance.slots()

    def _wait(self, is_over: Callable[[], bool]) -> None:
        told = False
        while True:
            end_dead_runs(self._instance, self._instance.archive)
            for run_id in list(self._orders):
                self._follow(run_id)
            while self._again and self._has_room():
                self.start(self._again.pop())
            if is_over():
                return
            if not told and not self._instance.slots():
                log.info("Waiting for a worker. Start one with: podfacts worker")
                told = True
            time.sleep(_LOOK_EVERY_S)

    def _follow(self, run_id: str) -> None:
        order, run = self._orders[run_id], self._instance.get_run_by_id(run_id)
        news = self._instance.get_records_for_run(run_id, self._cursors.get(run_id))
        self._cursors[run_id] = news.cursor
        for entry in (record.event_log_entry for record in news.records):
            if not entry.is_dagster_event:
                log.info("%s: %s", order.work.episode.title, entry.user_message)
        if run and not run.is_finished:
            return
        del self._orders[run_id], self._cursors[run_id]
        problem = None
        if run and run.is_failure:
            events = [entry.dagster_event for entry in self._instance.all_logs(run_id) if entry.dagster_event]
            problem = _cause(events) or DIED
        if problem == DIED and order.lives > 1:
            log.info("%s: its process has ended, so it starts again.", order.work.episode.title)
            self._again.append(replace(order, lives=order.lives - 1))
        else:
            self._report(order, problem)


def execute(
    instance: ArchiveInstance,
    job: dg.JobDefinition,
    selection: Sequence[dg.AssetKey],
    episode_id: str | None = None,
    tags: dict[str, str] | None = None,
) -> str | None:
    """One run in this process. Returns the cause if it failed."""
    result = job.execute_in_process(
        run_config=_QUIET,
        instance=instance,
        partition_key=episode_id,
        asset_selection=selection,
        tags=tags,
        raise_on_error=False,
    )
    instance.leave_runs()
    if result.success or (episode_id and result.dagster_run.status == dg.DagsterRunStatus.CANCELED):
        return None
    if cause := _cause(result.all_events):
        return cause
    raise KeyboardInterrupt


def _cause(events: Iterable[dg.DagsterEvent]) -> str | None:
    """None if the run was stopped from outside."""
    error = next(filter(None, (getattr(event.event_specific_data, "error", None) for event in events)), None)
    while error and error.cause:
        error = error.cause
    if error is None or error.cls_name in (dg.DagsterExecutionInterruptedError.__name__, KeyboardInterrupt.__name__):
        return None
    line = error.message.strip().splitlines()[0]
    return line.partition(": ")[2] if error.cls_name in ("Failure", "PodfactsError") else line
