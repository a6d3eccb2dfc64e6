"""Sentence vectors: texts that mean the same, in any of the model's languages, point the same way."""

import json
import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..core.archive import Archive
from ..core.errors import PodfactsError
from ..core.models import choose, converted, fetch

log = logging.getLogger(__name__)

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MAX_TOKENS = 128
_BATCH = 32


def choose_vector_model(archive: Archive, setting: str) -> str:
    return choose(archive, "sentence vectors", setting, lambda: [DEFAULT_MODEL], _ct2_folder)


class Encoder:
    """A BERT-like model with mean pooling. Loads neither torch nor transformers."""

    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        self._model = ctranslate2.Encoder(str(folder), device="cpu", compute_type="int8")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self.dimensions: int = json.loads((folder / "pooling.json").read_bytes())["word_embedding_dimension"]

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """(texts, dimensions), each row of length one."""
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        order = sorted(range(len(texts)), key=lambda index: len(tokens[index]))
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            states = np.asarray(self._model.forward_batch([tokens[index] for index in batch]).last_hidden_state)
            for index, state in zip(batch, states, strict=True):
                vectors[index] = state[: len(tokens[index])].mean(axis=0)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@cache
def load_encoder(model: str) -> Encoder:
    return Encoder(_ct2_folder(model))


def _ct2_folder(model: str) -> Path:
    return converted(model, "sentence-vectors-int8", lambda folder: _convert(model, folder))


def _convert(model: str, folder: Path) -> None:
    source = fetch(model, ["*.json", "*.txt", "*.model", "model.safetensors"])
    pooling = source / "1_Pooling" / "config.json"
    if not pooling.is_file() or not json.loads(pooling.read_bytes()).get("pooling_mode_mean_tokens"):
        raise PodfactsError(f"{model} is not a sentence-transformers model with mean pooling.")

    log.info("Converting %s for CTranslate2. This happens once.", model)
    from ctranslate2.converters import TransformersConverter
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    try:
        converter = TransformersConverter(str(source), copy_files=["tokenizer.json"])
        converter.convert(str(folder), quantization="int8", force=True)
    except (OSError, ValueError, RuntimeError) as error:
        raise PodfactsError(f"Could not convert {model}: {str(error).splitlines()[0]}") from error
    (folder / "pooling.json").write_bytes(pooling.read_bytes())
