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

    def dropping(heard, languages, beam_size):
        return [word for word in write(heard, languages, beam_size) if beam_size > 1 or word.end_s > 7]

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
