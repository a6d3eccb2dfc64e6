"""The three jobs: one episode, the archive-wide assets, and reading the feeds."""

import dagster as dg

from ..assets.retention import apply_retention
from ..assets.workspace import Workspace
from ..core.errors import describe
from ..core.failures import PUBLICATION, clear_failure, record_failure
from .partitions import sync_partitions
from .polling import poll_all

# Ahead of a queued backfill, so that it publishes as it goes.
FIRST_IN_QUEUE = {"dagster/priority": "10"}


@dg.failure_hook(required_resource_keys={"workspace"})
def record_failed_publication(context: dg.HookContext) -> None:
    error = context.op_exception
    message = str(error) if isinstance(error, dg.Failure) else describe(error or KeyboardInterrupt())
    record_failure(context.resources.workspace.archive.failures_folder, PUBLICATION, message)


@dg.success_hook(required_resource_keys={"workspace"})
def clear_failed_publication(context: dg.HookContext) -> None:
    clear_failure(context.resources.workspace.archive.failures_folder, PUBLICATION)


episode_job = dg.define_asset_job(
    "process_episode",
    selection=dg.AssetSelection.groups("episode"),
    description="Takes one episode from its feed to its facts, with the roster as it stands.",
)

publish_job = dg.define_asset_job(
    "publish",
    selection=dg.AssetSelection.groups("archive"),
    description="Rebuilds the roster, renames the episodes that it changes and publishes the database.",
    run_tags=FIRST_IN_QUEUE,
    hooks={record_failed_publication, clear_failed_publication},
)


@dg.op
def read_feeds(context: dg.OpExecutionContext, workspace: dg.ResourceParam[Workspace]) -> None:
    for problem in poll_all(workspace.archive):
        context.log.error(problem)
    polled = Workspace(workspace.archive)
    sync_partitions(context.instance, polled.shows)
    for work in polled.episodes():
        apply_retention(work)


@dg.job(run_tags=FIRST_IN_QUEUE)
def poll_feeds() -> None:
    """Reads every subscription. The `due_episodes` sensor then runs what is new."""
    read_feeds()
