from ..core.episode_state import EpisodeState
from ..core.models import NONE
from ..core.records.turns import Refinement
from ..core.slots import IDENTIFICATION, REFINEMENT, TRANSCRIPT
from ..core.store import Summary
from ..refinement.refiner import REFINEMENT_VERSION, refine
from ..refinement.runtimes.selection import choose_llm, load_llm
from .stage import Stage
from .workspace import EpisodeWork


def _has_near_ties(state: EpisodeState) -> bool:
    return bool(state.finished[IDENTIFICATION.name].summary["near_ties"])


def _refine(work: EpisodeWork) -> Refinement:
    model = choose_llm(work.archive, work.settings.llm) if _has_near_ties(work.state()) else NONE
    llm = None if model == NONE else lambda: load_llm(model)
    return refine(work.read(TRANSCRIPT), work.read(IDENTIFICATION), llm, work.cache_folder(REFINEMENT, model))


def _summarise(work: EpisodeWork, result: Refinement) -> Summary:
    return {
        "near_ties": len(result.decisions),
        "settled": sum(decision.settled for decision in result.decisions),
        "moved": sum(decision.voice != decision.acoustic_voice for decision in result.decisions),
        "turns": len(result.turns),
    }


refinement = Stage(
    REFINEMENT,
    "The turns of one episode after a local LLM has weighed each near tie in its masked context.",
    version=REFINEMENT_VERSION,
    reads=("transcript", "identification.turns"),
    roles=lambda state: ("llm",) if _has_near_ties(state) else (),
    make=_refine,
    parts=lambda result: {"passages": result.passages},
    summarise=_summarise,
)
