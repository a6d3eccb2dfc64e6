from ..core.models import NONE
from ..core.records.facts import Facts
from ..core.slots import FACTS, REFINEMENT, TRANSCRIPT
from ..core.store import Summary
from ..graph.extraction.extractor import FACTS_VERSION, extract_facts
from ..graph.extraction.models import Models
from ..graph.extraction.recognizers import choose_recognizer, load_recognizer
from ..graph.vectors import choose_vector_model, load_encoder
from ..refinement.runtimes.selection import choose_llm, load_llm
from .stage import Stage
from .workspace import EpisodeWork

_PREVIEW_FACTS = 3


def _extract(work: EpisodeWork) -> Facts:
    llm = choose_llm(work.archive, work.settings.llm)
    recognizer = choose_recognizer(work.archive, work.settings.ner_model)
    encoder = choose_vector_model(work.archive, work.settings.vector_model)
    models = Models(
        work.cache_folder(FACTS, llm, recognizer, encoder),
        None if llm == NONE else lambda: load_llm(llm),
        None if recognizer == NONE else lambda: load_recognizer(recognizer),
        None if encoder == NONE else lambda: load_encoder(encoder),
    )
    return extract_facts(work.read(TRANSCRIPT), work.read(REFINEMENT).passages, models, work.settings.least_fact_score)


def _summarise(work: EpisodeWork, result: Facts) -> Summary:
    return {
        "facts": len(result.facts),
        "mentions": len(result.mentions),
        "relations": sum(len(fact.relations) for fact in result.facts),
        "preview": " ".join(fact.statement for fact in result.facts[:_PREVIEW_FACTS]) or None,
    }


facts = Stage(
    FACTS,
    "The statements, entities and relations of one episode, each tied to its words and free of speakers' names.",
    version=FACTS_VERSION,
    reads=("transcript", "refinement.passages"),
    after=("verification",),
    inputs=lambda work: work.settings.least_fact_score,
    roles=lambda state: ("llm", "names in text", "sentence vectors"),
    make=_extract,
    summarise=_summarise,
)
