"""Near ties settled by how likely an LLM finds the dialogue under each candidate voice."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from ..core.cache import cached
from ..core.files import digest
from ..core.language_model import LanguageModel
from ..core.records.speech import Transcript
from ..core.records.turns import Decision, Identification, Refinement, Turn
from .calibration import CALIBRATION, SETTLED_FROM, combine, softmax
from .window import PREAMBLE, WORDS_AFTER, WORDS_BEFORE, WORDS_OF_TARGET, Window, window_around

_CODE_VERSION = 1
REFINEMENT_VERSION = digest(_CODE_VERSION, PREAMBLE, WORDS_BEFORE, WORDS_OF_TARGET, WORDS_AFTER, CALIBRATION)

BACKCHANNEL_WORDS = 3
_PLAUSIBLE_SHARE = 0.5  # Of the best candidate's probability: below it a neighbour is not even suggested.


def refine(
    transcript: Transcript,
    identification: Identification,
    llm: Callable[[], LanguageModel] | None,
    cache_folder: Path,
) -> Refinement:
    """`llm` is called at most once, and only for a window that `cache_folder` does not hold."""
    load = cache(llm) if llm else None
    turns = identification.turns
    phantoms = _phantom_voices(turns)
    decisions: dict[int, Decision] = {}
    for index, turn in enumerate(turns):
        if not turn.near_tie:
            continue
        window = window_around(transcript, turns, index)
        acoustics = turn.candidates or {turn.voice: 0.0}
        if load and len(acoustics) > 1 and window.is_informative:
            likelihoods = log_likelihoods(window, acoustics, load, cache_folder)
            changes = {voice: window.changes(voice) for voice in acoustics}
            probabilities = combine(acoustics, likelihoods, changes, transcript.language)
            voice = _likeliest(turn, probabilities, phantoms)
            settled = probabilities[voice] >= SETTLED_FROM and voice not in phantoms
        else:
            probabilities = softmax(acoustics)
            voice = _nearest_neighbour(turns, index, probabilities) or _likeliest(turn, probabilities, phantoms)
            settled = False
        rounded = {candidate: round(probability, 4) for candidate, probability in probabilities.items()}
        decisions[index] = Decision(
            turn.first_word, turn.end_word, turn.voice, voice, settled, window.dialogue().strip(), rounded
        )
    return Refinement(_decided_turns(turns, decisions), tuple(decisions.values()))


def log_likelihoods(
    window: Window, voices: Iterable[str], llm: Callable[[], LanguageModel], cache_folder: Path
) -> dict[str, float]:
    """How likely the window is if each of `voices` speaks its doubtful turn."""

    def score(passages: Sequence[tuple[str, str]]) -> float:
        return cached(
            cache_folder,
            passages,
            float,
            lambda: math.fsum(llm().log_likelihoods(prefix, [text])[0] for prefix, text in passages),
        )

    # In the order of their text, because the order of candidates could carry the acoustic guess.
    return {voice: score(window.passages(voice)) for voice in sorted(voices, key=window.dialogue)}


def _phantom_voices(turns: Sequence[Turn]) -> set[str]:
    """Voices made only of doubtful backchannels. Diarizers invent them."""
    real = {turn.voice for turn in turns if not turn.near_tie or turn.end_word - turn.first_word > BACKCHANNEL_WORDS}
    return {turn.voice for turn in turns} - real


def _likeliest(turn: Turn, probabilities: dict[str, float], phantoms: set[str]) -> str:
    """A phantom gives up its turn but not its probability, so that a real, brief speaker gets no other's name."""
    return max(probabilities, key=lambda voice: (voice not in phantoms, probabilities[voice], voice == turn.voice))


def _nearest_neighbour(turns: Sequence[Turn], index: int, probabilities: dict[str, float]) -> str | None:
    """The voice of the closer adjacent reliable turn, among those that the acoustics allow."""
    turn = turns[index]
    least = _PLAUSIBLE_SHARE * max(probabilities.values())
    neighbours = [
        other
        for other in turns[max(0, index - 1) : index + 2]
        if not other.near_tie and probabilities.get(other.voice, 0.0) >= least
    ]
    neighbours.sort(key=lambda other: max(other.start_s - turn.end_s, turn.start_s - other.end_s))
    return neighbours[0].voice if neighbours else None


def _decided_turns(turns: Sequence[Turn], decisions: dict[int, Decision]) -> tuple[Turn, ...]:
    """A settled turn joins its reliable neighbours of the same voice. Other boundaries stay."""
    result: list[Turn] = []
    previous_settled = False
    for index, turn in enumerate(turns):
        decision = decisions.get(index)
        settled = decision is not None and decision.settled
        if decision:
            turn = replace(
                turn, voice=decision.voice, near_tie=not settled, candidates={} if settled else turn.candidates
            )
        last = result[-1] if result else None
        if last and (settled or previous_settled) and last.voice == turn.voice and not (last.near_tie or turn.near_tie):
            result[-1] = replace(last, end_word=turn.end_word, end_s=max(last.end_s, turn.end_s))
        else:
            result.append(turn)
        previous_settled = settled
    return tuple(result)
