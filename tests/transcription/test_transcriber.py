"""How batches are handed to Whisper. No model of it runs."""

import signal
import threading
import time
from dataclasses import replace

import numpy as np
import pytest
from support import DEMO

from podfacts.speech.decoding import decode
from podfacts.speech.recording import Recording
from podfacts.speech.transcription.transcriber import transcribe
from podfacts.speech.transcription.whisper import Heard


class Mute:
    """Hears English, and writes nothing."""

    workers, languages = 1, ("en",)

    def __init__(self):
        self.heard = self.detected = 0

    def listen(self, recording, windows):
        self.heard += len(windows)
        return [Heard(window, np.zeros((0, 0), np.float32)) for window in windows]

    def with_languages(self, batch):
        self.detected += len(batch)
        return [replace(heard, languages=[{"en": 1.0}]) for heard in batch]

    def write(self, drafts, beam_size):
        return drafts

    def align(self, drafts):
        return [[] for _ in drafts]


@pytest.fixture(scope="module")
def opening():
    return Recording(decode(DEMO / "lighthouses.opus").clip(0, 8))


@pytest.mark.parametrize(("language", "detections"), [(None, 1), ("en", 0)])
def test_a_windows_language_is_detected_once_unless_it_is_given(opening, language, detections):
    whisper = Mute()
    assert transcribe(opening, whisper, language).language == "en"
    assert whisper.detected / whisper.heard == detections


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs signals")
def test_an_interruption_does_not_wait_for_the_batch_in_hand(opening):
    whisper, released, ended = Mute(), threading.Event(), threading.Event()

    def write(drafts, beam_size):
        time.sleep(0.5)  # Python misses a signal that comes just as the main thread begins to wait.
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        released.wait(60)
        ended.set()
        return drafts

    whisper.write = write
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            transcribe(opening, whisper, "en")
        assert not ended.is_set()
    finally:
        released.set()
        signal.signal(signal.SIGINT, before)
