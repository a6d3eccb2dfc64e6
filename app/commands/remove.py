"""`podfacts remove`."""

from typing import Annotated

import typer

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...feeds.catalogue import load_shows, shows_called
from ...feeds.removal import remove_episode, remove_show, without_removed
from ..options import episode_among
from ..terminal import count, say


def remove(
    name: Annotated[str, typer.Argument(metavar="SHOW_OR_EPISODE", help="Its id or title.")],
    keep_listed: Annotated[
        bool, typer.Option("--keep-listed", help="Leave the episodes listed, so that they can be ingested afresh.")
    ] = False,
) -> None:
    """Delete a show's or an episode's downloads and results. It does not come back with the next poll."""
    from ...orchestration.ingestion import open_ingestion

    archive = Archive.open(create=False)
    shows = load_shows(archive)
    named = shows_called(shows, name)
    namesakes = [each for show in shows for each in show.episodes if each.title.casefold() == name.casefold()]
    if named and len(named) + len(namesakes) > 1:
        ids = ", ".join([*(show.show_id for show in named), *(episode.episode_id for episode in namesakes[:5])])
        raise PodfactsError(f"More than one show or episode is called {name}. Give an id: {ids}")
    # Starting a show afresh brings back no episode that was removed from it.
    episodes = without_removed(archive, named)[0].episodes if named else (episode_among(shows, name),)

    with open_ingestion(archive) as ingestion, ingestion.forgetting({episode.episode_id for episode in episodes}):
        if named and not keep_listed:
            remove_show(archive, named[0])
        else:
            for episode in episodes:
                remove_episode(archive, episode, keep_listed=keep_listed)
    subject = f"{named[0].title} ({count(len(episodes), 'episode')})" if named else episodes[0].title
    say(f"{subject} is listed, with no downloads and no results." if keep_listed else f"Removed {subject}.")
