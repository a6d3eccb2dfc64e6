"""Choosing a Whisper checkpoint, and bringing it into CTranslate2's format."""

import ctypes
import logging
import shutil
import sys
from functools import cache
from pathlib import Path

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...core.models import choose, converted, fetch

log = logging.getLogger(__name__)

_GPU_MODEL = "openai/whisper-large-v3-turbo"
_CPU_MODEL = "openai/whisper-small"
_COPIED = ("tokenizer.json", "preprocessor_config.json")


def choose_whisper(archive: Archive, setting: str) -> str:
    return choose(archive, "transcription", setting, whisper_shortlist, ct2_folder)


def whisper_shortlist() -> list[str]:
    return [_GPU_MODEL, _CPU_MODEL] if has_cuda() else [_CPU_MODEL]


@cache
def has_cuda() -> bool:
    import ctranslate2

    if not ctranslate2.get_cuda_device_count():
        return False
    # CTranslate2 would otherwise find out in the middle of the first episode.
    library = "cublas64_12.dll" if sys.platform == "win32" else "libcublas.so.12"
    try:
        ctypes.CDLL(library, winmode=0)
    except OSError:
        log.warning("Transcribing on the CPU: there is a GPU, but CUDA 12's %s is not on the library path.", library)
        return False
    return True


def weight_type() -> str:
    import ctranslate2

    return "float16" if has_cuda() and "float16" in ctranslate2.get_supported_compute_types("cuda") else "int8"


def ct2_folder(model: str) -> Path:
    """`model` is a hub id or a folder, in Transformers' or CTranslate2's format."""
    if (Path(model).expanduser() / "model.bin").exists():
        return Path(model).expanduser()
    return converted(model, f"ctranslate2-{weight_type()}", lambda folder: _convert(model, folder))


def _convert(model: str, folder: Path) -> None:
    source = fetch(model, ["*.json", "*.txt", "model.bin", "model.safetensors", "model-*.safetensors"])
    if (source / "model.bin").exists():
        shutil.copytree(source, folder, dirs_exist_ok=True)
        return
    if not (source / "config.json").is_file() or '"whisper"' not in (source / "config.json").read_text("utf-8"):
        raise PodfactsError(f"{model} is not a Whisper checkpoint.")
    if not any(source.glob("*.safetensors")):
        source = fetch(model, ["*.json", "*.txt", "pytorch_model*.bin"])

    log.info("Converting %s for CTranslate2. This happens once.", model)
    from ctranslate2.converters import TransformersConverter
    from transformers import AutoTokenizer
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    try:
        converter = TransformersConverter(
            str(source), copy_files=[name for name in _COPIED if (source / name).exists()]
        )
        converter.convert(str(folder), quantization=weight_type(), force=True)
        if not (folder / "tokenizer.json").exists():
            AutoTokenizer.from_pretrained(source).save_pretrained(folder)
    except (OSError, ValueError, RuntimeError) as error:
        raise PodfactsError(f"Could not convert {model}: {str(error).splitlines()[0]}") from error
