"""The three jobs: one episode, the archive-wide assets, and reading the feeds."""

import dagster as dg

from ..assets.workspace import Workspace
from .partitions import sync_partitions
from .polling import poll_all

# Ahead of a queued backfill, so that it publishes as it goes.
FIRST_IN_QUEUE = {"dagster/priority": "10"}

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
)


@dg.op
def read_feeds(context: dg.OpExecutionContext, workspace: dg.ResourceParam[Workspace]) -> None:
    for problem in poll_all(workspace.archive):
        context.log.error(problem)
    sync_partitions(context.instance, Workspace(workspace.archive).shows)


@dg.job(run_tags=FIRST_IN_QUEUE)
def poll_feeds() -> None:
    """Reads every subscription. The `due_episodes` sensor then runs what is new."""
    read_feeds()
