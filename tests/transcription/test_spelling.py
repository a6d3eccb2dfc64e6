import pytest
from hypothesis import given
from hypothesis import strategies as st

from podfacts.speech.transcription.spelling import Spellings

KNOWN = Spellings(["Kara Shallenberg", "Dagster", "DuckDB", "Jörg Kühn"])


@pytest.mark.parametrize(
    ("text", "prompted", "expected"),
    [
        (" I'm Cara Schallenberg, hello.", " I am Kara Shallenberg. Hello", " I'm Kara Shallenberg, hello."),
        (" We use duck DB and Daxter's UI.", " We use DuckDB and Dagster's UI.", " We use DuckDB and Dagster's UI."),
        (" Hier ist Jörg Kuhn.", " Hier ist Jörg Kühn.", " Hier ist Jörg Kühn."),
        (" Thanks, Cara.", " Kara Shallenberg, Dagster. Thanks, Cara.", " Thanks, Cara."),
        (" Thanks, Michael.", " Thanks, Kara Shallenberg.", " Thanks, Michael."),
        (" Cara said so.", "", " Cara said so."),
    ],
)
def test_only_known_terms_in_place_of_like_sounding_words_are_taken(text, prompted, expected):
    assert KNOWN.respell(text, prompted) == expected


def test_only_text_that_comes_near_a_term_is_decoded_again():
    assert KNOWN.prompt(" We moved it to Daxter.") == " Dagster."
    assert KNOWN.prompt(" Kara Shallenberg moved it to Dagster.") is None
    assert KNOWN.prompt(" I took the car and care for a duck.") is None


WORDS = st.lists(st.sampled_from(["we", "use", "the", "weather", "Michael", "today", "nein"]), max_size=12)


@given(WORDS, st.lists(st.sampled_from(["we", "use", "Kara", "Shallenberg", "Dagster", "DuckDB"]), max_size=12))
def test_whatever_the_prompted_decoding_recites_never_reaches_the_text(words, recited):
    text = " ".join(words)
    assert KNOWN.respell(text, " ".join(recited)) == text
