"""`podfacts doctor`."""

import importlib
import shutil

import typer

from ...core.archive import Archive
from ...core.errors import describe
from ...core.models import cache_folder, recorded_choice
from ...core.settings import load_settings
from ..terminal import print_table, say

_LIBRARIES = {
    "av": "decoding",
    "faster_whisper": "transcription",
    "pyannote.audio": "diarization",
    "llama_cpp": "the LLM",
    "dagster_webserver": "the UI",
}


def doctor() -> None:
    """Show what this machine can run, and which models the archive uses."""
    from huggingface_hub import get_token

    from ...core.machine import cores, is_apple_silicon, memory_gb
    from ...speech.transcription.checkpoints import has_cuda

    archive = Archive.at()
    settings = load_settings(archive)
    disk = next(folder for folder in (archive.home, *archive.home.parents) if folder.exists())
    say(f"Archive: {archive.home} ({shutil.disk_usage(disk).free / 1e9:.0f} GB free)")
    say(f"Converted models: {cache_folder()}")
    device = "GPU" if has_cuda() else "CPU"
    say(f"Machine: {cores()} cores, {memory_gb():.0f} GB of memory, transcribing on the {device}")
    say(f"Hub token: {'set' if get_token() else 'none, so pyannote is not available and gmm diarizes'}\n")

    print_table(
        ["role", "setting", "model"],
        (
            [role, setting, recorded_choice(archive, role, setting) or "chosen on first use"]
            for role, setting in settings.models.items()
        ),
    )

    say()
    libraries = _LIBRARIES | ({"mlx_lm": "the LLM on Apple's GPU"} if is_apple_silicon() else {})
    problems = {name: _import_problem(name) for name in libraries}
    print_table(
        ["library", "for", "state"], ([name, use, problems[name] or "loads"] for name, use in libraries.items())
    )
    if any(problems.values()):
        raise typer.Exit(1)


def _import_problem(module: str) -> str | None:
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            importlib.import_module(module)
    except Exception as error:
        return describe(error)
    return None
