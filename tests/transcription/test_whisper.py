from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from support import DEMO, true_speaker

from podfacts.core.errors import PodfactsError
from podfacts.speech.decoding import decode
from podfacts.speech.recording import Recording
from podfacts.speech.transcription.checkpoints import ct2_folder
from podfacts.speech.transcription.transcriber import transcribe
from podfacts.speech.transcription.whisper import load_whisper

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def whisper():
    return load_whisper("openai/whisper-base")


@pytest.fixture(scope="module")
def opening():
    return Recording(decode(DEMO / "lighthouses.opus").clip(0, 20))


def test_words_are_heard_in_order_at_their_times_whatever_the_feed_says_of_the_language(whisper, opening):
    transcript = transcribe(opening, whisper, None, hint="de")
    assert transcript.language == "en"
    assert "how messages travel" in transcript.text()
    assert all(before.start_s <= before.end_s <= after.start_s for before, after in pairwise(transcript.words))
    speakers = {word.text.strip(" .,"): true_speaker("lighthouses", word.start_s + 0.1) for word in transcript.words}
    assert (speakers["messages"], speakers["talking"]) == ("Nora Bennett", "Tom Fletcher")


def test_speech_that_the_first_pass_drops_is_transcribed_again(whisper, opening, monkeypatch):
    write = whisper.write

    def dropping(drafts, beam_size):
        written = write(drafts, beam_size)
        return written if beam_size > 1 else [replace(each, text="") for each in written]

    monkeypatch.setattr(whisper, "write", dropping)
    transcript = transcribe(opening, whisper, "en")
    assert transcript.text().count("how messages travel") == 1
    assert transcript.gaps == ()


def test_silence_gives_no_words(whisper):
    assert transcribe(Recording(np.zeros(48_000, np.float32)), whisper, None).words == ()


def test_an_unknown_language_is_refused(whisper, opening):
    with pytest.raises(PodfactsError, match="language xx"):
        transcribe(opening, whisper, "xx")


def test_a_converted_folder_is_used_as_it_is_and_another_kind_of_folder_is_refused(tmp_path):
    folder = ct2_folder("openai/whisper-base")
    assert ct2_folder(str(folder)) == folder
    with pytest.raises(PodfactsError, match="not a Whisper checkpoint"):
        ct2_folder(str(tmp_path))


def test_a_known_name_is_spelled_as_given_and_an_unspoken_one_changes_nothing(whisper, opening):
    plain = transcribe(opening, whisper, "en").text()
    hinted = transcribe(opening, whisper, "en", spellings=["Norah Bennet", "Zebulon Quartermain"])
    assert "Nora Bennett" in plain
    assert hinted.text() == plain.replace("Nora Bennett", "Norah Bennet")
    assert hinted.spellings == ("Norah Bennet", "Zebulon Quartermain")


def test_an_outro_and_applause_add_no_words(whisper, opening):
    time_s = np.arange(6 * 16_000) / 16_000
    chords = sum(np.sin(2 * np.pi * hz * (1 + (time_s // 1.5 % 2) / 3) * time_s) for hz in (196, 247, 294, 392)) / 12
    random = np.random.default_rng(0)
    claps = np.convolve(random.random(len(time_s)) < 0.004, random.normal(size=300) * np.geomspace(0.2, 0.002, 300))
    transcript = transcribe(
        Recording(np.concatenate([opening.samples, chords, claps], dtype=np.float32)), whisper, "en"
    )
    assert 18 < transcript.words[-1].end_s < 20.5
    assert transcript.gaps == ()


def test_a_sentence_that_is_really_said_three_times_stays(whisper, opening):
    words = transcribe(opening, whisper, "en").words
    last = next(index for index, word in enumerate(words) if "travel" in word.text)
    sentence = np.pad(opening.clip(words[last - 5].start_s, words[last].end_s + 0.15), (0, 6_000))
    assert transcribe(Recording(np.tile(sentence, 3)), whisper, "en").text().count("messages travel") == 3
