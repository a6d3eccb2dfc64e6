from ..core.episode_state import EpisodeState
from ..core.models import NONE
from ..core.records.turns import Identification, Refinement
from ..core.slots import IDENTIFICATION, REFINEMENT, TRANSCRIPT
from ..core.store import Summary
from ..refinement.refiner import REFINEMENT_VERSION, refine
from ..refinement.runtimes.selection import choose_llm, load_llm, require_llm
from .stage import Stage
from .workspace import EpisodeWork


def _has_near_ties(state: EpisodeState) -> bool:
    return bool(state.finished[IDENTIFICATION.name].summary["near_ties"])


def refine_turns(work: EpisodeWork, identification: Identification) -> Refinement:
    needed = any(turn.near_tie for turn in identification.turns)
    model = choose_llm(work.archive, work.settings.llm) if needed else NONE
    if model != NONE:
        require_llm(model)  # Also where the cues settle every near tie, so that a mistyped model shows at once.
    llm = None if model == NONE else lambda: load_llm(model)
    return refine(work.read(TRANSCRIPT), identification, llm, work.cache_folder(REFINEMENT, model))


def _summarise(work: EpisodeWork, result: Refinement) -> Summary:
    return {
        "near_ties": len(result.decisions),
        "sent_to_llm": sum(bool(decision.llm_scores) for decision in result.decisions),
        "settled": sum(decision.settled for decision in result.decisions),
        "moved": sum(decision.voice != decision.acoustic_voice for decision in result.decisions),
        "turns": len(result.turns),
    }


refinement = Stage(
    REFINEMENT,
    "The turns of one episode after each near tie was weighed in its masked context, by cues and a local LLM.",
    version=REFINEMENT_VERSION,
    reads=("transcript", "identification.turns"),
    roles=lambda state: ("llm",) if _has_near_ties(state) else (),
    make=lambda work: refine_turns(work, work.read(IDENTIFICATION)),
    parts=lambda result: {"passages": result.passages},
    summarise=_summarise,
)
