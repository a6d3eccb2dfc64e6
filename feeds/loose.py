"""Media and transcript files that come without a feed."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from ..core.archive import Archive
from ..core.errors import PodfactsError
from ..core.records.feed import Episode, Show
from .catalogue import CATALOGUE_LOCK, Listing, load_shows, new_show, save_show, show_of_folder
from .folders import file_item, folder_items
from .keys import mint_episode_id
from .media import has_recording

log = logging.getLogger(__name__)


def store_media(archive: Archive, path: Path, kind: Literal["folder", "files"], *, is_poll: bool) -> Listing:
    """A folder is a show, and a loose file is an episode of its folder's show. A file is known by its path."""
    folder = path if kind == "folder" else path.parent
    by_file = _by_file(load_shows(archive))
    items = folder_items(path, by_file, archive) if kind == "folder" else [file_item(path, by_file)]
    if not items and not is_poll:
        raise PodfactsError(f"{path} holds no audio files and no transcripts.")
    with archive.lock(CATALOGUE_LOCK):
        shows = load_shows(archive)
        stored = _by_file(shows)
        known = show_of_folder(shows, folder)
        show = known or replace(new_show(shows, folder.name or str(folder), str(folder)), kind=kind)
        episodes, listed = {episode.episode_id: episode for episode in show.episodes}, []
        for item in items:
            previous = stored.get(item.media) or _awaiting_recording(stored, item, listed)
            if previous and previous.show_id != show.show_id:
                log.info("%s is already an episode of the show %s.", item.media, previous.show_id)
                continue
            episode_id = (
                previous.episode_id
                if previous
                else mint_episode_id(show.show_id, item.title, None, item.media, episodes)
            )
            old = previous.back_catalogue if previous else not is_poll
            episodes[episode_id] = replace(item, episode_id=episode_id, show_id=show.show_id, back_catalogue=old)
            listed.append(episode_id)
        show = replace(show, episodes=tuple(sorted(episodes.values(), key=lambda e: Path(e.media), reverse=True)))
        if kind == "folder" and show.source == str(path):
            show = replace(show, kind=kind, listed=tuple(listed))
        if show != known:
            save_show(archive, show)
    return Listing(show, tuple(listed))


def _by_file(shows: Sequence[Show]) -> dict[str, Episode]:
    episodes = (episode for show in shows if show.kind in ("folder", "files") for episode in show.episodes)
    return {
        path: episode
        for episode in episodes
        for path in (episode.media, episode.transcript, *episode.transcript_copies)
        if path
    }


def _awaiting_recording(stored: Mapping[str, Episode], item: Episode, taken: Sequence[str]) -> Episode | None:
    """The episode that was made from the item's transcript alone."""
    episode = stored.get(item.transcript or "")
    return episode if episode and not has_recording(episode) and episode.episode_id not in taken else None
