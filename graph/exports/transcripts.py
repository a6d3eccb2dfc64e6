"""Transcripts with the published names, one file for each episode. A suggestion is never written as a name."""

import html
import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...core.files import write_atomically
from ..search.passages import located

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_CUE_CHARACTERS = 84  # Two lines of subtitles.
_CUE_S = 7.0
_BRIEF_CUE_S = 0.2


class Line(NamedTuple):
    start_s: float
    end_s: float
    speaker: str
    text: str


class Script(NamedTuple):
    episode_id: str
    title: str
    turns: list[list[Line]]  # A line for each word.

    def paragraphs(self) -> Iterator[Line]:
        return map(_joined, self.turns)

    def cues(self) -> Iterator[Line]:
        for words in self.turns:
            cue: list[Line] = []
            for word in words:
                if cue and _ends_before(_joined(cue), word):
                    yield _shown(cue)
                    cue = []
                cue.append(word)
            yield _shown(cue)


def _joined(words: Sequence[Line]) -> Line:
    text = " ".join("".join(word.text for word in words).split())
    return Line(words[0].start_s, words[-1].end_s, words[0].speaker, text)


def _shown(words: Sequence[Line]) -> Line:
    """Players skip or refuse a cue that takes no time."""
    cue = _joined(words)
    return cue if cue.end_s > cue.start_s else cue._replace(end_s=round(cue.start_s + _BRIEF_CUE_S, 3))


def _ends_before(cue: Line, word: Line) -> bool:
    too_long = len(cue.text + word.text) > _CUE_CHARACTERS or word.end_s - cue.start_s > _CUE_S
    return too_long or cue.text.endswith((".", "?", "!"))


def _clock(seconds: float, point: str | None = None) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}" + (f"{point}{milliseconds:03}" if point else "")


def _text(script: Script) -> str:
    turns = (f"[{_clock(turn.start_s)}] {turn.speaker}: {turn.text}" for turn in script.paragraphs())
    return "\n\n".join([script.title, *turns]) + "\n"


def _markdown(script: Script) -> str:
    def plain(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>&#|~])", r"\\\1", text)

    turns = (f"**{plain(turn.speaker)}** ({_clock(turn.start_s)}): {plain(turn.text)}" for turn in script.paragraphs())
    return "\n\n".join([f"# {plain(script.title)}", *turns]) + "\n"


def _srt(script: Script) -> str:
    return "".join(
        f"{number}\n{_clock(cue.start_s, ',')} --> {_clock(cue.end_s, ',')}\n{cue.speaker}: {cue.text}\n\n"
        for number, cue in enumerate(script.cues(), 1)
    )


def _vtt(script: Script) -> str:
    return "WEBVTT\n\n" + "".join(
        f"{_clock(cue.start_s, '.')} --> {_clock(cue.end_s, '.')}\n"
        f"<v {html.escape(cue.speaker, quote=False)}>{html.escape(cue.text, quote=False)}\n\n"
        for cue in script.cues()
    )


def _podcast_json(script: Script) -> str:
    segments = [
        {"speaker": cue.speaker, "startTime": cue.start_s, "endTime": cue.end_s, "body": cue.text}
        for cue in script.cues()
    ]
    return json.dumps({"version": "1.0.0", "segments": segments}, ensure_ascii=False, indent=1)


def _rttm(script: Script) -> str:
    return "".join(
        f"SPEAKER {script.episode_id} 1 {turn.start_s:.3f} {turn.end_s - turn.start_s:.3f} <NA> <NA> "
        f"{'_'.join(turn.speaker.split())} <NA> <NA>\n"
        for turn in script.paragraphs()
    )


WRITERS: dict[str, Callable[[Script], str]] = {
    "txt": _text,
    "md": _markdown,
    "srt": _srt,
    "vtt": _vtt,
    "podcast-json": _podcast_json,
    "rttm": _rttm,
}


def export_transcripts(
    database: "DuckDBPyConnection", form: str, folder: Path, episode_id: str | None
) -> Iterator[Path]:
    episodes = database.execute(
        """SELECT episode_id, title FROM episodes SEMI JOIN turns USING (episode_id)
           WHERE $1 IS NULL OR episode_id = $1 ORDER BY 1""",
        [episode_id],
    ).fetchall()
    for key, title in episodes:
        path = folder / f"{key}.{form.removeprefix('podcast-')}"
        write_atomically(path, WRITERS[form](Script(key, title, list(_turns(database, key)))).encode())
        yield path


def _turns(database: "DuckDBPyConnection", episode_id: str) -> Iterator[list[Line]]:
    rows = database.execute(
        """SELECT coalesce(speaker, if(near_tie, 'UNCERTAIN', voice)), text, turn_id, word, w.start_s, w.end_s
           FROM words w JOIN turns t USING (episode_id, turn_id) WHERE episode_id = ? ORDER BY position""",
        [episode_id],
    ).fetchall()
    for (speaker, text, _), words in groupby(rows, key=lambda row: row[:3]):
        pieces = located(text, (word[3:] for word in words))
        yield [Line(piece.start_s, piece.end_s, speaker, text[piece.first : piece.end]) for piece in pieces]
