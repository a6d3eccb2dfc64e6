"""`podfacts withdraw`."""

from typing import Annotated

import typer

from ...core.archive import Archive
from ...core.episode_state import withdraw_request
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
    shows = [show for show in workspace.shows if not name or name.casefold() in (show.show_id, show.title.casefold())]
    episodes = [episode_among(workspace.shows, name)] if name and not shows else [e for s in shows for e in s.episodes]
    named = {episode.episode_id for episode in episodes}
    works = [work for work in wanted_episodes(workspace) if work.episode_id in named and work.state().status != "done"]

    with open_ingestion(archive) as ingestion:
        for work in works:
            withdraw_request(work.folder)
        called_off = ingestion.cancel(named).union(work.episode_id for work in works)
        ingestion.publish()
    say(f"Withdrew {count(len(called_off), 'episode')}. To ask again, ingest their source or launch them in the UI.")
