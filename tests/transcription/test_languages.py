import pytest

from podfacts.core.records.base import Span
from podfacts.speech.transcription.coverage import SpeechMap
from podfacts.speech.transcription.languages import main_language, spans_by_language
from podfacts.speech.transcription.windows import Window

SHARES = {
    "E": {"en": 0.97, "de": 0.01},
    "e": {"en": 0.7, "de": 0.02},
    "a": {"en": 0.7, "de": 0.2},
    "D": {"de": 0.95, "en": 0.03},
    "?": {"en": 0.55, "de": 0.4},
}


@pytest.mark.parametrize(("heard", "hint", "expected"), [("EDDDD", "en", "de"), ("??", "de", "de"), ("??", None, "en")])
def test_neither_an_intro_nor_a_wrong_tag_sets_the_language_but_a_tag_settles_a_close_call(heard, hint, expected):
    assert main_language([SHARES[mark] for mark in heard], hint) == expected


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("DD?D", {"de": [0, 1, 2, 3]}),
        ("DeDD", {"de": [0, 1, 2, 3]}),
        ("aaaa", {"de": [0, 1, 2, 3]}),
        ("E???", {"en": [0], "de": [1, 2, 3]}),
        ("????", {"de": [0, 1, 2, 3]}),
        ("DeeD", {"de": [0, 3], "en": [1, 2]}),
        ("DDE?", {"de": [0, 1], "en": [2, 3]}),
        ("?EEE", {"en": [0, 1, 2, 3]}),
    ],
)
def test_a_passage_that_is_plainly_in_another_language_is_set_apart(heard, expected):
    phrases = [Span(100 * i, 100 * i + 4) for i in range(4)]
    found = spans_by_language(Window(tuple(phrases)), [SHARES[mark] for mark in heard], "de", SpeechMap(phrases))
    assert found == {language: [phrases[i] for i in places] for language, places in expected.items()}
