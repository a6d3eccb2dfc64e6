"""Sentence vectors: texts that mean the same, in any of the model's languages, point the same way."""

import json
import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.archive import Archive
from ..core.errors import PodfactsError
from ..core.models import choose, converted, fetch

log = logging.getLogger(__name__)

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MOST_TOKENS = 126
_BATCH = 32
_PIECE_COLUMNS = ("pieces", "scores", "ids")


def choose_vector_model(archive: Archive, setting: str) -> str:
    return choose(archive, "sentence vectors", setting, lambda: [DEFAULT_MODEL], load_encoder)


class Encoder:
    """A BERT-like model with mean pooling. Loads neither torch nor transformers."""

    def __init__(self, folder: Path) -> None:
        import ctranslate2

        self._model = ctranslate2.Encoder(str(folder), device="cpu", compute_type="int8")
        self._tokenizer = _Tokenizer(folder)
        self.dimensions: int = json.loads((folder / "pooling.json").read_bytes())["word_embedding_dimension"]

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """(texts, dimensions), each row of length one."""
        tokens = self._tokenizer.ids(texts)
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
    return Encoder(converted(model, "sentence-vectors", lambda folder: _convert(model, folder)))


class _Tokenizer:
    """A multilingual vocabulary takes a second to load, so each call gets only the pieces that occur in its texts."""

    def __init__(self, folder: Path) -> None:
        self._settings = json.loads((folder / "tokenizer.json").read_bytes())
        self._tokenizer = self._with([])
        files = [folder / f"{name}.npy" for name in _PIECE_COLUMNS]
        self._pieces = [np.load(file, mmap_mode="r") for file in files if file.exists()]

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        tokenizer, model_ids = self._tokenizer, range(self._tokenizer.get_vocab_size())
        first, last = tokenizer.encode("").ids
        if self._pieces:
            places = self._occurring(texts)
            pieces, scores, ids = (column[places].tolist() for column in self._pieces)
            tokenizer, model_ids = self._with(list(zip(pieces, scores, strict=True))), [*model_ids, *ids]
        encoded = (tokenizer.encode(text, add_special_tokens=False).ids[:_MOST_TOKENS] for text in texts)
        return [[first, *(model_ids[token] for token in tokens), last] for tokens in encoded]

    @staticmethod
    def store(source: Path, folder: Path) -> None:
        settings = json.loads(source.read_bytes()) | {"padding": None, "truncation": None, "added_tokens": []}
        model = settings["model"]
        if "unk_id" in model:  # A Unigram model. The others' vocabularies are small.
            kept = model["unk_id"] + 1
            rest = sorted((piece, score, number) for number, (piece, score) in enumerate(model["vocab"][kept:], kept))
            for name, column in zip(_PIECE_COLUMNS, zip(*rest, strict=True), strict=True):
                np.save(folder / f"{name}.npy", np.array(column))
            del model["vocab"][kept:]
        (folder / "tokenizer.json").write_text(json.dumps(settings), "utf-8")

    def _with(self, pieces: list[tuple[str, float]]) -> Any:
        from tokenizers import Tokenizer

        model = self._settings["model"]
        extended = model | {"vocab": model["vocab"] + pieces} if pieces else model
        return Tokenizer.from_str(json.dumps(self._settings | {"model": extended}))

    def _occurring(self, texts: Sequence[str]) -> NDArray[np.intp]:
        """The places, among the sorted pieces, of those that are part of a word."""
        pieces, split = self._pieces[0], self._tokenizer.pre_tokenizer.pre_tokenize_str
        words = {word for text in texts for word, _ in split(self._tokenizer.normalizer.normalize_str(text))}
        lengths = range(1, pieces.itemsize // 4 + 1)
        parts = {word[at : at + length] for word in words for at in range(len(word)) for length in lengths}
        sought = np.array(sorted(parts), pieces.dtype)
        places = np.searchsorted(pieces, sought).clip(max=len(pieces) - 1)
        return places[pieces[places] == sought]


def _convert(model: str, folder: Path) -> None:
    source = fetch(model, ["*.json", "*.txt", "*.model", "model.safetensors"])
    pooling = source / "1_Pooling" / "config.json"
    if not pooling.is_file() or not json.loads(pooling.read_bytes()).get("pooling_mode_mean_tokens"):
        raise PodfactsError(f"{model} is not a sentence-transformers model with mean pooling.")

    log.info("Converting %s for CTranslate2. This happens once.", model)
    from ctranslate2.converters import TransformersConverter
    from transformers.utils.logging import disable_progress_bar, set_verbosity_error

    disable_progress_bar()
    set_verbosity_error()
    try:
        TransformersConverter(str(source)).convert(str(folder), quantization="int8", force=True)
        _Tokenizer.store(source / "tokenizer.json", folder)
    except (OSError, ValueError, RuntimeError) as error:
        raise PodfactsError(f"Could not convert {model}: {str(error).splitlines()[0]}") from error
    (folder / "pooling.json").write_bytes(pooling.read_bytes())
    # The model is given ids, and would spend most of its loading time on their spellings.
    (folder / "vocabulary.json").write_text('["<unk>"]')
