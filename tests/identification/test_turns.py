import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from identification.studio import cast_of, recording_of

from podfacts.core.records.speech import Diarization, Speech, Transcript, Word
from podfacts.speech.identification.alignment import align
from podfacts.speech.identification.timeline import build_timeline


def spoken(speech, words):
    exclusive = tuple(Speech(*stretch) for stretch in speech)
    passages = align([Word(*word) for word in words], build_timeline(Diarization(exclusive, exclusive)))
    return [(p.voice, "".join(word[2] for word in words[p.first_word : p.end_word]).strip()) for p in passages]


def test_a_turn_breaks_inside_a_sentence_where_the_voice_changes():
    words = [(0, 0.5, " I"), (0.5, 1, " was"), (1, 1.5, " no"), (1.5, 2, " way")]
    assert spoken([(0, 1, "A"), (1, 2, "B")], words) == [("A", "I was"), ("B", "no way")]


def test_a_word_that_starts_early_after_a_pause_goes_to_the_new_voice():
    words = [(0, 0.7, " Done."), (0.7, 1.6, " So"), (1.6, 2, " then.")]
    assert spoken([(0, 1, "A"), (1.45, 2, "B")], words) == [("A", "Done."), ("B", "So then.")]


def test_a_slightly_late_boundary_moves_to_the_end_of_the_sentence():
    words = [(0, 1, " Done."), (1, 1.3, " So"), (1.3, 2, " then.")]
    assert spoken([(0, 1.2, "A"), (1.2, 2, "B")], words) == [("A", "Done."), ("B", "So then.")]


def test_a_long_silence_ends_a_turn():
    assert spoken([(0, 1, "A"), (9, 10, "A")], [(0, 1, " One."), (9, 10, " Two.")]) == [("A", "One."), ("A", "Two.")]


_TIMES = st.lists(st.floats(0, 30), max_size=20).map(sorted)


@given(_TIMES, _TIMES, st.randoms(use_true_random=False))
def test_turns_hold_each_word_once_in_order(speech_times, word_times, random):
    speech = [(*pair, random.choice("ABC")) for pair in zip(speech_times[::2], speech_times[1::2], strict=False)]
    words = [(*pair, f" {n}") for n, pair in enumerate(pairwise(word_times))]
    assert " ".join(text for _, text in spoken(speech, words)) == " ".join(map(str, range(len(words))))


def test_a_short_turn_is_a_near_tie_only_when_it_sounds_like_someone_else(studio):
    lines = ["ann", ("ben", 1.5), "ann", "ben", ("ben", 1.5), "ben"]
    studio.record("e1", [], lines, diarized=["ann", "ben", "ann", "ben", "ann", "ben"])
    turns = studio.turns("e1")
    assert [turn.near_tie for turn in turns] == [False, False, False, False, True, False]
    candidates = turns[4].candidates
    assert max(candidates, key=candidates.get) == "SPEAKER_01"
    assert sum(map(math.exp, candidates.values())) == pytest.approx(1, abs=0.02)


def test_a_voice_with_hardly_any_speech_has_only_near_ties_and_no_name(studio):
    studio.record("e1", ["Ann Lee", "Ben Okafor"], ["ann", ("ann", 1), "ann"], diarized=["ann", "phantom", "ann"])
    assert [turn.near_tie for turn in studio.turns("e1")] == [False, True, False]
    assert "phantom" not in studio.namings("e1")


def test_a_sentence_that_the_diarizer_left_in_another_voices_turn_becomes_a_near_tie(studio):
    studio.record("e1", [], ["ann", ("ben", 1.5, "Oh, really?"), "ann", "ben"], diarized=["ann", "ann", "ann", "ben"])
    turns = studio.turns("e1")
    assert [(turn.voice[-1], turn.near_tie) for turn in turns] == [
        ("0", False),
        ("0", True),
        ("0", False),
        ("1", False),
    ]
    assert [turn.first_word for turn in turns[1:]] == [turn.end_word for turn in turns[:-1]]
    assert turns[1].end_word - turns[1].first_word == 2
    assert max(turns[1].candidates, key=turns[1].candidates.get) == "SPEAKER_01"


def test_a_voice_made_of_many_backchannels_has_only_near_ties(studio):
    lines = ["ben", *["ann", ("ben", 1, "Mhm.")] * 6]
    studio.record("e1", [], lines, diarized=["ben", *["ann", "phantom"] * 6])
    assert [turn.near_tie for turn in studio.turns("e1")] == [False, *[False, True] * 6]


def test_a_first_word_that_is_timed_before_any_speech_is_no_near_tie(studio):
    speech = (Speech(9, 19, "SPEAKER_00"), Speech(20, 30, "SPEAKER_01"))
    starts = (0, 9, 11, 13, 15, 20, 22, 24, 26)
    words = tuple(Word(start_s, start_s + 2, " word") for start_s in starts)
    silence = recording_of(np.zeros((3000, 30), np.float32))
    studio.store("e1", cast_of(), silence, Transcript("en", words), Diarization(speech, speech))
    assert [(turn.end_word, turn.near_tie) for turn in studio.turns("e1")] == [(1, False), (5, False), (9, False)]


@pytest.mark.parametrize(
    ("speech", "words", "voices"),
    [
        ((), (), []),
        ((Speech(0, 1, "SPEAKER_00"),), (), []),
        ((), (Word(0, 1, " Hello."),), ["SPEAKER_00"]),
        ((Speech(0, 1, "SPEAKER_00"), Speech(1, 2, "SPEAKER_01")), (Word(50, 51, " Late."),), ["SPEAKER_01"]),
    ],
)
def test_missing_words_or_speech_give_plain_results(studio, speech, words, voices):
    silence = recording_of(np.zeros((100, 30), np.float32))
    studio.store("e1", cast_of("Ann Lee"), silence, Transcript(None, words), Diarization(speech, speech))
    assert [turn.voice for turn in studio.turns("e1")] == voices
    assert studio.rebuild().episodes["e1"].namings == ()
