from collections.abc import Sequence

from ..core.cache import cached
from ..core.records.turns import Identification, Naming, Turn, TurnEdit
from ..core.slots import AUDIO, DIARIZATION, IDENTIFICATION, TRANSCRIPT
from ..core.store import Summary
from ..feeds.transcripts.voices import script_turns
from ..speech.identification.decisions import turn_edits
from ..speech.identification.roster import IDENTIFICATION_VERSION, name_voices
from ..speech.identification.turns import find_turns
from .stage import Stage
from .workspace import EpisodeWork


def _namings(work: EpisodeWork) -> tuple[Naming, ...]:
    return name_voices(work.archive, work.workspace.roster, work.episode)


def _edits(work: EpisodeWork) -> tuple[TurnEdit, ...]:
    return turn_edits(work.archive, work.episode_id)


def edited_turns(work: EpisodeWork, edits: Sequence[TurnEdit]) -> tuple[Turn, ...]:
    """Kept apart from the names, so that renaming a voice does not score the frames again."""
    stamps = work.state().finished
    if "voices" in stamps[AUDIO.name].parts and (script := work.read(AUDIO).script):
        return script_turns(script, edits)
    return cached(
        work.folder / "cache" / "turns",
        (IDENTIFICATION_VERSION, stamps[TRANSCRIPT.name].digest, stamps[DIARIZATION.name].digest, edits),
        tuple[Turn, ...],
        lambda: find_turns(work.folder, work.read(TRANSCRIPT), work.read(DIARIZATION), edits),
    )


def _summarise(work: EpisodeWork, result: Identification) -> Summary:
    def listed(*, suggestion: bool) -> str | None:
        namings = (naming for naming in result.namings if naming.suggestion == suggestion)
        return ", ".join(f"{naming.voice}: {naming.name} ({naming.method})" for naming in namings) or None

    return {
        "voices": len({turn.voice for turn in result.turns}),
        "named": listed(suggestion=False),
        "suggested": listed(suggestion=True),
        "turns": len(result.turns),
        "near_ties": sum(turn.near_tie for turn in result.turns),
    }


identification = Stage(
    IDENTIFICATION,
    "The turns of one episode, the names that the roster gives its voices, and which turns are near ties.",
    version=IDENTIFICATION_VERSION,
    reads=("transcript", "diarization"),
    after=("roster",),
    inputs=lambda work: (_namings(work), _edits(work)),
    make=lambda work: Identification(edited_turns(work, _edits(work)), _namings(work)),
    parts=lambda result: {"turns": result.turns},
    summarise=_summarise,
)
