"""The roster asset, and the renaming of episodes that follows from it."""

import logging
from typing import Any

import dagster as dg

from ..core.errors import describe
from ..core.records.feed import Episode
from ..speech.identification.roster import ROSTER, rebuild_roster, roster_fingerprint
from .episode_asset import plain_failures
from .identification import identification
from .pipeline import UPSTREAM, is_heard
from .stage import Stage
from .verification import verification
from .workspace import EpisodeWork, Workspace

log = logging.getLogger(__name__)


def _heard(workspace: Workspace) -> list[EpisodeWork]:
    return [work for work in workspace.episodes() if is_heard(work.state())]


def _episodes(works: list[EpisodeWork]) -> list[Episode]:
    return [work.episode for work in works]


def pending_roster(workspace: Workspace) -> str | None:
    """The fingerprint that a rebuild would give, or None if the roster is current."""
    wanted = roster_fingerprint(workspace.archive, _episodes(_heard(workspace)))
    stamp = ROSTER.stamp(workspace.archive.people_folder)
    return None if stamp and stamp.fingerprint == wanted else wanted


@dg.asset(deps=sorted(UPSTREAM["roster"]), group_name="archive")
def roster(context: dg.AssetExecutionContext, workspace: dg.ResourceParam[Workspace]) -> dg.MaterializeResult:
    """The people known across all episodes. Rebuilding it renames the episodes whose names it changes."""
    with plain_failures(), workspace.archive.lock("roster"):
        heard = _heard(workspace)
        if pending_roster(workspace):
            rebuild_roster(workspace.archive, _episodes(heard))
        fresh = Workspace(workspace.archive)
        renamed = sum(_rename(context, fresh.episode(work.episode_id)) for work in heard)
    # No names, because Dagster's history outlives `voices forget` and `remove`.
    metadata = {"people": len(fresh.roster.people), "episodes": len(heard), "renamed": renamed}
    return dg.MaterializeResult(metadata=metadata)


def _rename(context: dg.AssetExecutionContext, work: EpisodeWork) -> bool:
    """New names need no model, so they are applied in this run and not in one run for each episode."""
    state = work.state()
    if identification.name not in state.finished or identification.is_current(work, state):
        return False
    try:
        _remake(context, identification, work)
        if verification.name in state.stamps and verification.sources <= work.state().finished.keys():
            _remake(context, verification, work)
    except Exception as error:
        log.warning("%s: %s", work.episode.title, describe(error))
    return True


def _remake(context: dg.AssetExecutionContext, stage: Stage[Any], work: EpisodeWork) -> None:
    metadata = stage.materialize(work)
    context.log_event(dg.AssetMaterialization(stage.name, partition=work.episode_id, metadata=metadata))
    if stage.check:
        result = stage.check.evaluate(work.read(stage.slot))
        evaluation = dg.AssetCheckEvaluation(
            dg.AssetKey(stage.name), stage.check.name, result.passed, result.metadata, partition=work.episode_id
        )
        context.log_event(evaluation)  # pyright: ignore[reportArgumentType]
