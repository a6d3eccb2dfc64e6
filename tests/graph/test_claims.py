import pytest
from hypothesis import given
from hypothesis import strategies as st

from podfacts.graph.claims import claim_of, is_same_claim
from podfacts.graph.shingles import shingles

SAME_CODE = [1] * 6


def linked(one, other, code=SAME_CODE):
    """By default, as if the vectors saw no difference at all."""
    a, b = (
        claim_of(text, [name for name in ("Acme", "Zenit") if name in text], who, who)
        for text, who in zip((one, other), "ab", strict=True)
    )
    return bool(set(a.keys) & set(b.keys)) and is_same_claim(a.stems, b.stems, (code, code))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The bridge opened in 1932.", "In 1932, the bridge was actually opened."),
        ("Ships can't sail uphill and won't try.", "Ships cannot sail uphill and will not try."),
        ("Sharks don't bite cables.", "Sharks do not bite the cables."),
        ("Die Brücke wurde 1932 eröffnet.", "1932 wurde die Brücke ja eröffnet."),
    ],
)
def test_a_change_of_small_words_is_the_same_claim_even_without_vectors(one, other):
    assert linked(one, other, None)


def test_another_word_is_the_same_claim_only_if_the_vectors_agree():
    pair = "Cables carry most traffic between continents.", "Cables transport most traffic between continents."
    assert linked(*pair)
    assert not linked(*pair, None)


@pytest.mark.parametrize(
    ("start", "one", "other"),
    [
        ("Deep ocean cables carry data traffic", "for 12 years", "for 21 years"),
        ("Deep ocean cables carry data traffic", "for twelve years", "for twenty years"),
        ("Deep ocean cables carry data traffic", "at 1.5 volts", "at 15 volts"),
        ("Deep ocean cables carry data traffic", "at 5 degrees", "at -5 degrees"),
        ("Deep ocean cables carry data traffic", "safely", "not safely"),
        ("Deep ocean cables carry data traffic", "with repeaters", "without repeaters"),
        ("Deep ocean cables carry data traffic", "not fast but safely", "fast but not safely"),
        ("Deep ocean cables carry data traffic", "safely", "unsafely"),
        ("Deep ocean cables carry data traffic", "safely", "safely, maybe"),
        ("Deep ocean cables carry data traffic", "for Acme", "for Zenit"),
        ("Deep ocean cables carry data traffic", "for my town", "for my town"),
        ("Tiefe Seekabel tragen den Datenverkehr", "seit zwölf Jahren", "seit zwanzig Jahren"),
        ("Tiefe Seekabel tragen den Datenverkehr", "mit Verlust", "mit keinem Verlust"),
        ("", "Acme bought Zenit", "Zenit bought Acme"),
        ("", "Acme bought Zenit", "Acme was bought by Zenit"),
        ("It", "costs too much", "costs too much"),
        ("", "Acme is the leader", "Acme was the leader"),
        ("Acme", "won't ship the product", "didn't ship the product"),
        ("Children", "can't drink coffee", "shouldn't drink coffee"),
        ("Acme", "isn't the leader", "wasn't the leader"),
        ("Sharks", "never bite cables", "rarely bite cables"),
        ("Acme raised its prices", "last week", "last week"),
        ("Der Bundestag hat", "gestern getagt", "gestern getagt"),
    ],
)
def test_no_link_crosses_a_number_negation_hedge_name_role_speaker_day_or_open_pronoun(start, one, other):
    assert not linked(f"{start} {one}.", f"{start} {other}.")


WORDS = st.lists(st.sampled_from("abcdefgh"), max_size=20)


@given(WORDS, WORDS, WORDS, st.lists(st.sampled_from("abcdefgh"), min_size=12, max_size=12))
def test_texts_that_share_twelve_words_share_a_shingle(before, after, other, shared):
    one, two = shingles([*before, *shared, *after]), shingles([*other, *(f"{word.upper()}," for word in shared)])
    assert {value for *_, value in one} & {value for *_, value in two}
