"""Which runs are under way, and ending those whose process has died."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg

from ..assets.pipeline import STAGES
from ..core.archive import Archive
from ..core.episode_state import EpisodeState, record_failure

_UNFINISHED = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]
_GRACE_S = 60  # A run takes its lock a moment after it starts, and drops it a moment before it ends.
_DIED = "Its process ended without a result: it was killed, or ran out of memory."


def episode_of(run: dg.DagsterRun) -> str | None:
    return run.tags.get("dagster/partition")


def unfinished_runs(instance: dg.DagsterInstance) -> list[dg.DagsterRun]:
    return list(instance.get_runs(dg.RunsFilter(statuses=_UNFINISHED)))


@contextmanager
def showing_life(archive: Archive, run_id: str) -> Iterator[None]:
    lock = archive.lock(f"run-{run_id}")
    try:
        with lock:
            yield
    finally:
        Path(lock.lock_file).unlink(missing_ok=True)


def end_dead_runs(instance: dg.DagsterInstance, archive: Archive) -> None:
    """Dagster cannot tell that a local run has died, so it would hold its place in the queue for good."""
    for run in instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED])):
        latest = instance.get_records_for_run(run.run_id, limit=1, ascending=False).records
        if archive.is_locked(f"run-{run.run_id}") or (latest and time.time() - latest[0].timestamp < _GRACE_S):
            continue
        instance.report_run_failed(run, _DIED)
        if episode_id := episode_of(run):
            state = EpisodeState(archive.episode_folder(episode_id))
            unmade = (stage.name for stage in STAGES if stage.name in state.requested - state.finished.keys())
            if stage := next(unmade, None):
                record_failure(state.folder, stage, _DIED)
