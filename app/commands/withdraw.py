"""`podfacts withdraw`."""

from typing import Annotated

import typer

from ...core.archive import Archive
from ...core.episode_state import withdraw_request
from ...feeds.catalogue import shows_called
from ..options import episode_among
from ..terminal import count, say


def withdraw(
    name: Annotated[str | None, typer.Argument(metavar="[SHOW_OR_EPISODE]", help="Its id or title.")] = None,
) -> None:
    """Call off the unfinished work on a show, an episode or the whole archive. Results stay."""
    from ...assets.workspace import Workspace
    from ...orchestration.ingestion import open_ingestion
    from ...orchestration.polling import wanted_episodes

    archive = Archive.open(create=False)
    workspace = Workspace(archive)
    shows = workspace.shows if name is None else shows_called(workspace.shows, name)
    named = {episode.episode_id for show in shows for episode in show.episodes}
    if name is not None and not shows:
        named = {episode_among(workspace.shows, name).episode_id}
    works = [work for work in wanted_episodes(workspace) if work.episode_id in named and work.state().status != "done"]

    with open_ingestion(archive) as ingestion:
        for work in works:
            withdraw_request(work.folder)
        called_off = ingestion.cancel(named).union(work.episode_id for work in works)
        ingestion.publish()
    say(f"Withdrew {count(len(called_off), 'episode')}. To ask again, ingest their source or launch them in the UI.")
