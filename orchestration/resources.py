"""The resource that gives a run its archive."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dagster as dg

from ..assets.pipeline import STAGES
from ..assets.workspace import Workspace
from ..core.archive import Archive
from ..core.episode_state import record_request
from .runs import episode_of, showing_life


class ArchiveResource(dg.ConfigurableResource):
    """Gives each run a fresh `Workspace` on the archive folder."""

    home: str

    def workspace(self) -> Workspace:
        return Workspace(Archive.open(self.home))

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Any]:
        workspace = self.workspace()
        if context.run is None or context.instance is None:
            yield workspace
            return
        with showing_life(workspace.archive, context.run.run_id):
            if episode_id := episode_of(context.run):
                state = workspace.episode(episode_id).state()
                record_request(state.folder, state.requested | _asked_for(context.run, context.instance))
            try:
                yield workspace
            finally:
                # Hundreds of megabytes that would wait for the garbage collector.
                workspace.recordings.clear()


def _asked_for(run: dg.DagsterRun, instance: dg.DagsterInstance) -> set[str]:
    """A backfill stops at `roster` if one episode fails. Knowing its whole selection lets the sensor finish it."""
    backfill_id = run.tags.get("dagster/backfill")
    backfill = instance.get_backfill(backfill_id) if backfill_id else None
    selection = (backfill and backfill.asset_selection) or run.asset_selection
    return {stage.name for stage in STAGES if not selection or dg.AssetKey(stage.name) in selection}
