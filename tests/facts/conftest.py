import pytest
from spoken_text import FixedAnswer, ListedNames, spoken

from podfacts.graph.extraction.extractor import extract_facts
from podfacts.graph.extraction.models import Models
from podfacts.graph.extraction.selector import Weights


@pytest.fixture
def extracted(tmp_path):
    def extract(*turns, language="en", answer=None):
        llm = None if answer is None else lambda: FixedAnswer(answer)
        return extract_facts(*spoken(*turns, language=language), Models(tmp_path / str(answer), llm, ListedNames))

    return extract


@pytest.fixture
def facts_of(extracted, monkeypatch):
    """With a selector that keeps all that the rules allow, so that these tests do not hang on its weights."""
    monkeypatch.setattr(Weights, "judge", lambda *_: (0.9, "claim"))
    return lambda *turns, **options: extracted(*turns, **options).facts


@pytest.fixture
def statements(facts_of):
    return lambda *turns, **options: [fact.statement.replace("{speaker}", "S") for fact in facts_of(*turns, **options)]
