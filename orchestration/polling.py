"""Reading the subscriptions again, and which episodes are due."""

from ..assets.workspace import EpisodeWork, Workspace
from ..core.archive import Archive
from ..core.episode_state import EpisodeState
from ..core.errors import PodfactsError, describe
from ..core.failures import clear_failure, record_failure
from ..core.records.feed import Episode
from ..core.slots import AUDIO
from ..feeds.catalogue import load_shows
from ..feeds.subscriptions import poll


def poll_all(archive: Archive) -> list[str]:
    """Returns a line for each show that could not be read. It holds up no other."""
    problems = []
    for show in load_shows(archive):
        try:
            poll(archive, show.show_id)
            clear_failure(archive.failures_folder, show.show_id)
        except (PodfactsError, OSError) as error:
            record_failure(archive.failures_folder, show.show_id, describe(error))
            problems.append(f"{show.title}: {describe(error)}")
    return problems


def wanted_episodes(workspace: Workspace) -> list[EpisodeWork]:
    """What was asked for, and what was first listed after subscribing. A back catalogue runs only on request."""
    return [work for work in workspace.episodes() if _is_wanted(work.episode, work.state())]


def _is_wanted(episode: Episode, state: EpisodeState) -> bool:
    # A look at the casts alone must not set off a backfill.
    return not state.withdrawn and (not episode.back_catalogue or AUDIO.name in state.requested or state.has(AUDIO))
