"""Options and arguments that several commands share."""

from contextlib import suppress
from datetime import datetime
from difflib import get_close_matches
from typing import Annotated

import typer

from ..core.archive import Archive
from ..core.errors import PodfactsError
from ..core.records.feed import Episode, Show
from ..feeds.removal import current_shows


def episode_ids() -> list[str]:
    """For the shell's completion, where an error would land in the line being typed."""
    with suppress(PodfactsError, OSError):
        return [episode.episode_id for show in current_shows(Archive.open(create=False)) for episode in show.episodes]
    return []


def person_ids() -> list[str]:
    """For the shell's completion. Unlike names, they hold no spaces."""
    from ..speech.identification.roster import load_roster

    with suppress(PodfactsError, OSError):
        return [person.person_id for person in load_roster(Archive.open(create=False)).people]
    return []


Since = Annotated[
    datetime | None,
    typer.Option(
        formats=["%Y-%m-%d", "%Y-%m-%dT%H:%M:%S", "%Y-%m", "%Y", "%Y/%m/%d", "%d.%m.%Y"],
        metavar="DATE",
        help="Only episodes published on or after this day, such as 2026-01-31.",
    ),
]
EpisodeName = Annotated[
    str, typer.Argument(metavar="EPISODE", help="An episode's id, guid or title.", autocompletion=episode_ids)
]


def find_episode(archive: Archive, name: str) -> Episode:
    return episode_among(current_shows(archive), name)


def episode_among(shows: list[Show], name: str) -> Episode:
    episodes = [episode for show in shows for episode in show.episodes]
    found = [episode for episode in episodes if episode.episode_id == name] or [
        episode for episode in episodes if name.casefold() in (episode.guid.casefold(), episode.title.casefold())
    ]
    if not found:
        raise PodfactsError(f"There is no episode {name}. {_episode_hint(episodes, name.casefold())}")
    if len(found) > 1:
        ids = ", ".join(episode.episode_id for episode in found[:5])
        raise PodfactsError(f"{len(found)} episodes are called {name}. Give one's id: {ids}")
    return found[0]


def _episode_hint(episodes: list[Episode], typed: str) -> str:
    titles = {episode.title.casefold(): episode.title for episode in episodes}
    close = [title for title in titles if typed in title] or get_close_matches(typed, titles, n=1)
    if len(close) == 1:
        return f'Did you mean "{titles[close[0]]}"?'
    return 'List them with: podfacts sql "SELECT episode_id, title FROM episodes"'


def seconds(time: str) -> float:
    """From `83.5`, `1:23.5` or `0:01:23.5`."""
    parts = time.split(":")
    if len(parts) > 3 or not all(part.replace(".", "", 1).isdecimal() for part in parts):
        raise PodfactsError(f"{time} is not a time. Write seconds, or 1:23, or 1:02:03.")
    return sum(float(part) * 60**place for place, part in enumerate(reversed(parts)))
