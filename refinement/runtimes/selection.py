"""Which LLM an archive uses, where its files are, and which runtime loads it."""

import importlib
import logging
from functools import cache
from pathlib import Path

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...core.language_model import LanguageModel
from ...core.machine import is_apple_silicon, memory_gb
from ...core.models import choose, converted, fetch, model_version
from .causal_model import CausalModel, Runtime

log = logging.getLogger(__name__)

_LARGE_MLX_MODEL = "mlx-community/gemma-3-12b-it-4bit"
_LARGE_MLX_MEMORY_GB = 19  # Its 8 GB leave a 16 GB Mac too little for the speech models.
_SMALL_MLX_MODEL = "mlx-community/gemma-3-4b-it-4bit"
_LLAMA_CPP_MODELS = ("ggml-org/gemma-3-4b-it-GGUF", "HuggingFaceTB/SmolLM2-1.7B-Instruct")
_MLX_FILES = ("*.json", "*.jinja", "tokenizer.model", "model*.safetensors")
_FOUR_BIT_FILES = ("*[Qq]4_[Kk]_[Mm].gguf", "*[Qq]4_0.gguf")

_loaded: dict[str, LanguageModel] = {}


def choose_llm(archive: Archive, setting: str) -> str:
    """The model that `setting` means for this archive. The setting `none` stays as it is."""
    if is_server(setting):
        from .server import parse_address

        parse_address(setting)  # A result records the setting even where the model was never asked.
    return choose(archive, "llm", setting, llm_shortlist, _obtain, "Set PODFACTS_LLM to use another model.")


def load_llm(model: str) -> LanguageModel:
    """`model` is a hub id, a folder, a .gguf file or a server's address. A process holds one model at a time."""
    if is_server(model):
        from .server import ServerModel

        return ServerModel(model)
    version = model_version(model)
    if version not in _loaded:
        _loaded.clear()
        _loaded[version] = CausalModel(model, _runtime(model))
    return _loaded[version]


def require_llm(model: str) -> None:
    """Fails if `model` cannot be had, without the cost of loading it."""
    if is_server(model):
        load_llm(model)
    elif model_version(model) not in _loaded:
        _obtain(model)


def is_server(model: str) -> bool:
    return model.lower().startswith(("http://", "https://"))


def gguf_file(model: str) -> Path:
    """The file that llama.cpp loads for `model`, downloaded or converted on first use."""
    if not _is_gguf(model):

        def build(folder: Path) -> None:
            from .conversion import convert

            convert(model, folder / "model.gguf")

        return converted(model, "gguf", build) / "model.gguf"
    if model.endswith(".gguf") and not Path(model).expanduser().exists():
        raise PodfactsError(f"The LLM file {model} does not exist.")
    for pattern in _FOUR_BIT_FILES:
        found = fetch(model, [pattern])
        if found.is_file():
            return found
        if files := sorted(found.glob(pattern)):
            return files[0]
    raise PodfactsError(f"The LLM {model} has no Q4_K_M or Q4_0 file. Give the path of the .gguf file to use.")


def llm_shortlist() -> list[str]:
    if not _has_mlx():
        return list(_LLAMA_CPP_MODELS)
    large = [_LARGE_MLX_MODEL] if memory_gb() >= _LARGE_MLX_MEMORY_GB else []
    return [*large, _SMALL_MLX_MODEL, *_LLAMA_CPP_MODELS]


def _obtain(model: str) -> Path:
    return fetch(model, _MLX_FILES) if suits_mlx(model) else gguf_file(model)


def _runtime(model: str) -> Runtime:
    if suits_mlx(model):
        from .mlx_runtime import MlxRuntime

        folder = fetch(model, _MLX_FILES)
        try:
            return MlxRuntime(folder)
        except PodfactsError as error:
            log.info("Trying llama.cpp, because %s", error)
    try:
        from .llama_cpp_runtime import LlamaCppRuntime
    except (ImportError, OSError, RuntimeError) as error:
        raise PodfactsError(f"llama.cpp does not load ({error}). Reinstall llama-cpp-python.") from error
    return LlamaCppRuntime(gguf_file(model))


def _is_gguf(model: str) -> bool:
    """Hub repositories of GGUF files say so in their names."""
    local = Path(model).expanduser()
    if local.is_dir():
        return any(local.glob("*.gguf"))
    return local.is_file() or "gguf" in local.name.lower()


def suits_mlx(model: str) -> bool:
    return not _is_gguf(model) and _has_mlx()


@cache
def _has_mlx() -> bool:
    if not is_apple_silicon():
        return False
    try:
        importlib.import_module("mlx_lm")
    except (ImportError, OSError, RuntimeError) as error:
        log.info("Using llama.cpp, because MLX does not load: %s", error)
        return False
    return True
