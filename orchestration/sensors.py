"""What keeps the archive moving while the daemon runs."""

from collections.abc import Iterator

import dagster as dg

from ..assets.pipeline import outstanding, stages_until, unsettled
from ..assets.roster import pending_roster
from ..assets.warehouse import pending_warehouse
from ..assets.workspace import Workspace
from ..core.files import digest
from .jobs import FIRST_IN_QUEUE, episode_job, poll_feeds, publish_job
from .partitions import sync_partitions
from .polling import wanted_episodes
from .runs import end_dead_runs, episode_of, unfinished_runs

MAX_ATTEMPTS = 5  # After these the schedule leaves an episode alone. `podfacts ingest` always tries again.
INGEST_LOCK = "ingest"


@dg.sensor(jobs=[publish_job, episode_job], minimum_interval_seconds=10, default_status=dg.DefaultSensorStatus.RUNNING)
def roster_sensor(
    context: dg.SensorEvaluationContext, workspace: dg.ResourceParam[Workspace]
) -> Iterator[dg.RunRequest | dg.SkipReason]:
    """When runs end: rebuilds the roster, reruns the episodes whose names or turns changed, and publishes."""
    instance, archive = context.instance, workspace.archive
    end_dead_runs(instance, archive)
    runs = unfinished_runs(instance)
    if archive.is_locked(INGEST_LOCK) or any(run.job_name == publish_job.name for run in runs):
        yield dg.SkipReason("`podfacts ingest` or a publish run is settling the archive.")
        return

    # Run keys change with every run that succeeds, so a run that fails or is cancelled is not asked for again.
    succeeded = instance.get_runs_count(dg.RunsFilter(statuses=[dg.DagsterRunStatus.SUCCESS]))
    sync_partitions(instance, workspace.shows)
    roster = pending_roster(workspace)
    busy = {episode_of(run) for run in runs}
    if not roster:
        for work in workspace.episodes():
            if work.episode_id not in busy and (stages := unsettled(work, work.state().requested)):
                key = digest(work.episode_id, stages, succeeded)
                yield _episode_run(work.episode_id, stages, key, FIRST_IN_QUEUE)
    # While an episode runs, each finished stage would queue a publication that its end makes obsolete.
    if not any(run.status == dg.DagsterRunStatus.STARTED for run in runs) or roster:
        warehouse = pending_warehouse(workspace)
        if roster or warehouse:
            yield dg.RunRequest(digest(roster, warehouse, succeeded), job_name=publish_job.name)


@dg.sensor(job=episode_job, minimum_interval_seconds=10, default_status=dg.DefaultSensorStatus.RUNNING)
def due_episodes(
    context: dg.SensorEvaluationContext, workspace: dg.ResourceParam[Workspace]
) -> Iterator[dg.RunRequest]:
    """After each poll: runs the episodes that are new, out of date or worth another try."""
    polls = context.instance.get_runs(
        dg.RunsFilter(job_name=poll_feeds.name, statuses=[dg.DagsterRunStatus.SUCCESS]), limit=1
    )
    if not polls or polls[0].run_id == context.cursor or workspace.archive.is_locked(INGEST_LOCK):
        return
    busy = {episode_of(run) for run in unfinished_runs(context.instance)}
    for work in wanted_episodes(workspace):
        given_up = any(failure.attempts >= MAX_ATTEMPTS for failure in work.state().failures)
        if work.episode_id not in busy and not given_up and (stages := outstanding(work, stages_until("warehouse"))):
            yield _episode_run(work.episode_id, stages, digest(work.episode_id, polls[0].run_id), {})
    context.update_cursor(polls[0].run_id)


def _episode_run(episode_id: str, stages: list[str], key: str, tags: dict[str, str]) -> dg.RunRequest:
    selection = [dg.AssetKey(stage) for stage in stages]
    return dg.RunRequest(key, job_name=episode_job.name, partition_key=episode_id, asset_selection=selection, tags=tags)
