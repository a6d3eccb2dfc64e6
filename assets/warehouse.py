import dagster as dg

from ..graph.warehouse.publisher import pending_publication, publish
from .episode_asset import plain_failures
from .pipeline import UPSTREAM
from .workspace import Workspace


def pending_warehouse(workspace: Workspace) -> str | None:
    """The fingerprint that publishing would give, or None if the database is current."""
    return pending_publication(workspace.archive, workspace.shows, workspace.roster.names)


@dg.asset(deps=sorted(UPSTREAM["warehouse"]), group_name="archive", kinds={"duckdb"})
def warehouse(workspace: dg.ResourceParam[Workspace]) -> dg.MaterializeResult:
    """`podfacts.duckdb`: every finished stage of every episode, with names and verdicts applied."""
    fresh = Workspace(workspace.archive)
    with plain_failures():
        counts = publish(fresh.archive, fresh.shows, fresh.roster.names)
    return dg.MaterializeResult(metadata={"path": dg.MetadataValue.path(fresh.archive.database), **counts})
