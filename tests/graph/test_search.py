import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import podfacts
from written_show import WrittenShow

from podfacts import PodfactsError, search
from podfacts.core.models import fetch
from podfacts.graph.search.passages import located, passages, sentences
from podfacts.graph.vectors import DEFAULT_MODEL, load_encoder


def test_words_come_first_and_meaning_fills_up_under_the_same_filters(show, run):
    show.write("one", "Ann Lee: The old ropes stretch a lot!", "Bo Dale: Old ropes, old ropes forever.")
    show.write("two", "Bo Dale: Old ropes stretch, we found.", "Ann Lee: Cheese goes with any dry wine!").publish()
    found = json.loads(run("search", "old", "ROPES", "stretch", "--json"))
    assert [(each["episode"], each["kind"], each["match"]) for each in found] == [
        ("One", "claim", "words"),
        ("Two", "turn", "words"),
        ("One", "turn", "meaning"),
    ]
    assert len(search("old ropes stretch", by="words")) == len(search('"Old ropes" stretch?', by="words")) == 2
    narrowed = search("old ropes stretch", speaker="dale", show="the sh", until=date(2026, 1, 1))
    assert [each.quote for each in narrowed] == ["Old ropes, old ropes forever."]
    assert search("ropes", speaker="nobody") == search("ropes", since=date(2026, 2, 1)) == []


def test_sharp_s_and_double_s_are_one_in_words_and_names(show):
    show.write("one", "Jo Weiß: Die Straße ist lang!", "Al Strauss: Die Strasse ist breit!", language="de").publish()
    assert [each.speaker for each in search("STRASSE", speaker="weiss", by="words")] == ["Jo Weiß"]
    assert [each.speaker for each in search("Straße", speaker="strauß", by="words")] == ["Al Strauss"]


def test_without_vectors_only_a_search_by_meaning_is_refused(show, encoder, monkeypatch):
    monkeypatch.setenv("PODFACTS_VECTOR_MODEL", "none")
    assert not show.write("one", "Ann Lee: The old ropes stretch a lot!").publish().is_pending
    assert len(search("ropes")) == 1
    with pytest.raises(PodfactsError, match="vector_model"):
        search("ropes", by="meaning")
    assert encoder.texts == []


@pytest.mark.parametrize(
    "damaged",
    [lambda whole: whole[: len(whole) // 2], lambda whole: whole.replace(b"the old", b"the odd")],
    ids=["cut short", "in the index"],
)
def test_a_damaged_database_gets_one_line_and_kills_no_process(show, damaged):
    database = show.write("one", "Ann Lee: The old ropes stretch a lot!").publish().archive.database
    database.write_bytes(damaged(database.read_bytes()))
    assert podfacts(show.archive.home, "search", "ropes", status=1).stderr.count("\n") == 1


@given(st.lists(st.sampled_from([" a", " bb.", " c?", "東", "京。"]), min_size=1, max_size=200))
def test_sentences_and_passages_are_exact_parts_of_their_turn_in_order(words):
    text = "".join(words).strip()
    pieces = list(sentences(text, located(text, [(word.strip(), at, at + 1) for at, word in enumerate(words)])))
    assert "".join(text[piece.first : piece.end] for piece in pieces) == text
    for piece in [*pieces, *passages(pieces)]:
        assert piece.of(text) == "".join(words[piece.start_s : piece.end_s]).strip()
        assert piece.words < 100


@pytest.mark.model
def test_meaning_is_found_across_english_and_german_and_a_paraphrase_is_linked(archive):
    show = WrittenShow(archive)
    show.write(
        "en", "Ann Lee: The company built a large data centre near the coast!", "?: My dog hates the rain a lot."
    )
    show.write("again", "?: The company built a big data centre near the coast!")
    show.write("opposite", "?: The company built a small data centre near the coast!")
    show.write("de", "Bo Dale: Der Leuchtturm warnt die Schiffe vor den Felsen!", language="de").publish()
    assert [each.episode for each in search("Hunde mögen kein nasses Wetter")] == ["En"]
    assert [each.speaker for each in search("what keeps ships away from the rocks?")] == ["Bo Dale"]
    assert search("quarterly tax returns") == []
    assert show.rows("SELECT episode_id FROM facts WHERE repeat_of NOT NULL") == [("again",)]


@pytest.mark.model
def test_the_quick_tokenizer_gives_the_models_own_tokens_and_vectors_ignore_their_batch():
    from tokenizers import Tokenizer

    texts = ["Über 12 Leuchttürme, didn't they? ﬁ 東京 ꧁", "", "word " * 200]
    encoder = load_encoder(DEFAULT_MODEL)
    whole = Tokenizer.from_file(str(fetch(DEFAULT_MODEL, ["tokenizer.json"]) / "tokenizer.json"))
    assert encoder._tokenizer.ids(texts) == [whole.encode(text).ids for text in texts]
    assert encoder.encode(texts)[0] @ encoder.encode(texts[:1])[0] == pytest.approx(1, abs=1e-4)
