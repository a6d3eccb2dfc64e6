import logging
import re
import tempfile
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spoken_text import FixedAnswer, ListedNames, spoken

from podfacts.core.errors import PodfactsError
from podfacts.core.records.base import Span
from podfacts.core.records.facts import Facts, Mention
from podfacts.core.records.speech import Transcript, Word
from podfacts.graph.extraction.candidates import find_candidates
from podfacts.graph.extraction.clauses import split_clauses
from podfacts.graph.extraction.english import ENGLISH
from podfacts.graph.extraction.extractor import extract_facts
from podfacts.graph.extraction.models import Models
from podfacts.graph.extraction.recognizers import DEFAULT_RECOGNIZER, choose_recognizer, load_recognizer
from podfacts.graph.extraction.sentences import split_sentences
from podfacts.refinement.runtimes.selection import load_llm

TURNS = ("I work at Mozilla.", "Have you met Grace Hopper? She founded GitHub in Lisbon.", "GitHub runs on Postgres.")
TINY_LLM = "HuggingFaceTB/SmolLM2-135M-Instruct"


def not_to_be_loaded():
    raise AssertionError("a model was loaded")


def test_a_second_run_loads_no_model(tmp_path):
    first = extract_facts(*spoken(*TURNS), Models(tmp_path, lambda: FixedAnswer("Grace Hopper"), ListedNames))
    assert len(first.facts) == 3
    assert extract_facts(*spoken(*TURNS), Models(tmp_path, not_to_be_loaded, not_to_be_loaded)) == first


def test_a_damaged_answer_is_asked_for_again(tmp_path):
    first = extract_facts(*spoken(*TURNS), Models(tmp_path, None, ListedNames))
    for path in tmp_path.iterdir():
        path.write_text("{")
    assert extract_facts(*spoken(*TURNS), Models(tmp_path, None, ListedNames)) == first


def test_a_moved_boundary_redoes_only_its_passages(tmp_path):
    transcript, passages = spoken(*TURNS)
    extract_facts(transcript, passages, Models(tmp_path, lambda: FixedAnswer("Grace Hopper"), ListedNames))
    recognizer = ListedNames()
    extract_facts(transcript, [(0, 2), (2, 4), *passages[1:]], Models(tmp_path, None, lambda: recognizer))
    assert recognizer.texts == [" I work", " at Mozilla."]


def test_there_are_facts_without_any_model(tmp_path):
    found = extract_facts(*spoken("Microsoft bought GitHub in 2018."), Models(tmp_path, None, None))
    assert [fact.statement for fact in found.facts] == ["Microsoft bought GitHub in 2018."]


def test_an_empty_transcript_has_no_facts(tmp_path):
    assert extract_facts(Transcript(None, ()), [], Models(tmp_path, not_to_be_loaded, not_to_be_loaded)) == Facts()


def test_a_name_that_whisper_wrote_as_two_words_is_one_mention(tmp_path):
    texts = [" Google", " uses", " Node", ".js", " on", " 1", ",000", " servers."]
    transcript = Transcript("en", tuple(Word(index, index + 1, text) for index, text in enumerate(texts)))
    found = extract_facts(transcript, [(0, 8)], Models(tmp_path, None, ListedNames))
    assert found.mentions[1] == Mention("Node.js", "product", 2, 4)
    assert found.facts[0].statement == "Google uses Node.js on 1,000 servers."


def test_no_fact_spans_speech_that_was_lost(tmp_path):
    transcript, passages = spoken("Microsoft has | bought Mozilla in Lisbon.")
    assert extract_facts(transcript, passages, Models(tmp_path, None, ListedNames)).facts
    with_gap = msgspec.structs.replace(transcript, gaps=(Span(0.6, 1.6),))
    assert not extract_facts(with_gap, passages, Models(tmp_path, None, ListedNames)).facts


def test_a_language_without_rules_gives_whole_sentences_and_says_so(tmp_path, caplog):
    claim = "Yo trabajé diez años en Mozilla con mucha gente."
    said = f"Hola a todos. ¿Trabajaste diez años en Mozilla con mucha gente? {claim}"
    with caplog.at_level(logging.INFO):
        found = extract_facts(
            *spoken(said, language="es"), Models(tmp_path, not_to_be_loaded, lambda: ListedNames("en"))
        )
    assert [fact.statement for fact in found.facts] == [claim]
    assert "no fact rules for the language 'es'" in caplog.text
    assert "lacks the language 'es'" in caplog.text


PIECES = [
    *("I", "we", "it", "She", "my", "not", "never", "maybe", "if", "and", "So,", "um,", "that", "the", "|", '"', "..."),
    *("works at", "bought", "think", "is", "I'm", "Mozilla", "Grace Hopper", "Rust.", "servers.", "12", "ich", "habe"),
    *("Microsoft bought GitHub in 2018.", "I don't use Postgres for games", "'s", "-", "。", "😀"),
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=25), max_size=4), st.sampled_from(["en", "de", "ja", None]))
def test_facts_lie_in_one_passage_and_keep_its_negations_hedges_and_numbers(turns, language):
    transcript, passages = spoken(*map(" ".join, turns), language=language)
    with tempfile.TemporaryDirectory() as folder:
        found = extract_facts(transcript, passages, Models(Path(folder), None, ListedNames))
    for span in (*found.facts, *found.mentions):
        assert any(first <= span.first_word < span.end_word <= end for first, end in passages)
    guarded = re.compile(r"n't|\b(?:not|never|maybe|if|\d+)\b")
    for fact in found.facts:
        quote = transcript.text(fact.first_word, fact.end_word)
        assert guarded.findall(fact.statement.lower()) == guarded.findall(quote.lower())


def test_none_is_passed_through_as_the_recognizer(archive):
    assert choose_recognizer(archive, "none") == "none"


@pytest.mark.model
def test_the_real_models_find_names_and_a_relation_and_invent_nothing(archive, tmp_path):
    assert choose_recognizer(archive, "auto") == DEFAULT_RECOGNIZER
    said = ("Have you met Linus Torvalds? He studied at a Finnish university.", "I worked for Nokia in Helsinki.")
    llm, recognizer = lambda: load_llm(TINY_LLM), lambda: load_recognizer(DEFAULT_RECOGNIZER)
    found = extract_facts(*spoken(*said), Models(tmp_path, llm, recognizer))
    names = {mention.name: mention.kind for mention in found.mentions}
    assert names == {"Nokia": "organisation", "Helsinki": "place", "Linus Torvalds": "person"}
    assert [relation.object for relation in found.facts[1].relations] == ["Nokia"]
    assert found.facts[0].statement == "Linus Torvalds studied at a Finnish university."


@pytest.mark.model
def test_the_english_recognizer_takes_no_german_noun_for_a_name(tmp_path):
    said = "Die Regierung hat das Gesetz zur Netzneutralität gestern in Frankreich mit Angela Merkel besprochen."
    found = extract_facts(
        *spoken(said, language="de"), Models(tmp_path, None, lambda: load_recognizer(DEFAULT_RECOGNIZER))
    )
    assert {mention.name for mention in found.mentions} == {"Frankreich", "Angela Merkel"}


@pytest.mark.model
def test_names_are_found_beyond_the_recognizers_window():
    text = "and so it went on. " * 110 + "Then Angela Merkel came."
    assert [text[name.start : name.end] for name in load_recognizer(DEFAULT_RECOGNIZER).names(text)] == [
        "Angela Merkel"
    ]


@pytest.mark.model
def test_a_folder_without_a_recognizer_gets_a_clear_error(tmp_path):
    with pytest.raises(PodfactsError, match="not a model that finds names"):
        load_recognizer(str(tmp_path))


def test_a_relation_is_kept_whatever_score_is_asked_for(tmp_path):
    said = spoken("Microsoft bought GitHub in 2018.", "Honey bees visit two million flowers for a pound of honey.")
    [fact] = extract_facts(*said, Models(tmp_path, None, ListedNames), least_score=1).facts
    assert [relation.predicate for relation in fact.relations] == ["acquired"]


@pytest.mark.parametrize(
    ("second", "is_joined"), [("Rye needs little water.", True), ("Goats need little water.", False)]
)
def test_a_sentence_may_join_the_one_before_if_they_share_a_noun(second, is_joined):
    transcript, [passage] = spoken(f"Farmers in Norway grow rye. {second}")
    clauses = split_clauses(split_sentences(transcript, *passage, ENGLISH), ENGLISH)
    assert any(len(candidate.clauses) == 2 for candidate in find_candidates(clauses, ENGLISH)) is is_joined
