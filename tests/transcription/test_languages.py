from dataclasses import replace

import numpy as np
import pytest

from podfacts.core.records.base import Span
from podfacts.core.records.speech import Word
from podfacts.speech.transcription.coverage import SpeechMap
from podfacts.speech.transcription.drafting import Drafter, main_language
from podfacts.speech.transcription.spelling import Spellings
from podfacts.speech.transcription.whisper import Heard
from podfacts.speech.transcription.windows import Window

ENGLISH, GERMAN, EITHER = {"en": 0.97, "de": 0.01}, {"de": 0.9, "en": 0.03}, {"en": 0.55, "de": 0.4}


class Polyglot:
    """Writes the name of the language that it is asked to write in."""

    def __init__(self, *shares):
        self.shares = list(shares)

    def detect_languages(self, batch):
        return self.shares

    def write(self, drafts, beam_size):
        return [replace(draft, text=draft.language) for draft in drafts]

    def align(self, drafts):
        return [[Word(0, 0.3, draft.text)] for draft in drafts]


def windows(*lengths_s):
    return [Heard(Window((Span(30 * i, 30 * i + length_s),)), np.zeros(0)) for i, length_s in enumerate(lengths_s)]


@pytest.mark.parametrize(
    ("shares", "hint", "expected"),
    [((ENGLISH, GERMAN, GERMAN, GERMAN, GERMAN), "en", "de"), ((EITHER,), "de", "de"), ((EITHER,), None, "en")],
)
def test_neither_an_intro_nor_a_wrong_tag_sets_the_language_but_a_tag_settles_a_close_call(shares, hint, expected):
    assert main_language(Polyglot(*shares), windows(*[29] * len(shares)), hint) == expected


@pytest.mark.parametrize(("given", "expected"), [(False, ["de", "en", "de", "de"]), (True, ["de"] * 4)])
def test_only_a_long_and_plainly_foreign_window_is_written_in_its_own_language(given, expected):
    drafter = Drafter(Polyglot(GERMAN, ENGLISH, EITHER, ENGLISH), SpeechMap([]), Spellings([]), "de", given)
    assert [word.text for word in drafter.words(windows(29, 29, 29, 2), 1)] == expected
