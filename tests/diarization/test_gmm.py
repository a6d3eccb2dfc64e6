import wave
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

from podfacts.core.records.base import Span
from podfacts.core.records.speech import SpeakerCount
from podfacts.speech.decoding import decode
from podfacts.speech.diarization.diarizers import load_diarizer
from podfacts.speech.features import SAMPLE_RATE
from podfacts.speech.recording import Recording
from podfacts.speech.viterbi import best_path

pytestmark = pytest.mark.model


def diarize(audio, **count):
    recording = audio if isinstance(audio, Recording) else Recording(audio.astype(np.float32))
    return load_diarizer("gmm").diarize(recording, SpeakerCount(**count))


@pytest.mark.parametrize(("name", "people"), [("lighthouses", 2), ("cables", 3), ("repairs", 2)])
def test_the_built_in_diarizer_tells_the_demo_voices_apart(episode, confusion, name, people):
    recording, turns = episode(name)
    found = diarize(recording)
    assert (len(found.voices), found.count) == (people, "found")
    assert confusion(found, turns) < 0.02
    assert found.speech[0].voice == "SPEAKER_00"
    assert all(one.end_s <= following.start_s for one, following in pairwise(found.exclusive))
    assert found == diarize(recording)


@pytest.mark.parametrize(
    ("count", "voices", "state"),
    [
        ({"at_least": 2, "at_most": 2}, 2, "given"),
        ({"at_least": 5, "at_most": 5}, 5, "given"),
        ({"at_most": 1}, 1, "found"),
        ({"at_least": 2, "at_most": 6}, 3, "found"),
    ],
)
def test_a_count_or_bounds_are_kept(episode, count, voices, state):
    found = diarize(episode("cables")[0], **count)
    assert (len(found.voices), found.count) == (voices, state)


@pytest.mark.parametrize("name", ["Nora", "Tom"])
def test_a_monologue_stays_one_voice_when_the_speaker_moves_away(speech_of, name):
    near, far = np.array_split(speech_of(name), 2)
    assert diarize(np.concatenate([near, 0.2 * lfilter([0.4], [1, -0.6], far)])).voices == ["SPEAKER_00"]


def test_a_stereo_file_is_split_by_side_even_where_both_sound_the_same(speech_of, tmp_path):
    speech = speech_of("Tom")
    on_the_left = np.arange(len(speech)) < len(speech) // 2
    with wave.open(str(tmp_path / "stereo.wav"), "wb") as file:
        file.setparams((2, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((np.stack([on_the_left, ~on_the_left], 1) * speech[:, None] * 15_000).astype("<i2").tobytes())
    found = diarize(decode(tmp_path / "stereo.wav"))
    change_s = min(speech.start_s for speech in found.speech if speech.voice == "SPEAKER_01")
    assert len(found.voices) == 2
    assert change_s == pytest.approx(len(speech) / 2 / SAMPLE_RATE, abs=0.6)


def test_short_interjections_make_no_new_voice(speech_of):
    interjections = np.split(speech_of("Tom")[: 2 * SAMPLE_RATE], 5)
    parts = zip(np.array_split(speech_of("Nora"), 5), interjections, strict=True)
    assert len(diarize(np.concatenate([np.pad(part, 4_000) for pair in parts for part in pair])).voices) == 1


def test_a_steady_sound_that_the_detector_doubts_is_no_voice():
    times_s = np.arange(8 * SAMPLE_RATE) / SAMPLE_RATE
    chord = Recording(sum(0.1 * np.sin(2 * np.pi * pitch * times_s) for pitch in (220, 277, 330)).astype(np.float32))
    chord.speech_probabilities = np.full(250, 0.6, np.float32)
    assert chord.speech == [Span(0, 8)]
    assert diarize(chord).speech == ()


@pytest.mark.parametrize("samples", [0, 100, 5 * SAMPLE_RATE])
def test_silence_has_no_voice(samples):
    assert diarize(np.zeros(samples), at_least=2).speech == ()


def test_one_second_is_one_voice_whatever_count_is_given(speech_of):
    found = diarize(speech_of("Tom")[:SAMPLE_RATE], at_least=3, at_most=3)
    assert (found.voices, found.count) == (["SPEAKER_00"], "found")


def test_a_long_episode_starts_from_a_sample_and_ends_with_the_same_voices(episode, confusion, monkeypatch):
    monkeypatch.setattr("podfacts.speech.diarization.counting._MOST_LINKED_PIECES", 25)
    recording, turns = episode("cables")
    found = diarize(recording)
    assert len(found.voices) == 3
    assert confusion(found, turns) < 0.02


@given(st.lists(st.tuples(*[st.integers(-5, 5)] * 3, st.integers(0, 6)), min_size=1, max_size=5))
def test_the_best_path_is_the_best_of_all_paths(rows):
    scores, costs = np.array(rows, np.float32)[:, :3], np.array(rows)[1:, 3]

    def total(path):
        return scores[np.arange(len(rows)), path].sum() - costs[np.diff(path) != 0].sum()

    assert total(best_path(scores, costs)) == max(map(total, product(range(3), repeat=len(rows))))
