"""A safetensors model through MLX."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import mlx.core as mx
import mlx_lm
import numpy as np
from mlx_lm.models.cache import KVCache, RotatingKVCache, make_prompt_cache
from numpy.typing import NDArray

from ...core.errors import PodfactsError


class MlxRuntime:
    def __init__(self, folder: Path) -> None:
        try:
            loaded: Any = mlx_lm.load(str(folder))
        except (OSError, ValueError, KeyError, TypeError, RuntimeError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise PodfactsError(f"MLX cannot load {folder}: {reason}") from error
        self._model, self._tokenizer = loaded
        layers = make_prompt_cache(self._model)
        if not all(isinstance(layer, KVCache | RotatingKVCache) for layer in layers):
            raise PodfactsError(f"MLX cannot rewind the cache of {folder}. Choose a model with no recurrent layers.")
        # A full rotating cache, as Gemma 3 has, cannot be rewound. With a plain one the mask applies the window.
        self._cache = [KVCache() for _ in layers]

        start = self._tokenizer.bos_token_id
        self.start_tokens = [start] if self._tokenizer.encode("")[:1] == [start] else []
        added = self._tokenizer.added_tokens_decoder.values()
        self.special_spellings = [token.content for token in added if token.special]

    def encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False)

    def read(self, tokens: Sequence[int], position: int, outputs: int) -> NDArray[np.float32]:
        for layer in self._cache:
            layer.trim(layer.offset - position)
        logits = self._model(mx.array([list(tokens)]), cache=self._cache)[0]
        if not outputs:
            # MLX is lazy, so this skips the output layer.
            mx.eval([(layer.keys, layer.values) for layer in self._cache])
            return np.empty((0, logits.shape[1]), np.float32)
        return np.array(logits[-outputs:].astype(mx.float32))
