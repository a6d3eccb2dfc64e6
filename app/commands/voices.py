"""`podfacts voices`: the roster and corrections. Each change is applied to the archive and published at once."""

import math
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...graph.warehouse.queries import query
from ..options import EpisodeName, episode_ids, find_episode, person_ids, seconds
from ..terminal import AsCsv, AsJson, count, print_result, print_table, say

app = typer.Typer(help="List the known people, teach new ones and correct names.", no_args_is_help=True)

Name = Annotated[
    str, typer.Argument(metavar="NAME", help="A person's full name, or their id.", autocompletion=person_ids)
]
Voice = Annotated[
    str,
    typer.Argument(
        metavar="VOICE", help="A voice of that episode, such as SPEAKER_00.", callback=lambda voice: voice.upper()
    ),
]
Namesake = Annotated[bool, typer.Option("--namesake", help="This is someone else than the known person of that name.")]

_PEOPLE = """
    SELECT name, count(DISTINCT episode_id) AS episodes, round(coalesce(sum(talk_s), 0) / 60, 1) AS minutes,
           string_agg(DISTINCT method, ', ' ORDER BY method) AS named_by, person_id
    FROM people LEFT JOIN voices ON speaker_id = person_id GROUP BY name, person_id ORDER BY minutes DESC, name"""
_VOICES = """
    SELECT voice, speaker, suggested_speaker, method, confidence, round(talk_s / 60, 1) AS minutes,
           (SELECT arg_max(left(text, 80), end_s - start_s) FROM turns t
            WHERE t.episode_id = v.episode_id AND t.voice = v.voice) AS says
    FROM voices v WHERE episode_id = ? ORDER BY voice"""


@app.command("list")
def list_(
    episode: Annotated[
        str | None, typer.Argument(help="Show this episode's voices instead.", autocompletion=episode_ids)
    ] = None,
    as_csv: AsCsv = False,
    as_json: AsJson = False,
) -> None:
    """List the people in the roster, or the voices of one episode."""
    archive = Archive.open(create=False)
    result = (
        query(archive, _VOICES, [find_episode(archive, episode).episode_id]) if episode else query(archive, _PEOPLE)
    )
    print_result(result, as_csv, as_json)


@app.command()
def enroll(
    name: Annotated[str, typer.Argument(help="The person's name, or alone a folder that holds a folder per person.")],
    files: Annotated[list[Path] | None, typer.Argument(help="Recordings of this person alone, or folders.")] = None,
    episode: Annotated[
        str | None, typer.Option(help="Take the sample from this episode.", autocompletion=episode_ids)
    ] = None,
    start: Annotated[str | None, typer.Option(help="Where the sample starts, such as 12:05.")] = None,
    end: Annotated[str | None, typer.Option(help="Where it ends.")] = None,
    namesake: Namesake = False,
) -> None:
    """Teach the roster a person's voice."""
    from ...speech.identification.corrections import enroll
    from ..enrolment import samples_by_person

    archive = Archive.open()
    people = samples_by_person(archive, name, files or [], episode, start, end)
    problems = []
    for person, read_clips in people.items():
        try:
            enroll(archive, person, read_clips(), namesake=namesake)
            say(f"Enrolled {person}.")
        except PodfactsError as error:
            problems.append(str(error))
    if len(problems) < len(people):
        _apply(archive)
    if problems:
        raise PodfactsError(" ".join(problems))


@app.command()
def name(episode: EpisodeName, voice: Voice, name: Name, namesake: Namesake = False) -> None:
    """Say who a voice is. The person is then recognised across the archive."""
    from ...speech.identification.corrections import name_voice

    archive = Archive.open(create=False)
    name_voice(archive, find_episode(archive, episode).episode_id, voice, name, namesake=namesake)
    _confirm_and_apply(archive)


@app.command()
def reassign(episode: EpisodeName, start: str, end: str, name: Name) -> None:
    """Say who speaks between two times, such as 12:05 and 12:09."""
    from ...speech.identification.corrections import reassign

    archive = Archive.open(create=False)
    reassign(archive, find_episode(archive, episode).episode_id, seconds(start), seconds(end), name)
    _confirm_and_apply(archive)


@app.command()
def split(episode: EpisodeName, voice: Voice) -> None:
    """Split a voice that holds two people."""
    from ...speech.identification.corrections import split_voice

    archive = Archive.open(create=False)
    say(f"The smaller part is now {split_voice(archive, find_episode(archive, episode).episode_id, voice)}.")
    _apply(archive)


@app.command()
def reject(episode: EpisodeName, voice: Voice) -> None:
    """Say that a voice's name or suggestion is wrong."""
    from ...speech.identification.corrections import reject

    archive = Archive.open(create=False)
    reject(archive, find_episode(archive, episode).episode_id, voice)
    _confirm_and_apply(archive)


@app.command()
def merge(
    name: Name, into: Annotated[str, typer.Argument(help="The person to keep.", autocompletion=person_ids)]
) -> None:
    """Say that two people in the roster are one."""
    from ...speech.identification.corrections import merge

    archive = Archive.open(create=False)
    merge(archive, name, into)
    _confirm_and_apply(archive)


@app.command(short_help="Delete a person's voice models for good.")
def forget(name: Name) -> None:
    """Delete a person's voice models for good, and never learn them again."""
    from ...speech.identification.corrections import forget

    archive = Archive.open(create=False)
    forget(archive, name)
    _confirm_and_apply(archive)


@app.command(short_help="Settle corrections of an earlier copy of the audio.")
def review(
    episode: Annotated[
        str | None, typer.Argument(help="The episode whose corrections to keep or drop.", autocompletion=episode_ids)
    ] = None,
    keep: Annotated[bool, typer.Option("--keep", help="Apply them to the present audio.")] = False,
    shift: Annotated[float, typer.Option(help="With --keep: the seconds by which the speech now comes later.")] = 0,
    drop: Annotated[bool, typer.Option("--drop", help="Discard them.")] = False,
) -> None:
    """List, keep or drop the corrections that were made on an earlier copy of an episode's audio."""
    from ...speech.identification.corrections import review
    from ...speech.identification.decisions import waiting_corrections

    archive = Archive.open(create=False)
    episode_id = find_episode(archive, episode).episode_id if episode else None
    if keep or drop or shift:
        if not episode_id or keep == drop or (drop and shift) or not math.isfinite(shift):
            raise PodfactsError("Give an episode, and either --drop, or --keep with an optional --shift in seconds.")
        review(archive, episode_id, shift if keep else None)
        _apply(archive)
        return
    waiting = waiting_corrections(archive)
    rows = [(key, decision.summary) for key in waiting if episode_id in (None, key) for decision in waiting[key]]
    if rows:
        print_table(["episode_id", "correction"], rows)
    else:
        say("No correction waits for review.")


@app.command()
def undo() -> None:
    """Take back the last correction."""
    from ...speech.identification.corrections import undo

    archive = Archive.open(create=False)
    say(undo(archive))
    _apply(archive)


def _confirm_and_apply(archive: Archive) -> None:
    from ...speech.identification.decisions import load_decisions

    say(f"Stored: {load_decisions(archive).standing[-1].summary}.")
    _apply(archive)


def _apply(archive: Archive) -> None:
    from ...orchestration.ingestion import open_ingestion

    with open_ingestion(archive) as ingestion:
        ingestion.apply_decisions()
    say(f"Published {archive.database}")
    # A name that is given to one voice may be at odds with the feed in the voice's other episodes.
    with suppress(PodfactsError):
        if disputed := query(archive, "SELECT episode_id FROM episodes WHERE verdict = 'disputed'").rows:
            say(f"A name is disputed in {count(len(disputed), 'episode')}. `podfacts status` says how to settle that.")
