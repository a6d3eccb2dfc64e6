"""Transcripts with the published names, one file for each episode. A suggestion is never written as a name."""

import html
import json
import re
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...core.files import write_atomically
from ..search.passages import Piece, located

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


class Turn(NamedTuple):
    speaker: str
    text: str
    words: list[tuple[str, float, float]]  # With their times.


class Script(NamedTuple):
    episode_id: str
    title: str
    turns: list[Turn]

    def paragraphs(self) -> Iterator[Line]:
        for speaker, text, words in self.turns:
            yield Line(words[0][1], words[-1][2], speaker, " ".join(text.split()))

    def cues(self) -> Iterator[Line]:
        for turn in self.turns:
            words = located(turn.text, turn.words)
            first = words[0]
            for last, word in pairwise(words):
                if _ends_before(turn.text[first.first : last.end].lstrip(), first.start_s, word):
                    yield _cue(turn, first, last)
                    first = word
            yield _cue(turn, first, words[-1])


def _cue(turn: Turn, first: Piece, last: Piece) -> Line:
    # Players skip or refuse a cue that takes no time.
    end_s = last.end_s if last.end_s > first.start_s else round(first.start_s + _BRIEF_CUE_S, 3)
    return Line(first.start_s, end_s, turn.speaker, " ".join(turn.text[first.first : last.end].split()))


def _ends_before(cue: str, start_s: float, word: Piece) -> bool:
    too_long = len(cue) + word.end - word.first > _CUE_CHARACTERS or word.end_s - start_s > _CUE_S
    return too_long or cue.endswith((".", "?", "!"))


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
    # DuckDB finds a range of rows at once, but reads every word's episode_id to find one episode's.
    episodes = database.execute(
        """SELECT episode_id, title, min(words.rowid), max(words.rowid)
           FROM episodes JOIN words USING (episode_id) SEMI JOIN turns USING (episode_id)
           WHERE $1 IS NULL OR episode_id = $1 GROUP BY episode_id, title ORDER BY 1""",
        [episode_id],
    ).fetchall()
    for key, title, first_row, last_row in episodes:
        path = folder / f"{key}.{form.removeprefix('podcast-')}"
        write_atomically(path, WRITERS[form](Script(key, title, _turns(database, key, first_row, last_row))).encode())
        yield path


def _turns(database: "DuckDBPyConnection", episode_id: str, first_row: int, last_row: int) -> list[Turn]:
    sql = "SELECT turn_id, coalesce(speaker, if(near_tie, 'UNCERTAIN', voice)), text FROM turns WHERE episode_id = ?"
    turns = {key: (speaker, text) for key, speaker, text in database.execute(sql, [episode_id]).fetchall()}
    rows = database.execute(
        """SELECT turn_id, word, start_s, end_s FROM words
           WHERE rowid BETWEEN ? AND ? AND episode_id = ? ORDER BY position""",
        [first_row, last_row, episode_id],
    ).fetchall()
    return [Turn(*turns[key], [row[1:] for row in words]) for key, words in groupby(rows, itemgetter(0))]
