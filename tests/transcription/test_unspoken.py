import pytest

from podfacts.core.records.base import Span
from podfacts.core.records.speech import Word
from podfacts.speech.transcription.coverage import SpeechMap
from podfacts.speech.transcription.unspoken import drop_unspoken

LINES = [
    "Thanks for watching!",
    "Subtitles by the Amara.org community",
    "Untertitel im Auftrag des ZDF, 2021",
    "Vielen Dank fürs Zuschauen.",
]


def said(text, start_s, end_s):
    step_s = (end_s - start_s) / len(text.split())
    return [Word(start_s + i * step_s, start_s + (i + 1) * step_s, f" {word}") for i, word in enumerate(text.split())]


@pytest.mark.parametrize("line", LINES)
def test_a_subtitle_credit_after_the_last_speech_goes(line):
    last = said("That is all for today.", 0, 1.7)
    assert drop_unspoken([*last, *said(line, 1.7, 2.3)], SpeechMap([Span(0, 2)])) == (last, 1)


@pytest.mark.parametrize("line", LINES)
def test_the_same_line_stays_where_somebody_says_it(line):
    words = said(line, 0, 0.05 * len(line))
    assert drop_unspoken(words, SpeechMap([Span(0, 0.05 * len(line))])) == (words, 0)


def test_any_sentence_over_silence_goes_but_a_squeezed_word_stays():
    short = said("Yes.", 1, 1)
    assert drop_unspoken([*short, *said("The cable was laid in August.", 5, 7)], SpeechMap([Span(0, 1)])) == (short, 1)
