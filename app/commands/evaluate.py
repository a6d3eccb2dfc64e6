"""`podfacts evaluate`."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer
from typer.core import TyperGroup

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...core.files import write_atomically
from ...core.models import NONE
from ...core.records.feed import Episode
from ...core.records.speech import Speech
from ...core.records.turns import Identification, Refinement
from ...core.settings import load_settings
from ...feeds.addresses import MEDIA_SUFFIXES
from ..options import episode_among
from ..terminal import complain, print_table, say

if TYPE_CHECKING:
    from ...assets.workspace import EpisodeWork
    from ...speech.recording import Recording

AsObject = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


class _ReferencesByDefault(TyperGroup):
    """`evaluate FILE` means `evaluate references FILE`, and `evaluate --help` shows its options."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        is_named = bool(args) and args[0] in self.commands
        return super().parse_args(ctx, args if is_named else ["references", *args])


app = typer.Typer(cls=_ReferencesByDefault, help="Measure accuracy against references or your own corrections.")


@app.command(
    no_args_is_help=True,
    epilog="Also: `podfacts evaluate voice-type` measures voices, and `podfacts evaluate masked-turns` scores the LLM.",
)
def references(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="REFERENCE",
            help="RTTM, STM, UEM or transcript files, or folders of them, each named after its episode.",
        ),
    ] = None,
    corrected: Annotated[
        bool,
        typer.Option(
            "--corrected",
            help="The arguments are episodes that you have corrected in full: score what podfacts found without "
            "those corrections. With no argument, take the episodes in which you have named every voice.",
        ),
    ] = False,
    episode: Annotated[str | None, typer.Option(help="The id, guid or title of the references' one episode.")] = None,
    groups: Annotated[Path | None, typer.Option(help="A CSV table from speakers to gender, age, accent...")] = None,
    voice_type: Annotated[
        bool, typer.Option("--voice-type", help="Also group by lower and higher voices, an acoustic inference.")
    ] = False,
    collar: Annotated[
        float, typer.Option(min=0, help="Seconds left unscored around each reference boundary, half on either side.")
    ] = 0,
    skip_overlap: Annotated[bool, typer.Option("--skip-overlap", help="Leave overlapped speech unscored.")] = False,
    html: Annotated[Path | None, typer.Option(help="Also write a report with charts to this file.")] = None,
    as_json: AsObject = False,
) -> None:
    """Score the archive's voices, words and names, before and after refinement. The word `references` is optional."""
    from ...assets.workspace import Workspace
    from ...evaluation.auditor import Auditor
    from ...evaluation.corrected import fully_corrected
    from ...evaluation.report import render_report
    from ...evaluation.speech_errors import Rules
    from ..audit_tables import print_audit

    if not (sources or corrected):
        raise PodfactsError("Give a reference, or --corrected. See: podfacts evaluate --help")
    if not math.isfinite(collar):
        raise PodfactsError("--collar takes a number of seconds, such as 0.5.")
    if html and (html.is_dir() or html.suffix.lower() not in (".html", ".htm")):
        raise PodfactsError(f"--html takes the file to write, such as report.html, and not {html}.")
    workspace = Workspace(Archive.open(create=False))
    episodes = [work.episode for work in workspace.episodes()]

    def decode(each: Episode) -> "Recording":
        workspace.recordings.clear()  # One at a time: an hour takes 230 MB of disk.
        return workspace.episode(each.episode_id).recording

    auditor = Auditor(workspace.archive, episodes, Rules(collar, skip_overlap), groups, decode if voice_type else None)
    if corrected:
        named = [episode_among(workspace.shows, name) for name in filter(None, [*(sources or ()), episode])]
        if not (chosen := named or fully_corrected(workspace.archive, episodes)):
            raise PodfactsError(
                "In no episode have you named every voice. List those that you have checked from start to end: "
                "podfacts evaluate --corrected EPISODE..."
            )
        audit = auditor.against_corrections(chosen, lambda each: _unedited(workspace.episode(each.episode_id)))
    else:
        only = episode_among(workspace.shows, episode) if episode else None
        audit = auditor.against_references([Path(source) for source in sources or ()], only)
    if as_json:
        _print_json(audit)
    else:
        print_audit(audit)
    for reason in audit.skipped:
        complain(f"Not scored: {reason}")
    if html:
        write_atomically(html, render_report(audit).encode())
        complain(f"Wrote {html}")


@app.command("voice-type")
def voice_types(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE", help="Episodes, or audio files of one person each, or folders of them."),
    ],
    as_json: AsObject = False,
) -> None:
    """Measure each voice's pitch and resonance, and infer whether it sounds lower or higher."""
    from ...assets.workspace import Workspace
    from ...core.slots import DIARIZATION
    from ...evaluation.voice_type import CAVEAT, VoiceType, sounds_of, voice_type
    from ...speech.decoding import decode
    from ..audit_tables import print_voice_types

    types: dict[str, VoiceType] = {}
    for source in (each for given in sources for each in _recordings_in(given) or [given]):
        if Path(source).is_file():
            recording = decode(Path(source))
            speech = [Speech(0, recording.duration_s, source)]
        else:
            workspace = Workspace(Archive.open(create=False))
            work = workspace.episode(episode_among(workspace.shows, source).episode_id)
            speech = [Speech(at.start_s, at.end_s, f"{at.voice} ({source})") for at in work.read(DIARIZATION).speech]
            recording = work.recording
        types |= {voice: voice_type(sounds) for voice, sounds in sounds_of(recording, speech).items()}
    if as_json:
        _print_json({"voices": types, "note": CAVEAT})
    else:
        print_voice_types(types)
        say(f"\n{CAVEAT}")


@app.command()
def masked_turns(
    file: Annotated[Path, typer.Argument(help="JSON lines of masked turns, as docs/refinement.md describes.")],
    limit: Annotated[int | None, typer.Option(min=1, help="Score only this many cases.")] = None,
    as_json: AsObject = False,
) -> None:
    """Score how often the LLM finds the speaker of a masked turn."""
    from ...refinement.masked_turns import evaluate_masked_turns
    from ...refinement.runtimes.selection import choose_llm, load_llm

    archive = Archive.open()
    model = choose_llm(archive, load_settings(archive).llm)
    if model == NONE:
        raise PodfactsError("There is no LLM to evaluate: the setting llm is none.")
    figures = {"model": model} | evaluate_masked_turns(file, load_llm(model), limit)
    if as_json:
        print(json.dumps(figures))
    else:
        print_table(["figure", "value"], figures.items())


def _recordings_in(folder: str) -> list[str]:
    return [str(path) for path in sorted(Path(folder).rglob("[!.]*")) if path.suffix.lower() in MEDIA_SUFFIXES]


def _unedited(work: "EpisodeWork") -> tuple[Identification, Refinement]:
    from ...assets.identification import edited_turns
    from ...assets.refinement import refine_turns

    identification = Identification(edited_turns(work, ()), ())
    return identification, refine_turns(work, identification)


def _print_json(value: object) -> None:
    print(json.dumps(msgspec.to_builtins(value), indent=1))
