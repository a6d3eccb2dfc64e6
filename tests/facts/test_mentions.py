from collections import Counter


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
