"""What the stages of one run share: the archive, its settings and each episode's decoded audio."""

import tempfile
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

from ..core.archive import Archive
from ..core.episode_state import EpisodeState
from ..core.errors import PodfactsError
from ..core.files import digest, file_sha256
from ..core.models import model_version
from ..core.records.feed import Episode, Show
from ..core.settings import SettingLayers, Settings, load_layers
from ..core.slots import AUDIO
from ..core.store import Slot
from ..feeds.cast import CastSource, cast_sources
from ..feeds.media import fetch_media, kept_recording, local_path
from ..feeds.removal import current_shows
from ..speech.identification.roster import Roster, load_roster

if TYPE_CHECKING:
    from ..speech.recording import Recording

R = TypeVar("R")


@dataclass
class Workspace:
    """Reads each shared thing once, so make a new one to see later changes."""

    archive: Archive
    recordings: dict[str, "Recording"] = field(default_factory=dict)
    _cast_sources: dict[str, dict[str, CastSource]] = field(default_factory=dict)

    @cached_property
    def layers(self) -> SettingLayers:
        return load_layers(self.archive)

    @cached_property
    def roster(self) -> Roster:
        return load_roster(self.archive)

    @cached_property
    def shows(self) -> list[Show]:
        return current_shows(self.archive)

    @cached_property
    def _episodes(self) -> dict[str, "EpisodeWork"]:
        return {each.episode_id: EpisodeWork(self, show, each) for show in self.shows for each in show.episodes}

    def episodes(self) -> Iterable["EpisodeWork"]:
        return self._episodes.values()

    def episode(self, episode_id: str) -> "EpisodeWork":
        if episode_id not in self._episodes:
            raise PodfactsError(f"There is no episode {episode_id}.")
        return self._episodes[episode_id]

    def cast_source(self, show: Show, episode_id: str) -> CastSource:
        if show.show_id not in self._cast_sources:
            self._cast_sources[show.show_id] = cast_sources(show)
        return self._cast_sources[show.show_id][episode_id]


@dataclass
class EpisodeWork:
    workspace: Workspace
    show: Show
    episode: Episode
    _decoding: threading.Lock = field(default_factory=threading.Lock)  # `ingest` decodes ahead in a second thread.

    @property
    def archive(self) -> Archive:
        return self.workspace.archive

    @property
    def episode_id(self) -> str:
        return self.episode.episode_id

    @cached_property
    def folder(self) -> Path:
        return self.archive.episode_folder(self.episode_id)

    @cached_property
    def settings(self) -> Settings:
        return self.workspace.layers.resolve(self.show.show_id, self.show.title, self.episode_id)

    @property
    def has_publishers_transcript(self) -> bool:
        return self.show.kind == "feed" and self.episode.transcript is not None

    @property
    def script_source(self) -> str | None:
        """Where the transcript lies that stands in for transcription. A feed's is used only on request."""
        is_declined = self.has_publishers_transcript and self.settings.transcripts != "publisher"
        return None if is_declined else self.episode.transcript

    def script_part(self, part: Literal["words", "voices"]) -> str | None:
        """The digest of what an existing transcript gives in a model's place, if it does."""
        stamp = AUDIO.stamp(self.folder) if self.script_source else None
        return stamp.parts.get(part) if stamp else None

    @property
    def recording(self) -> "Recording":
        recordings = self.workspace.recordings
        with self._decoding:
            if self.episode_id not in recordings:
                recordings[self.episode_id] = self._decoded()
            return recordings[self.episode_id]

    def _decoded(self) -> "Recording":
        from ..speech.decoding import decode

        if path := local_path(self.episode) or kept_recording(self.episode, self.folder):
            return decode(path)
        audio = self.read(AUDIO)
        if not audio.file:
            raise PodfactsError(f'"{self.episode.title}" was made from a transcript and has no audio.')
        with tempfile.TemporaryDirectory() as scratch:
            path = fetch_media(self.show, self.episode, Path(scratch))
            if file_sha256(path) != audio.sha256:
                raise PodfactsError(
                    f'The audio of "{self.episode.title}" was not kept, and its host now sends another copy, '
                    "in which the times may differ."
                )
            return decode(path)

    def state(self) -> EpisodeState:
        return EpisodeState(self.folder)

    def cache_folder(self, slot: Slot[R], *models: str) -> Path:
        """Where a stage keeps the answers of these models."""
        return self.folder / "cache" / f"{slot.name}-{digest([model_version(model) for model in models])[:12]}"

    def read(self, slot: Slot[R]) -> R:
        return slot.read(self.folder)
