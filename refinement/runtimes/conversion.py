"""Converting a Llama-architecture safetensors checkpoint to GGUF, without torch."""

import json
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import SafetensorsLocal
from numpy.typing import NDArray

from ...core.errors import PodfactsError
from ...core.models import fetch

log = logging.getLogger(__name__)

_Type = gguf.GGMLQuantizationType
_STORED_TYPES = {"BF16": _Type.BF16, "F16": _Type.F16, "F32": _Type.F32}
_TINY_WIDTH = 1024  # Four bits ruin narrower models, which are quick enough at eight.
_TEXT_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"]


def convert(model: str, target: Path) -> None:
    """Write `model`, a hub id or a folder, as the GGUF file `target`. What cannot be converted is not downloaded."""
    folder = fetch(model, _TEXT_FILES)
    try:
        config = json.loads((folder / "config.json").read_bytes())
        tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
        _check_convertible(model, config, tokenizer)
        folder = fetch(model, [*_TEXT_FILES, "model*.safetensors"])
        log.info("Converting %s for llama.cpp. This happens once.", model)
        writer = gguf.GGUFWriter(target, "llama")
        _add_shape(writer, config)
        _add_vocabulary(writer, folder, tokenizer, config["vocab_size"])
        for name, weights in _tensors(folder, config):
            stored = _stored_type(name, weights, config["hidden_size"])
            writer.add_tensor(name, gguf.quantize(weights, stored), raw_dtype=stored)
    except (FileNotFoundError, NotADirectoryError) as error:
        raise PodfactsError(
            f"The LLM {model} is neither a .gguf file nor a checkpoint: it has no {Path(error.filename).name}."
        ) from error
    except (KeyError, ValueError, gguf.QuantError) as error:
        raise PodfactsError(f"The LLM {model} is damaged or of an unknown format: {error}") from error
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _check_convertible(model: str, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    splitters = [step["type"] for step in (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])]
    if config.get("model_type") != "llama":
        obstacle = f"its architecture is {config.get('model_type')}, not llama"
    elif "quantization" in config or "quantization_config" in config:
        obstacle = "it is quantized for another runtime"
    elif config.get("rope_scaling") or _rope(config).get("rope_type", "default") != "default":
        obstacle = "it scales its rotary positions"
    elif splitters != ["Digits", "ByteLevel"]:
        obstacle = "its tokenizer is not of SmolLM's kind"
    else:
        return
    raise PodfactsError(f"Cannot convert the LLM {model} for llama.cpp: {obstacle}. Name a GGUF build of it instead.")


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    return config.get("rope_parameters") or config  # transformers 5 nests these settings.


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(_rope(config)["rope_theta"])


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, tokenizer: dict[str, Any], size: int) -> None:
    tokens = {index: (text, gguf.TokenType.NORMAL) for text, index in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    rows = [tokens.get(index, (f"[PAD{index}]", gguf.TokenType.UNUSED)) for index in range(size)]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([text for text, _ in rows])
    writer.add_token_types([kind for _, kind in rows])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def _tensors(folder: Path, config: dict[str, Any]) -> Iterator[tuple[str, NDArray[np.float32]]]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for file in sorted(folder.glob("model*.safetensors")) or [folder / "model.safetensors"]:
        with SafetensorsLocal(file) as tensors:
            for source, tensor in tensors.items():
                name = names.get_name(source, try_suffixes=(".weight", ".bias"))
                if name is None:
                    raise ValueError(f"llama.cpp has no place for the tensor {source}")
                weights = gguf.dequantize(tensor.mmap_bytes(), _STORED_TYPES[tensor.dtype]).reshape(tensor.shape)
                if heads := rotated_heads.get(source.split(".")[-2]):
                    # The checkpoint rotates a head's two halves against each other, llama.cpp neighbouring rows.
                    weights = weights.reshape(heads, 2, -1, *tensor.shape[1:]).swapaxes(1, 2).reshape(tensor.shape)
                yield name, weights


def _stored_type(name: str, weights: NDArray[np.float32], width: int) -> gguf.GGMLQuantizationType:
    if weights.ndim == 1:
        return _Type.F32
    return _Type.Q4_0 if name.startswith("blk.") and width >= _TINY_WIDTH else _Type.Q8_0
