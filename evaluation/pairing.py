"""Finding the references among files and folders, and the episode that each belongs to."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path, PurePosixPath

from ..core.errors import PodfactsError
from ..core.records.base import Record
from ..core.records.feed import Episode
from ..feeds.addresses import file_name
from ..feeds.transcripts.reading import NoTranscriptError
from .labels import plain, some_of
from .nist import read_rttm, read_stm, read_uem
from .reference import Reference
from .transcripts import read_transcript

# Where an episode has several files, the first of these gives its times, and the first with words its words.
_KINDS = (".rttm", ".stm", ".json", ".vtt", ".srt", ".txt", ".uem")
_NIST_READERS = {".rttm": read_rttm, ".stm": read_stm, ".uem": read_uem}
_MAYBE_SOMETHING_ELSE = (".json", ".txt")


class Skipped(Record, frozen=True):
    """References that cannot be scored, for one reason."""

    references: list[str]
    reason: str

    def __str__(self) -> str:
        return f"{some_of(self.references)}: {self.reason}"


@dataclass(frozen=True)
class Pairing:
    references: dict[Episode, Reference]
    skipped: list[Skipped]


def pair_references(
    paths: Sequence[Path], episodes: Sequence[Episode], is_heard: Callable[[Episode], bool], only: Episode | None = None
) -> Pairing:
    """With `only`, every reference is of that episode, whatever it is called."""
    index = _index(episodes)
    found: dict[Episode, dict[str, tuple[str, Reference]]] = defaultdict(dict)
    skipped: dict[str, list[str]] = defaultdict(list)
    for path, is_named in _files(paths).items():
        stems = list(_stems(path))
        if not is_named and _kind(path) in _MAYBE_SOMETHING_ELSE and not (only or _called(stems, index)):
            continue
        recordings = _read(path, is_named=is_named)
        for recording, reference in recordings.items():
            source = str(path) if len(recordings) == 1 else f"{recording} in {path}"
            names = [*(stems if len(recordings) == 1 else ()), *_stems(PurePosixPath(recording))]
            called = [only] if only else _called(names, index)
            heard = list(filter(is_heard, called))
            if len(heard) != 1:
                skipped[_obstacle(names, called, heard, index)].append(source)
            elif not is_named and _is_prose(reference):
                skipped["it may be notes and no transcript. Give the file itself, not its folder."].append(source)
            elif earlier := found[heard[0]].get(_kind(path)):
                raise PodfactsError(f'{earlier[0]} and {source} are both references for "{heard[0].title}". Give one.')
            else:
                found[heard[0]][_kind(path)] = source, reference
    references = {
        episode: reduce(Reference.completed_by, (files[kind][1] for kind in _KINDS if kind in files)).in_one_spelling()
        for episode, files in found.items()
        if files.keys() != {".uem"}
    }
    return Pairing(references, [Skipped(sources, reason) for reason, sources in skipped.items()])


def _files(paths: Sequence[Path]) -> dict[Path, bool]:
    """Each file once, and whether the user named it and not only its folder."""
    files: dict[Path, tuple[Path, bool]] = {}
    for path in paths:
        if not path.exists():
            raise PodfactsError(f"{path} does not exist.")
        inside = (file for file in sorted(path.rglob("*")) if file.suffix.lower() in _KINDS and file.is_file())
        visible = [file for file in inside if not any(part[0] == "." for part in file.relative_to(path).parts)]
        files |= {file.resolve(): (file, file == path) for file in (visible if path.is_dir() else [path])}
    return dict(files.values())


def _kind(path: Path) -> str:
    """Notepad saves episode.rttm as episode.rttm.txt."""
    return next((kind for kind in _KINDS if kind in map(str.lower, path.suffixes[-2:])), ".txt")


def _read(path: Path, *, is_named: bool) -> dict[str, Reference]:
    if reader := _NIST_READERS.get(_kind(path)):
        return reader(path)
    try:
        return {path.stem: read_transcript(path)}
    except NoTranscriptError:
        if is_named or _kind(path) not in _MAYBE_SOMETHING_ELSE:
            raise
        return {}


def _is_prose(reference: Reference) -> bool:
    return bool(reference.lines) and not reference.speakers and not reference.lines[0].span


def _stems(path: Path | PurePosixPath) -> Iterator[str]:
    """talk.en.vtt, talk.en, talk. Episode 1.5 is not episode 1."""
    yield path.name
    while path.suffix[1:2].isalpha():
        path = path.with_name(path.stem)
        yield path.name


def _index(episodes: Sequence[Episode]) -> list[dict[str, list[Episode]]]:
    """By id, by guid, by title, and by the name of the media file."""
    index: list[dict[str, list[Episode]]] = [defaultdict(list) for _ in range(4)]
    for episode in episodes:
        media = PurePosixPath(file_name(episode.media)).stem
        for table, name in zip(index, (episode.episode_id, episode.guid, episode.title, media), strict=True):
            table[_key(name)].append(episode)
    return index


def _key(name: str) -> str:
    return " ".join(word.lstrip("0") or "0" for word in plain(name).split())


def _called(names: Sequence[str], index: Sequence[dict[str, list[Episode]]]) -> list[Episode]:
    """By the first name that fits one episode alone, else by the first that fits any."""
    found = [table[key] for key in filter(None, map(_key, names)) for table in index if key in table]
    return min(found, key=lambda episodes: len(episodes) > 1, default=[])


def _obstacle(
    names: Sequence[str], called: Sequence[Episode], heard: Sequence[Episode], index: Sequence[dict[str, list[Episode]]]
) -> str:
    fix = "Name the file after the episode's id, or use --episode."
    if heard:
        return f"{len(heard)} episodes have that name ({some_of([each.episode_id for each in heard])}). {fix}"
    if called:
        return "the episode is listed, but has not been ingested yet."
    known = {key: episodes[0] for table in index[1:3] for key, episodes in table.items()}
    close = difflib.get_close_matches(_key(names[-1]), known, n=1, cutoff=0.8) if names else []
    hint = f' The closest is "{known[close[0]].title}".' if close else ""
    return f"no episode has that id, guid, title or media file name.{hint} {fix}"
