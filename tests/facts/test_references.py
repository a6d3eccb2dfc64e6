import pytest


@pytest.mark.parametrize(
    ("said", "answer", "statement"),
    [
        (
            "Have you met Grace Hopper? She's a founder of Mozilla.",
            "Grace Hopper",
            "Grace Hopper is a founder of Mozilla.",
        ),
        ("And Postgres? It doesn't run on phones.", "Postgres", "Postgres doesn't run on phones."),
        ("Sorry, Mozilla is small. They have an office in Lisbon.", "Mozilla", "Mozilla has an office in Lisbon."),
        (
            "Have you met Grace Hopper? Her team wrote compilers.",
            "Grace Hopper",
            "Grace Hopper's team wrote compilers.",
        ),
    ],
)
def test_a_pronoun_is_replaced_when_the_llm_agrees_with_the_rules(statements, said, answer, statement):
    assert statements(said, answer=answer)[-1] == statement


@pytest.mark.parametrize("answer", [None, "nothing", "Ada Lovelace"])
def test_a_sentence_is_dropped_on_any_other_answer(statements, answer):
    assert statements("Have you met Grace Hopper? She's a founder of Mozilla.", answer=answer) == []


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        ("Have you met Grace Hopper and Ada Lovelace? She founded Mozilla.", "Grace Hopper"),
        ("Have you met Grace Hopper's sister? She founded Mozilla.", "Grace Hopper"),
        ("Is Google older than Siemens? It has an office in Lisbon.", "Google"),
        ("Rust is hard. It's even possible to hire ten engineers in Lisbon.", "Rust"),
        ("Rust is hard. It took ten engineers two years in Lisbon.", "Rust"),
    ],
)
def test_an_ambiguous_pronoun_is_not_left_to_the_llm(statements, said, answer):
    assert statements(said, answer=answer) == statements(said)


def test_a_pronoun_is_resolved_from_the_question_before(statements):
    found = statements("What is Postgres?", "It's a database for big firms.", answer="Postgres")
    assert found == ["Postgres is a database for big firms."]


def test_without_the_llm_a_pronoun_is_kept_only_beside_what_it_stands_for(statements):
    assert statements("It doesn't run on phones.") == []
    assert statements("Postgres is old. It doesn't run on phones.") == ["Postgres is old. It doesn't run on phones."]
