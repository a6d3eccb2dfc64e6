"""One function builds the Dagster definitions for an archive."""

import dagster as dg

from ..assets.episode_asset import episode_asset
from ..assets.pipeline import STAGES
from ..assets.roster import roster
from ..assets.warehouse import warehouse
from ..core.archive import Archive
from ..core.errors import PodfactsError
from ..core.settings import load_settings
from .jobs import episode_job, poll_feeds, publish_job
from .partitions import EPISODES
from .resources import workspace_resource
from .sensors import due_episodes, roster_sensor


def build_definitions(archive: Archive) -> dg.Definitions:
    return dg.Definitions(
        assets=[*(episode_asset(stage, EPISODES) for stage in STAGES), roster, warehouse],
        jobs=[episode_job, publish_job, poll_feeds],
        schedules=[_poll_schedule(load_settings(archive).schedule)],
        sensors=[roster_sensor, due_episodes],
        resources={"workspace": workspace_resource(archive)},
        # The stages of a run share its decoded audio and loaded models.
        executor=dg.in_process_executor,
    )


def _poll_schedule(cron: str) -> dg.ScheduleDefinition:
    try:
        return dg.ScheduleDefinition(
            "poll_subscriptions",
            job=poll_feeds,
            cron_schedule=cron,
            default_status=dg.DefaultScheduleStatus.RUNNING,
            description="Reads every subscription and runs what is new.",
        )
    except dg.DagsterInvalidDefinitionError as error:
        raise PodfactsError(f'The setting schedule cannot be {cron!r}: use a cron line such as "0 * * * *".') from error
