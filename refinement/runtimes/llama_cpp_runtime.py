"""A GGUF model in this process, through llama.cpp's C interface.

The library's `Llama` class is passed over because it gives the logits of one token or of the whole context.
"""

import ctypes
import os
import weakref
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from ...core.errors import PodfactsError
from ...core.machine import cores
from .causal_model import BATCH_TOKENS, CONTEXT_TOKENS

_ERROR_LEVEL = 4
_errors: deque[str] = deque(maxlen=8)


@llama_cpp.llama_log_callback
def _keep_errors(level: int, text: bytes, _user_data: ctypes.c_void_p) -> None:
    if level == _ERROR_LEVEL:
        _errors.append(" ".join(text.decode(errors="replace").split()))


def _cause() -> str:
    return _errors[0] if _errors else "llama.cpp gave no reason"


class LlamaCppRuntime:
    def __init__(self, path: Path) -> None:
        llama_cpp.llama_log_set(_keep_errors, ctypes.c_void_p(0))
        llama_cpp.llama_backend_init()
        _errors.clear()
        self._model, self._context = _open(path)
        self._batch: Any = llama_cpp.llama_batch_init(BATCH_TOKENS, 0, 1)
        weakref.finalize(self, _close, self._model, self._context, self._batch)

        self._vocabulary: Any = llama_cpp.llama_model_get_vocab(self._model)
        self._size = llama_cpp.llama_vocab_n_tokens(self._vocabulary)
        adds_start = llama_cpp.llama_vocab_get_add_bos(self._vocabulary)
        start: Any = llama_cpp.llama_vocab_bos(self._vocabulary)
        self.start_tokens: list[int] = [start] if adds_start else []
        special = llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_UNKNOWN
        self.special_spellings = [
            llama_cpp.llama_vocab_get_text(self._vocabulary, token).decode()
            for token in range(self._size)
            if llama_cpp.llama_vocab_get_attr(self._vocabulary, token) & special
        ]

    def encode(self, text: str) -> list[int]:
        data = text.encode(errors="replace")
        tokens = (llama_cpp.llama_token * (3 * len(data) + 3))()  # SentencePiece spells a space in three bytes.
        return tokens[: llama_cpp.llama_tokenize(self._vocabulary, data, len(data), tokens, len(tokens), False, True)]

    def read(self, tokens: Sequence[int], position: int, outputs: int) -> NDArray[np.float32]:
        _errors.clear()
        memory: Any = llama_cpp.llama_get_memory(self._context)
        if not llama_cpp.llama_memory_seq_rm(memory, 0, position, -1):
            raise RuntimeError("its cache cannot be rewound, so choose a model that has no recurrent layers.")
        batch = self._batch
        batch.n_tokens = len(tokens)
        for index, token in enumerate(tokens):
            batch.token[index], batch.pos[index] = token, position + index
            batch.n_seq_id[index], batch.seq_id[index][0] = 1, 0
            batch.logits[index] = index >= len(tokens) - outputs
        if llama_cpp.llama_decode(self._context, batch) != 0:
            raise RuntimeError(_cause())
        if not outputs:
            return np.empty((0, self._size), np.float32)
        return np.ctypeslib.as_array(llama_cpp.llama_get_logits(self._context), (outputs, self._size)).copy()


def _open(path: Path) -> tuple[Any, Any]:
    has_gpu = llama_cpp.llama_supports_gpu_offload()
    model_settings = llama_cpp.llama_model_default_params()
    model_settings.n_gpu_layers = -1 if has_gpu else 0
    model = llama_cpp.llama_model_load_from_file(os.fsencode(path), model_settings)
    if not model:
        raise PodfactsError(f"llama.cpp cannot load {path}: {_cause()}")

    settings = llama_cpp.llama_context_default_params()
    settings.n_ctx = CONTEXT_TOKENS
    settings.n_batch = settings.n_ubatch = BATCH_TOKENS
    settings.n_threads = settings.n_threads_batch = cores()
    settings.swa_full = True  # A cache that holds only Gemma 3's sliding window cannot be rewound.
    if not has_gpu:
        # On a CPU its rounding depends on the size of the batch, and so on what was cached.
        settings.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
    context = llama_cpp.llama_init_from_model(model, settings)
    if not context:
        llama_cpp.llama_model_free(model)
        raise PodfactsError(f"llama.cpp cannot start {path}: {_cause()}")
    return model, context


def _close(model: Any, context: Any, batch: Any) -> None:
    llama_cpp.llama_batch_free(batch)
    llama_cpp.llama_free(context)
    llama_cpp.llama_model_free(model)
