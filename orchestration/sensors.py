"""What keeps the archive moving while the daemon runs."""

import time
from collections.abc import Iterator

import dagster as dg

from ..assets.pipeline import outstanding, stages_until, unfinished, unsettled
from ..assets.roster import pending_roster
from ..assets.warehouse import pending_warehouse
from ..assets.workspace import EpisodeWork, Workspace
from ..core.episode_state import record_request
from ..core.failures import DIED
from ..core.files import digest
from .jobs import FIRST_IN_QUEUE, episode_job, poll_feeds, publish_job
from .pace import is_publication_due
from .partitions import sync_partitions
from .polling import wanted_episodes
from .runs import OWN_TAG, UNFINISHED, end_dead_runs, episode_of, unfinished_runs

INGEST_LOCK = "ingest"
_LOOK_EVERY_S = 600  # At the episodes' files, when no run has ended.
_SUCCESS = [dg.DagsterRunStatus.SUCCESS]


@dg.sensor(jobs=[publish_job, episode_job], minimum_interval_seconds=5, default_status=dg.DefaultSensorStatus.RUNNING)
def roster_sensor(
    context: dg.SensorEvaluationContext, workspace: dg.ResourceParam[Workspace]
) -> Iterator[dg.RunRequest | dg.SkipReason]:
    """When runs end: rebuilds the roster, reruns the episodes whose names or turns changed, and publishes."""
    instance, archive = context.instance, workspace.archive
    end_dead_runs(instance, archive)
    under_way = instance.get_runs_count(dg.RunsFilter(statuses=UNFINISHED))
    period = time.time() // _LOOK_EVERY_S
    seen = digest(instance.get_runs_count() - under_way, bool(under_way), archive.database.exists(), period)
    if archive.is_locked(INGEST_LOCK):
        yield dg.SkipReason("`podfacts ingest` is settling the archive.")
    elif seen == context.cursor:
        yield dg.SkipReason("No run has ended.")
    elif under_way and not _may_publish_meanwhile(instance):
        yield dg.SkipReason("The last publication is recent.")
    else:
        # Run keys hold this, so that a run which fails or is cancelled is not asked for again at once.
        occasion = instance.get_runs_count(dg.RunsFilter(statuses=_SUCCESS)), period
        yield from _settling_runs(instance, workspace, occasion)
        context.update_cursor(seen)


@dg.sensor(job=episode_job, minimum_interval_seconds=5, default_status=dg.DefaultSensorStatus.RUNNING)
def due_episodes(
    context: dg.SensorEvaluationContext, workspace: dg.ResourceParam[Workspace]
) -> Iterator[dg.RunRequest]:
    """After each poll: runs the episodes that are new, out of date or worth another try."""
    polls = context.instance.get_runs(dg.RunsFilter(job_name=poll_feeds.name, statuses=_SUCCESS), limit=1)
    if not polls or polls[0].run_id == context.cursor or workspace.archive.is_locked(INGEST_LOCK):
        return
    busy, everything = {episode_of(run) for run in unfinished_runs(context.instance)}, stages_until("warehouse")
    for work in wanted_episodes(workspace):
        is_due = work.episode_id not in busy and all(failure.is_due for failure in work.state().failures)
        if is_due and (stages := outstanding(work, everything)):
            record_request(work.folder, everything)
            yield _episode_run(work, stages, polls[0].run_id, {})
    context.update_cursor(polls[0].run_id)


def _may_publish_meanwhile(instance: dg.DagsterInstance) -> bool:
    records = instance.get_run_records(dg.RunsFilter(job_name=publish_job.name), limit=1)
    if not records:
        return True
    last = records[0]
    ended = last.end_time or last.update_timestamp.timestamp()
    return last.dagster_run.is_finished and is_publication_due(time.time() - ended, ended - (last.start_time or ended))


def _settling_runs(instance: dg.DagsterInstance, workspace: Workspace, occasion: object) -> Iterator[dg.RunRequest]:
    sync_partitions(instance, workspace.shows)
    roster, busy = pending_roster(workspace), {episode_of(run) for run in unfinished_runs(instance)}
    for work in workspace.episodes():
        if work.episode_id not in busy and (stages := _to_settle(work, is_roster_current=not roster)):
            yield _episode_run(work, stages, (occasion, work.state().failures), FIRST_IN_QUEUE)
    # Last, so that it holds the results of the runs above and gives them the new names.
    if pending := roster or pending_warehouse(workspace):
        yield dg.RunRequest(digest(pending, occasion), job_name=publish_job.name)


def _to_settle(work: EpisodeWork, *, is_roster_current: bool) -> list[str]:
    state = work.state()
    awaited = set() if state.withdrawn else state.requested
    if state.failures and all(failure.message == DIED and failure.is_due for failure in state.failures):
        return outstanding(work, awaited)
    return unsettled(work, awaited) if is_roster_current else unfinished(state, awaited)


def _episode_run(work: EpisodeWork, stages: list[str], occasion: object, tags: dict[str, str]) -> dg.RunRequest:
    return dg.RunRequest(
        digest(work.episode_id, stages, occasion),
        job_name=episode_job.name,
        partition_key=work.episode_id,
        asset_selection=[dg.AssetKey(stage) for stage in stages],
        tags=tags | {OWN_TAG: "sensor"},
    )
