from itertools import accumulate, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from podfacts.core.records.base import Span
from podfacts.core.records.speech import Word
from podfacts.speech.activity import STEP_S
from podfacts.speech.transcription.coverage import SpeechMap
from podfacts.speech.transcription.windows import WINDOW_S, Window, pack

lengths = st.lists(st.tuples(st.floats(0.05, 20), st.floats(0.05, 100)), min_size=1, max_size=30)


def spans(pauses_and_lengths):
    times = list(accumulate(length for pair in pauses_and_lengths for length in pair))
    return [Span(start, end) for start, end in zip(times[::2], times[1::2], strict=True)]


@given(lengths.map(spans))
def test_windows_fit_whisper_and_hold_all_speech_once(speech):
    duration_s = speech[-1].end_s
    probabilities = np.random.default_rng(0).random(int(duration_s / STEP_S) + 1).astype(np.float32)
    windows = pack(speech, probabilities, duration_s)
    pieces = [piece for window in windows for piece in window.pieces]
    assert all(0 < window.duration_s <= WINDOW_S + 1e-6 for window in windows)
    assert all(window.duration_s > 23 for window in windows[:-1])
    assert all(before.end_s <= after.start_s for before, after in pairwise(pieces))
    held = sum(SpeechMap(speech).seconds(piece.start_s, piece.end_s) for piece in pieces)
    assert held == pytest.approx(sum(span.end_s - span.start_s for span in speech))


def test_unbroken_speech_is_cut_where_it_is_faintest():
    probabilities = np.ones(int(40 / STEP_S), np.float32)
    probabilities[int(26.9 / STEP_S) : int(27.1 / STEP_S)] = 0.4
    first, _ = pack([Span(0, 40)], probabilities, 40)
    assert first.duration_s == pytest.approx(27, abs=0.1)


def test_a_word_across_a_join_goes_to_the_piece_that_holds_most_of_it():
    window = Window((Span(10, 12), Span(50, 53)))
    assert window.locate(0.5, 1) == Span(10.5, 11)
    assert window.locate(1.75, 2.5) == Span(50, 50.5)
    assert window.locate(4.5, 9) == Span(52.5, 53)


def test_a_word_gives_up_the_pause_before_it():
    speech = SpeechMap([Span(0, 1.1), Span(1.6, 3)])
    assert speech.place(Word(1.0, 2.0, " so"), Window((Span(0, 3),))) == Word(1.6, 2.0, " so")


def test_only_a_good_deal_of_speech_without_words_is_a_gap():
    speech = SpeechMap([Span(0, 2), Span(10, 14), Span(20, 21)])
    assert speech.gaps([Word(0, 1.5, " a"), Word(10, 11, " b"), Word(20, 21, " c")]) == [Span(11, 14)]


def test_a_stray_word_does_not_hide_a_dropped_phrase():
    speech = SpeechMap([Span(0, 2.5), Span(3, 5), Span(9, 10)])
    aligned = [Word(0, 0.7, " British"), Word(0.7, 2, " It"), Word(2, 3.3, " is"), Word(3.3, 4.2, " lovely")]
    words = [
        *(speech.place(word, Window((Span(0, 10),))) for word in aligned),
        Word(4.2, 5, " here."),
        Word(9, 10, " Yes."),
    ]
    assert speech.gaps(words) == [Span(0.7, 2.5)]
    assert speech.phrases_around(speech.gaps(words)) == [Span(0, 5)]


def test_a_first_word_that_swallows_a_jingle_lies_where_it_ends():
    window = Window((Span(0, 2), Span(8, 12)))
    assert SpeechMap([Span(0.2, 1.8), Span(8.2, 12)]).place(Word(0, 2.5, " He"), window) == Word(8.2, 8.5, " He")
