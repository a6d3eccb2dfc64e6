"""Taking shows and episodes out of the archive. A user's own media files are never touched."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from ..core.archive import Archive, read_json, write_json
from ..core.failures import clear_failure
from ..core.records.feed import Episode, Show
from .catalogue import CATALOGUE_LOCK, load_shows, save_show, show_of_folder, show_path


def without_removed(archive: Archive, shows: Iterable[Show]) -> list[Show]:
    """A removed episode stays in the catalogue, or the next poll would take it for a new one."""
    removed = _removed(archive)
    return [
        replace(show, episodes=tuple(episode for episode in show.episodes if episode.episode_id not in removed))
        for show in shows
    ]


def current_shows(archive: Archive) -> list[Show]:
    return without_removed(archive, load_shows(archive))


def remove_episode(archive: Archive, episode: Episode, *, keep_listed: bool) -> None:
    with archive.lock(CATALOGUE_LOCK):
        others = _removed(archive) - {episode.episode_id}
        _store_removed(archive, others if keep_listed else others | {episode.episode_id})
    _delete_results(archive, episode)


def remove_show(archive: Archive, show: Show) -> None:
    with archive.lock(CATALOGUE_LOCK):
        for episode in show.episodes:
            _delete_results(archive, episode)
        episode_ids = {episode.episode_id for episode in show.episodes}
        others = [other for other in load_shows(archive) if other.show_id != show.show_id]
        if show.kind in ("folder", "files") and (above := show_of_folder(others, Path(show.source))):
            # A subscribed folder above it would take its files for new ones.
            _store_removed(archive, _removed(archive) | episode_ids)
            adopted = (replace(episode, show_id=above.show_id) for episode in show.episodes)
            save_show(archive, replace(above, episodes=(*above.episodes, *adopted)))
        else:
            _store_removed(archive, _removed(archive) - episode_ids)
        clear_failure(archive.failures_folder, show.show_id)
        show_path(archive, show.show_id).unlink()


def _delete_results(archive: Archive, episode: Episode) -> None:
    if (folder := archive.episode_folder(episode.episode_id)).exists():
        shutil.rmtree(folder)


def _removed(archive: Archive) -> set[str]:
    return read_json(archive.home / "removed.json", set[str]) or set()


def _store_removed(archive: Archive, episode_ids: set[str]) -> None:
    write_json(archive.home / "removed.json", sorted(episode_ids))
