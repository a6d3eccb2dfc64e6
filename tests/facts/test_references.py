import pytest


@pytest.mark.parametrize(
    ("said", "answer", "statement"),
    [
        ("Thanks to Grace Hopper. She's a founder of Mozilla.", "Hopper", "Grace Hopper is a founder of Mozilla."),
        ("Postgres is old. It doesn't run on phones.", "Postgres.", "Postgres doesn't run on phones."),
        ("Mozilla is small. They have an office in Lisbon.", "Mozilla", "Mozilla has an office in Lisbon."),
        ("Thanks to Grace Hopper. Her team wrote compilers.", "Grace Hopper", "Grace Hopper's team wrote compilers."),
    ],
)
def test_a_pronoun_is_replaced_when_the_llm_agrees_with_the_rules(statements, said, answer, statement):
    assert statements(said, answer=answer)[-1] == statement


@pytest.mark.parametrize("answer", [None, "", "nothing", "Ada Lovelace", "Grace Hopper and her sister", "Grace"])
def test_a_sentence_is_dropped_on_any_other_answer(statements, answer):
    assert statements("Thanks to Grace Hopper. She's a founder of Mozilla.", answer=answer) == []


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        ("Thanks to Grace Hopper and Ada Lovelace. She founded Mozilla.", "Grace Hopper"),
        ("Thanks to Grace Hopper's sister. She founded Mozilla.", "Grace Hopper"),
        ("Google bought a startup. It has an office in Lisbon.", "Google"),
        ("Rust is hard. It's even possible to hire ten engineers in Lisbon.", "Rust"),
        ("Rust is hard. It took ten engineers two years in Lisbon.", "Rust"),
    ],
)
def test_an_ambiguous_pronoun_is_not_left_to_the_llm(statements, said, answer):
    assert not [text for text in statements(said, answer=answer) if "Mozilla" in text or "Lisbon" in text]


def test_a_pronoun_is_not_resolved_from_another_turn(statements):
    assert statements("Thanks to Grace Hopper.", "She's a founder of Mozilla.", answer="Grace Hopper") == []
