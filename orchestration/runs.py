"""Which runs are under way, cancelling them, and ending those whose process has died."""

import time
from collections.abc import Collection

import dagster as dg

from ..assets.pipeline import STAGES
from ..core.archive import Archive
from ..core.episode_state import EpisodeState, record_request
from ..core.failures import DIED, record_failure
from .presence import forget_run, is_alive

OWN_TAG = "podfacts/launched_by"  # On the runs that podfacts asks for itself.

UNFINISHED = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]
LAUNCHED = [dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]
_START_S = 120  # Runs are launched only into free slots, so one that takes longer went to a process that has gone.


def episode_of(run: dg.DagsterRun) -> str | None:
    return run.tags.get("dagster/partition")


def unfinished_runs(instance: dg.DagsterInstance) -> list[dg.DagsterRun]:
    return list(instance.get_runs(dg.RunsFilter(statuses=UNFINISHED)))


def note_request(instance: dg.DagsterInstance, archive: Archive, run: dg.DagsterRun) -> None:
    """What the user launched stays asked for, so that it is finished whatever becomes of this run.

    A backfill stops at `roster` if one episode fails, so its whole selection counts.
    """
    if OWN_TAG in run.tags or not (episode_id := episode_of(run)):
        return
    backfill_id = run.tags.get("dagster/backfill")
    backfill = instance.get_backfill(backfill_id) if backfill_id else None
    stages = _stages((backfill and backfill.asset_selection) or run.asset_selection)
    folder = archive.episode_folder(episode_id)
    record_request(folder, EpisodeState(folder).requested.union(stages))


def request_cancellation(instance: dg.DagsterInstance, run_id: str) -> bool:
    """The run's own process sees this and stops, on whichever machine it is."""
    run = instance.get_run_by_id(run_id)
    if run is None or run.is_finished:
        return False
    if run.status in (dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING):
        instance.report_run_canceling(run)
    else:
        instance.report_run_canceled(run)
    return True


def end_dead_runs(instance: dg.DagsterInstance, archive: Archive) -> None:
    """Dagster cannot tell that a run has died, so it would hold its place in the queue for good."""
    for record in instance.get_run_records(dg.RunsFilter(statuses=LAUNCHED)):
        run = record.dagster_run
        if run.status == dg.DagsterRunStatus.STARTING and time.time() - record.update_timestamp.timestamp() < _START_S:
            continue
        if not is_alive(archive, run.run_id):
            # It may have ended in the ordinary way since the list was read.
            latest = instance.get_run_by_id(run.run_id)
            if latest and latest.status == run.status:
                _end(instance, archive, run)
            forget_run(archive, run.run_id)


def _end(instance: dg.DagsterInstance, archive: Archive, run: dg.DagsterRun) -> None:
    if run.status == dg.DagsterRunStatus.CANCELING:
        instance.report_run_canceled(run)
        return
    if episode_id := episode_of(run):
        note_request(instance, archive, run)
        state = EpisodeState(archive.episode_folder(episode_id))
        unmade = (stage for stage in _stages(run.asset_selection) if stage not in state.finished)
        if state.requested and not state.withdrawn and (stage := next(unmade, None)):
            record_failure(state.folder, stage, DIED)
    instance.report_run_failed(run, DIED)


def _stages(selection: Collection[dg.AssetKey] | None) -> list[str]:
    return [stage.name for stage in STAGES if not selection or dg.AssetKey(stage.name) in selection]
