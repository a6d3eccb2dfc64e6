"""A user's recordings and transcripts as episodes. A transcript belongs to the recording of the same name beside it."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from ..core.archive import Archive
from ..core.errors import PodfactsError
from ..core.records.feed import Episode
from ..core.records.speech import Script
from ..core.slots import TRANSCRIPT
from .addresses import MEDIA_SUFFIXES, TRANSCRIPT_SUFFIXES
from .page import MAX_EPISODES
from .transcripts.reading import NoTranscriptError, read_script

_LANGUAGE_TAG = re.compile(r"\.[a-z]{2}(?:-\w{2,4})?$")  # As in "talk.en.vtt".

log = logging.getLogger(__name__)


def file_item(path: Path, known: Mapping[str, Episode]) -> Episode:
    """A recording alone, or a transcript with its recording if it has one. `known` has the episodes by their files."""
    stored = known.get(str(path))
    if path.suffix.lower() not in (*TRANSCRIPT_SUFFIXES, ".txt"):
        item = _recording_item(path)
        return replace(stored, duration_s=item.duration_s) if stored else item
    read_script(path)
    names = _names_it_may_bear(path)
    recordings = (other for other in sorted(path.parent.iterdir()) if _is_recording(other) and _name(other) in names)
    if recording := next(recordings, None):
        return replace(_recording_item(recording), transcript=_checked(path))
    return stored or replace(_item(path), transcript=str(path))


def folder_items(folder: Path, known: Mapping[str, Episode], archive: Archive) -> list[Episode]:
    """The episodes in a folder and below it, the last by name first. Only files that are not `known` are opened."""
    paths = _paths(folder, archive.home)
    present = _by_name(filter(_is_recording, paths))
    # The transcript of a recording that has gone is no new episode.
    recordings = _by_name(filter(_is_recording, map(Path, known))) | present
    transcripts: dict[str, list[Path]] = defaultdict(list)
    for path in sorted((path for path in paths if not _is_recording(path)), key=_format_rank):
        transcripts[next((name for name in _names_it_may_bear(path) if name in recordings), _name(path))].append(path)
    items = []
    for name in present.keys() | transcripts.keys():
        found = list(_recording_items(recordings.get(name, ()), known))
        items += [_with_transcript(item, transcripts[name], archive) for item in found]
        items += () if found else _transcript_items(transcripts[name], known)
    return sorted(items, key=lambda item: Path(item.media), reverse=True)


def _recording_items(paths: Iterable[Path], known: Mapping[str, Episode]) -> Iterator[Episode]:
    for path in paths:
        try:
            yield known.get(str(path)) or _recording_item(path)
        except PodfactsError as error:
            log.warning("%s It is left out.", error)


def _with_transcript(item: Episode, paths: Sequence[Path], archive: Archive) -> Episode:
    if item.transcript and Path(item.transcript).is_file():
        return item
    # What Whisper has made is given up only for a transcript that the user names.
    if item.episode_id and not item.transcript and TRANSCRIPT.stamp(archive.episode_folder(item.episode_id)):
        return item
    scripts = _scripts(paths)
    paths = [path for path in scripts if not _has_language_tag(path)] or list(scripts)
    if len(set(map(_name, filter(_has_language_tag, paths)))) > 1:
        log.warning("%s has transcripts in several languages. To use one, ingest it by its name.", item.media)
        paths = []
    best = max(paths, key=lambda path: (bool(scripts[path].names), scripts[path].has_speakers), default=None)
    return replace(item, transcript=best and str(best), transcript_copies=())


def _transcript_items(paths: Sequence[Path], known: Mapping[str, Episode]) -> list[Episode]:
    """Transcripts of one name that have no recording. Those with the same words are one episode."""
    items = {known[str(path)].media: known[str(path)] for path in paths if str(path) in known}
    if all(str(path) in known for path in paths):
        return list(items.values())
    scripts = _scripts(paths)
    by_words: dict[str, str] = {}
    for path in sorted(scripts, key=lambda path: (str(path) not in known, not scripts[path].names)):
        item = known.get(str(path)) or replace(_item(path), transcript=str(path))
        first = by_words.setdefault(re.sub(r"\W", "", "".join(word.text for word in scripts[path].words)), item.media)
        if first == item.media or item.episode_id:
            items.setdefault(item.media, item)
        else:
            items[first] = replace(items[first], transcript_copies=(*items[first].transcript_copies, str(path)))
    return list(items.values())


def _scripts(paths: Iterable[Path]) -> dict[Path, Script]:
    scripts = {}
    for path in paths:
        try:
            scripts[path] = read_script(Path(_checked(path)))
        except PodfactsError as error:
            # Chapters and downloaders' notes are JSON too.
            if not (isinstance(error, NoTranscriptError) and path.suffix.lower() == ".json"):
                log.warning("%s It is left out.", error)
    return scripts


def _recording_item(path: Path) -> Episode:
    from ..speech.decoding import probe_duration_s

    return replace(_item(path), duration_s=probe_duration_s(path, str(path)) or None)


def _item(path: Path) -> Episode:
    return Episode(episode_id="", show_id="", guid=path.stem, title=path.stem, media=_checked(path))


def _checked(path: Path) -> str:
    if str(path) != str(path).encode(errors="replace").decode():
        raise PodfactsError(f"The name of {str(path)!a} is not valid Unicode. Rename it.")
    return str(path)


def _is_recording(path: Path) -> bool:
    return path.suffix.lower() in MEDIA_SUFFIXES


def _format_rank(transcript: Path) -> tuple[int, Path]:
    return TRANSCRIPT_SUFFIXES.index(transcript.suffix.lower()), transcript


def _name(path: Path) -> str:
    return str(path.parent / path.stem.casefold())


def _names_it_may_bear(transcript: Path) -> list[str]:
    """Those of the recordings that "talk.vtt", "talk.mp3.vtt" or "talk.en.vtt" can belong to."""
    stem = Path(_name(transcript))
    return [str(stem), _name(stem)] if _is_recording(stem) or _has_language_tag(transcript) else [str(stem)]


def _has_language_tag(transcript: Path) -> bool:
    return bool(_LANGUAGE_TAG.search(transcript.stem.casefold()))


def _by_name(paths: Iterable[Path]) -> dict[str, list[Path]]:
    named = defaultdict(list)
    for path in paths:
        named[_name(path)].append(path)
    return named


def _paths(folder: Path, archive_home: Path) -> list[Path]:
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and Path(parent, name) != archive_home]
        visible = (Path(parent, name) for name in names if not name.startswith("."))
        paths += (path for path in visible if _is_recording(path) or path.suffix.lower() in TRANSCRIPT_SUFFIXES)
        if len(paths) > MAX_EPISODES:
            raise PodfactsError(f"{folder} holds more than the limit of {MAX_EPISODES:,} recordings and transcripts.")
    return sorted(paths)
