"""Words with times for batches of windows, from faster-whisper's model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from ...core.errors import PodfactsError
from ...core.heap import share_one_heap
from ...core.machine import cores, memory_gb
from ...core.records.speech import Word
from ..features import SAMPLE_RATE
from ..recording import Floats, Recording
from .checkpoints import ct2_folder, has_cuda, weight_type
from .windows import Window

if TYPE_CHECKING:
    from faster_whisper.tokenizer import Tokenizer

LANGUAGE_SLICE_S = 4
_STATES_PER_S = 50
_COARSE_STRIDE = 4
_ONE_LANGUAGE = 0.95  # A few seconds of another language bring a window below this.
_BEAM_WINDOWS = 8
_OPENING_MARKS = "\"'“¿([{-"
_CLOSING_MARKS = "\"'.。,，!！?？:：”)]}、"
_WORKER_GB = 4  # Of the machine's memory for each worker, which holds the activations of a batch.
_SPEECH_LEVEL = 0.06
_MAX_GAIN = 10


@dataclass(frozen=True)
class Heard:
    """A window after the encoder."""

    window: Window
    states: Floats  # (20 ms frame, dimension)
    languages: Sequence[dict[str, float]] = ()  # Once detected: for each `LANGUAGE_SLICE_S`, each one's probability.


@dataclass(frozen=True)
class Draft:
    heard: Heard
    language: str
    text: str = ""
    log_probability: float = 0.0  # The mean over its tokens.
    no_speech_probability: float = 0.0


class Whisper:
    def __init__(self, model: str) -> None:
        share_one_heap()
        from faster_whisper import WhisperModel

        # Decoding one token is too little work to share between cores, so they take separate batches.
        self.workers = 1 if has_cuda() else max(1, min(cores(), int(memory_gb() / _WORKER_GB)))
        # A CPU spends most of each token reading the encoder's frames, and neighbouring frames say nearly the same.
        self._stride = 1 if has_cuda() else 2
        try:
            self._model = WhisperModel(
                str(ct2_folder(model)),
                device="cuda" if has_cuda() else "cpu",
                compute_type=weight_type(),
                cpu_threads=cores() // self.workers,
                num_workers=self.workers,
            )
        except (RuntimeError, ValueError) as error:
            raise PodfactsError(f"Could not load the Whisper model {model}: {error}") from error

    @property
    def languages(self) -> list[str]:
        return self._model.supported_languages

    def listen(self, recording: Recording, windows: Sequence[Window]) -> list[Heard]:
        spectrograms = np.stack([self._spectrogram(recording, window) for window in windows])
        # On a CPU a batch is no faster than its windows one by one, and takes gigabytes for attention.
        groups = [spectrograms] if has_cuda() else spectrograms[:, None]
        encoded = [np.array(self._model.model.encode(_storage(group), to_cpu=True), np.float32) for group in groups]
        return [Heard(window, states) for window, states in zip(windows, np.concatenate(encoded), strict=True)]

    def with_languages(self, batch: Sequence[Heard]) -> list[Heard]:
        return [replace(heard, languages=each) for heard, each in zip(batch, self._languages(batch), strict=True)]

    def _languages(self, batch: Sequence[Heard]) -> list[list[dict[str, float]]]:
        counts = [max(1, round(heard.window.duration_s / LANGUAGE_SLICE_S)) for heard in batch]
        if not self._model.model.is_multilingual:
            return [[{"en": 1.0}] * count for count in counts]
        whole = self._detect([heard.states for heard in batch], _COARSE_STRIDE)
        return [
            [shares] * count if max(shares.values()) > _ONE_LANGUAGE else self._detect_by_slice(heard, count)
            for heard, shares, count in zip(batch, whole, counts, strict=True)
        ]

    def _detect_by_slice(self, heard: Heard, count: int) -> list[dict[str, float]]:
        length = LANGUAGE_SLICE_S * _STATES_PER_S
        return self._detect([heard.states[index * length : (index + 1) * length] for index in range(count)], 2)

    def _detect(self, batch: Sequence[Floats], stride: int) -> list[dict[str, float]]:
        detected = self._model.model.detect_language(_averaged(batch, stride))
        return [{token[2:-2]: share for token, share in shares} for shares in detected]

    def write(self, drafts: Sequence[Draft], beam_size: int = 1, prompt: str | None = None) -> list[Draft]:
        """A new text for each draft. Beam search is for hard windows, so it reads every frame."""
        from faster_whisper.transcribe import get_suppressed_tokens

        if not drafts:
            return []
        if beam_size > 1 and len(drafts) > _BEAM_WINDOWS:  # Every frame takes that much more memory.
            parts = drafts[:_BEAM_WINDOWS], drafts[_BEAM_WINDOWS:]
            return [draft for part in parts for draft in self.write(part, beam_size, prompt)]
        tokenizer = self._tokenizer(drafts[0].language)
        before = [tokenizer.sot_prev, *tokenizer.encode(prompt)[: self._model.max_length // 4]] if prompt else []
        results = self._model.model.generate(
            _averaged([draft.heard.states for draft in drafts], self._stride if beam_size == 1 else 1),
            # With timestamps, though alignment replaces them: without, Whisper may skip a whole speaker.
            [before + self._tokenizer(draft.language).sot_sequence for draft in drafts],
            beam_size=beam_size,
            max_length=self._model.max_length,
            suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),  # pyright: ignore[reportArgumentType]
            return_scores=True,
            return_no_speech_prob=True,
        )
        return [
            Draft(old.heard, old.language, tokenizer.decode(new.sequences_ids[0]), new.scores[0], new.no_speech_prob)
            for old, new in zip(drafts, results, strict=True)
        ]

    def align(self, drafts: Sequence[Draft]) -> list[list[Word]]:
        """The words of each draft, timed in its window."""
        words: dict[int, list[Word]] = {}
        # Some languages are split into words by their characters and not at spaces.
        for language in {draft.language for draft in drafts}:
            places = [place for place, draft in enumerate(drafts) if draft.language == language]
            words.update(zip(places, self._align([drafts[place] for place in places]), strict=True))
        return [words[place] for place in range(len(drafts))]

    def _align(self, drafts: Sequence[Draft]) -> list[list[Word]]:
        from faster_whisper.transcribe import merge_punctuations

        model, stride, tokenizer = self._model, self._stride, self._tokenizer(drafts[0].language)
        alignments: Any = model.find_alignment(
            tokenizer,
            [tokenizer.encode(draft.text)[: model.max_length - 8] for draft in drafts],  # pyright: ignore
            _averaged([draft.heard.states for draft in drafts], stride),
            [max(2, round(d.heard.window.duration_s * model.frames_per_second / stride)) for d in drafts],  # pyright: ignore
            median_filter_width=7 // stride,
        )
        for parts in alignments:
            merge_punctuations(parts, _OPENING_MARKS, _CLOSING_MARKS)
        return [
            [Word(stride * float(p["start"]), stride * float(p["end"]), p["word"]) for p in parts if p["word"].strip()]
            for parts in alignments
        ]

    def _tokenizer(self, language: str) -> "Tokenizer":
        from faster_whisper.tokenizer import Tokenizer

        return Tokenizer(self._model.hf_tokenizer, self._model.model.is_multilingual, "transcribe", language)

    def _spectrogram(self, recording: Recording, window: Window) -> Floats:
        samples = np.concatenate([_levelled(recording.clip(piece.start_s, piece.end_s)) for piece in window.pieces])
        padded = np.pad(samples, (0, 30 * SAMPLE_RATE - len(samples)))
        return self._model.feature_extractor(padded, padding=0)


@lru_cache(maxsize=1)
def load_whisper(model: str) -> Whisper:
    return Whisper(model)


def _levelled(samples: Floats) -> Floats:
    """Whisper tends to skip a quiet speaker beside a loud one."""
    level = np.sqrt(np.square(samples).sum() / max(1, len(samples)))
    return samples * np.float32(_SPEECH_LEVEL / max(level, _SPEECH_LEVEL / _MAX_GAIN))


def _averaged(batch: Sequence[Floats], stride: int) -> Any:
    """(window, frame, dimension) with every `stride` frames made one."""
    return _storage(np.stack([states.reshape(-1, stride, states.shape[1]).mean(axis=1) for states in batch]))


def _storage(array: Floats) -> Any:
    from ctranslate2 import StorageView

    return StorageView.from_array(np.ascontiguousarray(array))
