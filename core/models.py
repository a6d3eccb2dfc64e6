"""Getting models: from the hub or a folder, converted once per machine, chosen once per archive."""

import logging
import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from filelock import FileLock
from platformdirs import user_cache_path

from .archive import Archive, read_json, write_json
from .errors import ModelRefusedError, PodfactsError
from .files import digest

log = logging.getLogger(__name__)

AUTO = "auto"
NONE = "none"
Role = Literal["transcription", "diarization", "llm", "names in text", "sentence vectors"]
_REFUSALS = {401, 403, 404}


def cache_folder() -> Path:
    return Path(os.environ.get("PODFACTS_CACHE") or user_cache_path("podfacts", appauthor=False)).expanduser()


def fetch(model: str, patterns: Sequence[str] | None = None) -> Path:
    """The folder or file that `model` names, downloading the files that match `patterns` if it is a hub id."""
    local = Path(model).expanduser()
    if local.exists():
        return local

    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HFValidationError
    from huggingface_hub.utils import httpx  # pyright: ignore[reportPrivateImportUsage]

    try:
        return Path(snapshot_download(model, allow_patterns=list(patterns) if patterns else None))
    except HFValidationError as error:
        raise PodfactsError(f"The model {model} is neither a path on this machine nor a hub id.") from error
    except (OSError, httpx.HTTPError) as error:
        cause = error if isinstance(error, httpx.HTTPError) else error.__cause__ or error
        status = getattr(getattr(cause, "response", None), "status_code", None)
        if status in _REFUSALS:
            raise ModelRefusedError(
                f"The hub refused the model {model} (HTTP {status}): it does not exist, or it needs HF_TOKEN."
            ) from error
        reason = str(cause).partition("\n")[0] or type(cause).__name__
        raise PodfactsError(f"Could not download the model {model}: {reason}") from error


def model_version(model: str) -> str:
    """What stands for a model in fingerprints: its hub id, or its path with its files' sizes and times."""
    local = Path(model).expanduser()
    if not local.exists():
        return model
    files = [local] if local.is_file() else sorted(path for path in local.rglob("*") if path.is_file())
    return f"{local.name}@{digest([(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files])}"


def converted(model: str, kind: str, build: Callable[[Path], None]) -> Path:
    """The cached `kind` of conversion of `model`. `build` fills an empty folder, which counts only once whole."""
    folder = cache_folder() / kind / f"{Path(model).name}-{digest(model_version(model))[:8]}"
    if folder.exists():
        return folder
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            scratch = Path(f"{folder}.partial")
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir(parents=True)
            try:
                build(scratch)
                scratch.rename(folder)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    return folder


def recorded_choice(archive: Archive, role: Role, setting: str) -> str | None:
    """The model for `role`, or None while `auto` has not chosen. Needs no network."""
    if setting != AUTO:
        return setting
    return read_json(_choice_file(archive, role), str)


def choose(
    archive: Archive,
    role: Role,
    setting: str,
    shortlist: Callable[[], Sequence[str]],
    obtain: Callable[[str], object],
    advice: str = "",
) -> str:
    """The model for `role`. `auto` takes the first that `obtain` can get and keeps it for this archive.

    `advice` ends the announcement when the first choice was refused.
    """
    with archive.lock(f"choose-{role}"):
        if chosen := recorded_choice(archive, role, setting):
            return chosen
        refused: list[str] = []
        for model in shortlist():
            try:
                obtain(model)
            except ModelRefusedError:
                refused.append(model)
                continue
            why = f"the hub refused {' and '.join(refused)}. {advice}" if refused else "first choice for this machine."
            log.info("Using %s for %s: %s", model, role, why.strip())
            write_json(_choice_file(archive, role), model)
            return model
        raise PodfactsError(f"No model for {role}: the hub refused {' and '.join(refused)}.")


def _choice_file(archive: Archive, role: Role) -> Path:
    return archive.home / "models" / f"{role}.json"
