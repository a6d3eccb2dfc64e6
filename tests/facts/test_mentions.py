from collections import Counter

import pytest


def test_a_phrase_that_an_episode_keeps_using_is_a_topic_under_one_spelling(extracted):
    found = extracted(
        "The coral reefs are dying. People like a good day. A coral reef needs light.",
        "Storms break coral reefs every year. People had a bad day. People know that day. I saw a walrus.",
    )
    assert Counter((mention.name, mention.kind) for mention in found.mentions) == {("coral reefs", "topic"): 3}


def test_german_has_topics_too(extracted):
    said = "Die Netzneutralität ist wichtig. Wir brauchen Netzneutralität. Ein Gesetz schützt die Netzneutralität."
    assert {mention.name for mention in extracted(said, language="de").mentions} == {"Netzneutralität"}


def test_cue_words_tell_products_and_works_for_the_whole_episode(extracted):
    found = extracted("Postgres is a fast database. I like Postgres.", "I read the book Rust at Google.")
    assert [(mention.name, mention.kind) for mention in found.mentions] == [
        ("Postgres", "product"),
        ("Postgres", "product"),
        ("Rust", "work"),
        ("Google", "organisation"),
    ]


@pytest.mark.parametrize(
    ("said", "titles"),
    [
        ('I read a book called "How to tame Google." It was long.', ["How to tame Google"]),
        ("She wrote a novel called The Keeper of the Light, and it sold well.", ["The Keeper of the Light"]),
        ("We saw a film called Senna in a small cinema.", ["Senna"]),
        ("I read a book called How to mend boats.", []),
        ('On the show, "We never stop" was the motto.', []),
        ('I read a book called "Never closed and so on.', []),
    ],
)
def test_a_title_is_one_work_where_its_end_is_clear(extracted, said, titles):
    assert [mention.name for mention in extracted(said).mentions] == titles
    assert {mention.kind for mention in extracted(said).mentions} <= {"work"}


def test_a_german_title_needs_its_quotation_marks(extracted):
    found = extracted("Der Roman „Die lange Flut“ ist gut. Ein Film namens Ebbe lief im Kino.", language="de")
    assert [(mention.name, mention.kind) for mention in found.mentions] == [("Die lange Flut", "work")]
