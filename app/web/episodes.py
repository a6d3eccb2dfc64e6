"""Episodes: their list, and one's transcript and media."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...core.slots import AUDIO
from ...feeds.media import kept_recording, local_path
from ...graph.warehouse.published import NotFoundError, Published, Row
from ..options import find_episode

_EPISODES = "SELECT e.*, s.title AS show FROM episodes e JOIN shows s USING (show_id)"
_PASSAGE = "coalesce(turn_id, 'words-' || position // 60)"  # Before identification there are words but no turns.


@dataclass
class Lane:
    """A person in one episode, or a voice that has no name."""

    number: int
    naming: Row
    turns: list[Row] = field(default_factory=list)

    @property
    def talk_s(self) -> float:
        return sum(turn["end_s"] - turn["start_s"] for turn in self.turns)

    def outline(self, near_tie: bool) -> str:
        """An SVG path, in seconds, of the turns that are near ties or of those that are not."""
        turns = (turn for turn in self.turns if turn["near_tie"] == near_tie)
        return "".join(f"M{turn['start_s']:.1f} 0v1H{turn['end_s']:.1f}v-1z" for turn in turns)


def episode(published: Published, episode_id: str) -> Row:
    return published.one(f"There is no episode {episode_id}.", f"{_EPISODES} WHERE episode_id = $id", id=episode_id)


def newest(published: Published, limit: int, offset: int = 0) -> list[Row]:
    """Those that have been worked on come first."""
    sql = f"""
        FROM ({_EPISODES}) LEFT JOIN (
            SELECT episode_id, list(DISTINCT speaker ORDER BY speaker) FILTER (speaker NOT NULL) AS speakers,
                   count(*) FILTER (speaker IS NULL) AS unnamed
            FROM voices GROUP BY episode_id) USING (episode_id)
        ORDER BY status = 'listed', published_at DESC, episode_id LIMIT $limit OFFSET $offset"""
    return published.rows(sql, limit=limit, offset=offset)


def turns(published: Published, episode_id: str) -> list[Row]:
    passages = f"""
        SELECT {_PASSAGE} AS turn_id, min(start_s) AS start_s, max(end_s) AS end_s, NULL AS voice,
               string_agg(word, ' ' ORDER BY position) AS text
        FROM words WHERE episode_id = $id GROUP BY 1 ORDER BY start_s"""
    spoken = published.rows("FROM turns WHERE episode_id = $id ORDER BY start_s, end_s", id=episode_id)
    return spoken or published.rows(passages, id=episode_id)


def lanes(published: Published, episode_id: str, spoken: Sequence[Row]) -> dict[str, Lane]:
    """By voice. The voices of one person share a lane."""
    distinct: dict[str, Lane] = {}
    by_voice = {
        voice["voice"]: distinct.setdefault(voice["speaker_id"] or voice["voice"], Lane(len(distinct), voice))
        for voice in published.rows("FROM voices WHERE episode_id = $id ORDER BY voice LIKE 'E%', voice", id=episode_id)
    }
    for turn in spoken if by_voice else ():
        by_voice[turn["voice"]].turns.append(turn)
    return by_voice


def word_times(published: Published, episode_id: str) -> dict[str, list[list[object]]]:
    """For each turn, its words and the second at which each starts."""
    sql = f"""
        SELECT {_PASSAGE} AS turn_id, list(word ORDER BY position) AS words, list(start_s ORDER BY position) AS starts
        FROM words WHERE episode_id = $id GROUP BY 1"""
    return {row["turn_id"]: [row["words"], row["starts"]] for row in published.rows(sql, id=episode_id)}


def media_file(archive: Archive, episode_id: str) -> Path:
    """Only the file that the episode's `audio` stage decoded. No part of the path comes from a request."""
    try:
        listed = find_episode(archive, episode_id)
        folder = archive.episode_folder(listed.episode_id)
        audio = AUDIO.read(folder)
    except PodfactsError:
        raise NotFoundError("This episode has no audio in the archive.") from None
    path = kept_recording(listed, folder)
    if path is None:
        raise NotFoundError("This episode has no audio in the archive, or its file has been moved.")
    if local_path(listed) and path.stat().st_size != audio.size_bytes:
        raise NotFoundError("This episode's audio has been changed since it was transcribed.")
    return path


def has_audio(archive: Archive, episode_id: str) -> bool:
    try:
        return bool(media_file(archive, episode_id))
    except NotFoundError:
        return False
