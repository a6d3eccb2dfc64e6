"""Near ties weighed by their wording and, where that is not enough, by how likely an LLM finds each reading."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path

from msgspec.structs import replace

from ..core.cache import cached
from ..core.files import digest
from ..core.language_model import LanguageModel
from ..core.records.speech import Transcript
from ..core.records.turns import BACKCHANNEL_WORDS, Decision, Identification, Refinement, Turn
from .calibration import CALIBRATION, DECIDED_ODDS, SETTLED_FROM, Scores, combine, may_settle
from .cues import cue_scores
from .window import PREAMBLE, WORDS_AFTER, WORDS_BEFORE, WORDS_OF_TARGET, Window, window_around

_CODE_VERSION = 2  # Raise it also after fitting the cues again.
REFINEMENT_VERSION = digest(_CODE_VERSION, PREAMBLE, WORDS_BEFORE, WORDS_OF_TARGET, WORDS_AFTER, CALIBRATION)


def refine(
    transcript: Transcript,
    identification: Identification,
    llm: Callable[[], LanguageModel] | None,
    cache_folder: Path,
) -> Refinement:
    """`llm` is called at most once, and only for a window that `cache_folder` does not hold."""
    ask = llm and partial(log_likelihoods, llm=cache(llm), cache_folder=cache_folder)
    turns = identification.turns
    phantoms = _phantom_voices(turns)
    decisions = {
        index: _decide(turn, window_around(transcript, turns, index), transcript.language, phantoms, ask)
        for index, turn in enumerate(turns)
        if turn.near_tie
    }
    return Refinement(_decided_turns(turns, decisions), tuple(decisions.values()))


def _decide(
    turn: Turn,
    window: Window,
    language: str | None,
    phantoms: set[str],
    ask: Callable[[Window, Iterable[str]], Scores] | None,
) -> Decision:
    acoustics = turn.candidates or {turn.voice: 0.0}
    cues = cue_scores(window, acoustics, language) if len(acoustics) > 1 and window.is_informative else {}
    likelihoods: Scores = {}
    if ask and cues and max(combine(acoustics, cues, {}, language).values()) < SETTLED_FROM:
        likelihoods = ask(window, acoustics)
    probabilities = combine(acoustics, cues, likelihoods, language)
    # A phantom gives up its turn but not its probability, so that a real, brief speaker gets no other's name.
    real = [voice for voice in probabilities if voice not in phantoms] or [turn.voice]
    best, *rivals = sorted(real, key=lambda voice: -probabilities.get(voice, 0.0))
    chance = probabilities.get(best, 0.0)
    decided = all(chance >= DECIDED_ODDS * probabilities[rival] for rival in rivals)
    sure = chance >= SETTLED_FROM and best not in phantoms and may_settle(best, acoustics, language)
    return Decision(
        turn.first_word,
        turn.end_word,
        acoustic_voice=turn.voice,
        voice=best if decided or turn.voice in phantoms else turn.voice,
        settled=bool(ask and cues) and sure,
        window=window.dialogue().strip(),
        probabilities=_rounded(probabilities),
        decided=decided,
        acoustic_scores=_rounded(acoustics),
        cue_scores=_rounded(cues),
        llm_scores=_rounded(likelihoods),
    )


def _rounded(scores: Scores) -> dict[str, float]:
    return {voice: round(score, 4) for voice, score in sorted(scores.items())}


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
