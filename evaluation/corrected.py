"""Episodes that the user has corrected in full, as references for what podfacts finds without those corrections."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..core.archive import Archive
from ..core.episode_state import EpisodeState
from ..core.errors import PodfactsError
from ..core.records.feed import Episode
from ..core.records.speech import SHORTEST_S, Speech
from ..core.records.turns import Identification, Naming, Refinement
from ..core.slots import IDENTIFICATION
from ..feeds.transcripts.labels import name_in
from ..speech.identification.decisions import anchored_decisions, turn_edits
from .labels import some_of
from .reference import Line, Reference
from .results import Results
from .scoring import Trial
from .speech_errors import Rules

# Finds an episode's turns as if the user had moved no word, and refines them.
Unedited = Callable[[Episode], tuple[Identification, Refinement]]


def fully_corrected(archive: Archive, episodes: Sequence[Episode]) -> list[Episode]:
    """Those in which the user has given or confirmed the name of every voice that is long enough to have one."""

    def is_complete(results: Results) -> bool:
        namings = results.identification.namings if results.identification else ()
        open_voices = {turn.voice for turn in results.turns} - {n.voice for n in namings if n.method == "correction"}
        return all(
            sum(turn.end_s - turn.start_s for turn in results.turns if turn.voice == voice) < SHORTEST_S
            for voice in open_voices
        )

    identified = (episode for episode in episodes if _is_identified(archive, episode))
    corrected = (episode for episode in identified if anchored_decisions(archive, episode.episode_id))
    return [episode for episode in corrected if is_complete(Results.of(archive, episode))]


def corrected_trial(
    archive: Archive, episode: Episode, namings: Sequence[Naming], unedited: Unedited, rules: Rules
) -> Trial:
    """`namings` are those that podfacts gives without the corrections."""
    if not _is_identified(archive, episode):
        raise PodfactsError(f'"{episode.title}" has no turns yet. First run: podfacts ingest')
    corrected = found = Results.of(archive, episode)
    if turn_edits(archive, episode.episode_id):
        identification, refinement = unedited(episode)
        found = replace(corrected, identification=identification, refinement=corrected.refinement and refinement)
    notes = ["The reference is your corrections, which show confusion, names and cpWER but not DER or WER."]
    if not anchored_decisions(archive, episode.episode_id):
        notes.append("You have corrected nothing in it, so what podfacts found is taken as true.")
    reference = _reference(corrected, found)
    if unnamed := [label for label in reference.speakers if not name_in(label)]:
        notes.append(f"You left {some_of(unnamed)} without a name, so any name for that speech counts as wrong.")
    return Trial(reference, found.renamed(namings), rules, is_corrected=True, notes=tuple(notes))


def _reference(corrected: Results, found: Results) -> Reference:
    """A near tie that the user left alone is taken as right, and a voice left without a name has none."""
    names = {each.turn.voice: each.speaker for each in corrected.named_turns() if each.speaker}
    speech = found.moved(found.unrefined().speech(), found.unrefined().turns, corrected.turns)
    transcript = corrected.transcript
    return Reference(
        tuple(Speech(each.start_s, each.end_s, names.get(each.voice, each.voice)) for each in speech),
        tuple(
            Line(names.get(turn.voice, turn.voice), transcript.text(turn.first_word, turn.end_word))
            for turn in corrected.turns
            if transcript
        ),
    )


def _is_identified(archive: Archive, episode: Episode) -> bool:
    return IDENTIFICATION.name in EpisodeState(archive.episode_folder(episode.episode_id)).finished
