"""Words with times for batches of windows, from faster-whisper's model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ...core.errors import PodfactsError
from ...core.machine import cores
from ...core.records.speech import Word
from ..features import SAMPLE_RATE
from ..recording import Recording
from .checkpoints import ct2_folder, has_cuda, weight_type
from .windows import Window

_OPENING_MARKS = "\"'“¿([{-"
_CLOSING_MARKS = "\"'.。,，!！?？:：”)]}、"
_MAX_WORKERS = 4  # Each holds the activations of a batch.


@dataclass(frozen=True)
class Heard:
    """A batch of windows after the encoder."""

    windows: Sequence[Window]
    states: Any
    languages: list[dict[str, float]]  # For each window, the probability of each language.


class Whisper:
    def __init__(self, model: str) -> None:
        from faster_whisper import WhisperModel

        # Decoding one token is too little work to share between cores, so they take separate batches.
        self.workers = 1 if has_cuda() else min(cores(), _MAX_WORKERS)
        try:
            self._model = WhisperModel(
                str(ct2_folder(model)),
                device="cuda" if has_cuda() else "cpu",
                compute_type=weight_type(),
                cpu_threads=cores() // self.workers,
                num_workers=self.workers,
            )
        except RuntimeError as error:
            raise PodfactsError(f"Could not load the Whisper model {model}: {error}") from error

    @property
    def languages(self) -> list[str]:
        return self._model.supported_languages

    def listen(self, recording: Recording, windows: Sequence[Window]) -> Heard:
        states = self._encode(np.stack([self._spectrogram(recording, window) for window in windows]))
        if not self._model.model.is_multilingual:
            return Heard(windows, states, [{"en": 1.0}] * len(windows))
        detected = self._model.model.detect_language(states)
        return Heard(windows, states, [{token[2:-2]: share for token, share in shares} for shares in detected])

    def write(self, heard: Heard, languages: Sequence[str], beam_size: int) -> list[Word]:
        """The words of the batch, timed in the recording."""
        from faster_whisper.tokenizer import Tokenizer
        from faster_whisper.transcribe import get_suppressed_tokens, merge_punctuations

        model = self._model
        tokenizers = [
            Tokenizer(model.hf_tokenizer, model.model.is_multilingual, "transcribe", language) for language in languages
        ]
        tokenizer = tokenizers[0]
        results = model.model.generate(
            heard.states,
            # With timestamps, though alignment replaces them: without, Whisper may skip a whole speaker.
            [each.sot_sequence for each in tokenizers],
            beam_size=beam_size,
            max_length=model.max_length,
            suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),  # pyright: ignore[reportArgumentType]
            return_scores=True,
            return_no_speech_prob=True,
        )
        texts = [[token for token in result.sequences_ids[0] if token < tokenizer.eot] for result in results]
        frame_counts = [max(2, round(window.duration_s * model.frames_per_second)) for window in heard.windows]
        alignments = model.find_alignment(tokenizer, texts, heard.states, frame_counts)  # pyright: ignore

        words = []
        for window, result, alignment in zip(heard.windows, results, alignments, strict=True):
            if _invented(result.scores[0], result.no_speech_prob):
                continue
            parts: Any = alignment
            merge_punctuations(parts, _OPENING_MARKS, _CLOSING_MARKS)
            for part in parts:
                if part["word"].strip():
                    span = window.locate(float(part["start"]), float(part["end"]))
                    words.append(Word(span.start_s, span.end_s, part["word"]))
        return words

    def _encode(self, spectrograms: np.ndarray) -> Any:
        """On a CPU a batch is no faster than its windows one by one, and takes gigabytes for attention."""
        from ctranslate2 import StorageView

        if has_cuda():
            return self._model.encode(spectrograms)
        return StorageView.from_array(np.concatenate([np.array(self._model.encode(each)) for each in spectrograms]))

    def _spectrogram(self, recording: Recording, window: Window) -> np.ndarray:
        samples = np.concatenate([recording.clip(piece.start_s, piece.end_s) for piece in window.pieces])
        padded = np.pad(samples, (0, 30 * SAMPLE_RATE - len(samples)))
        return self._model.feature_extractor(padded, padding=0)


@lru_cache(maxsize=1)
def load_whisper(model: str) -> Whisper:
    return Whisper(model)


def _invented(mean_log_probability: float, no_speech_probability: float) -> bool:
    """Whisper's own test for text written over silence, and a floor below which text is noise anyway."""
    return mean_log_probability < (-1.0 if no_speech_probability > 0.6 else -1.5)
