from hypothesis import given
from hypothesis import strategies as st

from podfacts.core.records.base import Span
from podfacts.core.records.speech import Word
from podfacts.speech.transcription.coverage import SpeechMap
from podfacts.speech.transcription.repeats import collapse_repeats

ALL_SPEECH = SpeechMap([Span(0, 1_000)])


def timed(text):
    return [Word(index / 2, (index + 1) / 2, f" {word}") for index, word in enumerate(text.split())]


def text(words):
    return "".join(word.text for word in words).strip()


def test_identical_segments_collapse_into_the_first_which_is_stretched_over_the_rest():
    words, removed = collapse_repeats(timed("So. " + "That is the point. " * 4 + "Yes."), ALL_SPEECH)
    assert (text(words), removed) == ("So. That is the point. Yes.", 3)
    assert words[4] == Word(2.0, 8.5, " point.")


def test_two_alternating_sentences_are_one_loop():
    words, _ = collapse_repeats(timed("It is true. I agree. " * 5), ALL_SPEECH)
    assert text(words) == "It is true. I agree."


def test_what_people_really_repeat_survives():
    for said in ("Nein, nein, nein, das stimmt nicht.", "Thank you. Thank you.", "It is very very good."):
        assert collapse_repeats(timed(said), ALL_SPEECH) == (timed(said), 0)


def test_a_copy_with_no_speech_under_it_goes():
    words, _ = collapse_repeats(timed("Thank you. Thank you."), SpeechMap([Span(0, 1)]))
    assert text(words) == "Thank you."


@given(st.lists(st.sampled_from("abc"), max_size=60))
def test_collapsing_only_removes_words_and_keeps_their_order_and_extent(letters):
    words = timed(" ".join(letters))
    kept, _ = collapse_repeats(words, ALL_SPEECH)
    originals = iter(words)
    assert all(any((word.start_s, word.text) == (each.start_s, each.text) for each in originals) for word in kept)
    assert [word.end_s for word in kept[-1:]] == [word.end_s for word in words[-1:]]
