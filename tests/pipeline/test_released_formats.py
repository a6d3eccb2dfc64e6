"""An archive stored by a release opens whole in every later one. Never regenerate these folders."""

import shutil

from support import ROOT, podfacts, rows

from podfacts.core.archive import Archive
from podfacts.graph.warehouse.republishing import republish

WITHOUT_MODELS = {"PODFACTS_LLM": "none", "PODFACTS_NER_MODEL": "none", "PODFACTS_VECTOR_MODEL": "none"}


def test_format_1_gives_its_words_facts_enrolment_and_correction(tmp_path):
    home = shutil.copytree(ROOT / "tests" / "data" / "format-1", tmp_path / "home")
    republish(Archive.open(home))
    facts = dict(rows(home, "SELECT speaker, count(*) FROM facts GROUP BY 1"))
    assert facts == {"Alice Morgan": 12, "Nora Bennett": 5, "Tom Fletcher": 10}
    podfacts(home, "voices", "name", "lighthouses", "SPEAKER_01", "Tom Fletcher", **WITHOUT_MODELS)
    assert rows(home, "SELECT count(*) FROM words") == [(571,)]
    speakers = rows(home, "SELECT DISTINCT speaker FROM facts ORDER BY 1")
    assert speakers == [("Alice Morgan",), ("Nora Bennett",), ("Tom Fletcher",)]
    assert {("Alice Morgan", "correction"), ("Nora Bennett", "enrolment")} <= set(
        rows(home, "SELECT speaker, method FROM voices")
    )
