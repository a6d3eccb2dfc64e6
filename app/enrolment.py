"""Turning what `podfacts voices enroll` was given into samples of people's voices."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ..assets.workspace import Workspace
from ..core.archive import Archive
from ..core.errors import PodfactsError
from ..core.records.speech import SpeakerCount
from ..core.settings import load_settings
from ..feeds.folders import folder_items
from ..feeds.media import has_recording
from ..speech.decoding import decode
from ..speech.diarization.diarizers import choose_diarizer, load_diarizer
from ..speech.identification.corrections import EnrolmentClip
from ..speech.identification.frames import Frames
from ..speech.identification.summaries import main_person_share
from ..speech.recording import Recording
from .options import find_episode, seconds

_ALONE_SHARE = 0.85


def samples_by_person(
    archive: Archive, name: str, files: Sequence[Path], episode: str | None, start: str | None, end: str | None
) -> dict[str, Callable[[], list[EnrolmentClip]]]:
    """Each person's are read only when called for, so that one bad folder holds up nobody else."""
    if episode and not files and start and end:
        return {name: partial(_episode_clips, archive, episode, start, end)}
    if episode or start or end:
        raise PodfactsError("Give either recordings, or all of --episode, --start and --end.")
    if files:
        return {name: partial(_clips, archive, files)}
    people = sorted(path for path in Path(name).glob("[!.]*") if name and path.is_dir() and path.name != "__MACOSX")
    if not people:
        raise PodfactsError('Give a name and recordings, as in: podfacts voices enroll "Ada King" ada.mp3')
    return {folder.name.replace("_", " "): partial(_clips, archive, [folder]) for folder in people}


def _episode_clips(archive: Archive, episode: str, start: str, end: str) -> list[EnrolmentClip]:
    start_s, end_s = seconds(start), seconds(end)
    recording = Workspace(archive).episode(find_episode(archive, episode).episode_id).recording
    if not start_s < min(end_s, recording.duration_s):
        raise PodfactsError(f"{start} to {end} is not within the episode's {recording.duration_s:.0f} seconds.")
    return [_clip(archive, Recording(recording.clip(start_s, end_s)), f"{start} to {end}")]


def _clips(archive: Archive, paths: Sequence[Path]) -> list[EnrolmentClip]:
    files: list[Path] = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
        elif recordings := [Path(item.media) for item in folder_items(path, {}, archive) if has_recording(item)]:
            files += recordings
        else:
            raise PodfactsError(f"There is no recording in {path}.")
    return [_clip(archive, decode(file), str(file)) for file in files]


def _clip(archive: Archive, recording: Recording, name: str) -> EnrolmentClip:
    diarizer = load_diarizer(choose_diarizer(archive, load_settings(archive).diarizer))
    heard = diarizer.diarize(recording, SpeakerCount())
    # A model of two people would give its name to both, across the archive.
    if len(heard.voices) > 1 and main_person_share(heard, Frames.of(recording, recording.speech)) < _ALONE_SHARE:
        raise PodfactsError(f"More than one person speaks in {name}. Enrol from a stretch with this person alone.")
    voiceprints = diarizer.voiceprints(recording, recording.speech)
    return EnrolmentClip(recording, recording.speech, voiceprints, diarizer.embedding_model)
