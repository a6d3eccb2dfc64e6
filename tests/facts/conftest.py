import pytest
from spoken_text import FixedAnswer, ListedNames, spoken

from podfacts.graph.extraction.extractor import extract_facts


@pytest.fixture
def facts_of(tmp_path):
    def extract(*turns, language="en", answer=None):
        llm = None if answer is None else lambda: FixedAnswer(answer)
        return extract_facts(*spoken(*turns, language=language), llm, ListedNames, tmp_path / str(answer)).facts

    return extract


@pytest.fixture
def statements(facts_of):
    return lambda *turns, **options: [fact.statement.replace("{speaker}", "S") for fact in facts_of(*turns, **options)]
