"""`podfacts doctor`."""

import shutil
from importlib.util import find_spec

import typer

from ...core.archive import Archive
from ...core.settings import SettingLayers, load_layers
from ..terminal import count, print_table, say

_LIBRARIES = {
    "av": "av",
    "faster_whisper": "faster-whisper",
    "llama_cpp": "llama-cpp-python",
    "dagster_webserver": "dagster-webserver",
    "pyannote.audio": "pyannote.audio",
}
_LOADED = ("av", "faster_whisper", "llama_cpp")  # Native code, which can be installed and still not load.


def doctor() -> None:
    """Show which models and devices will be used and why, what is missing, and what a backfill will take."""
    from ...core.machine import cores, memory_gb
    from ...core.models import cache_folder
    from ..model_plan import plan_models

    archive = Archive.at()
    layers = load_layers(archive)
    settings = layers.resolve()
    free_bytes = shutil.disk_usage(next(path for path in (archive.home, *archive.home.parents) if path.exists())).free
    say(f"Archive: {archive.home} ({free_bytes / 1e9:.0f} GB free)")
    say(f"Converted models: {cache_folder()}")
    say(f"Machine: {count(cores(), 'core')}, {memory_gb():.0f} GB of memory\n")

    problems = _library_problems(needs_cluster=bool(settings.redis_url))
    plans = [] if problems else plan_models(archive, settings)
    if plans:
        print_table(["role", "model", "device", "why"], ([p.role, p.model, p.device, p.why] for p in plans))
    problems += [plan.problem for plan in plans if plan.problem]
    if archive.home.exists():
        problems += _show_backlog(archive, layers, free_bytes)

    say()
    for line in [plan.advice for plan in plans if plan.advice]:
        say(line)
    for line in problems:
        say(f"Problem: {line}")
    if problems:
        raise typer.Exit(1)
    say("Nothing that podfacts needs is missing.")


def _library_problems(*, needs_cluster: bool) -> list[str]:
    from importlib import import_module

    from ...core.errors import describe

    problems = []
    for module, package in _LIBRARIES.items():
        try:
            if module in _LOADED or not find_spec(module):
                import_module(module)
        except Exception as error:
            problems.append(
                f"{package} does not load ({describe(error)}). Run: pip install --force-reinstall {package}"
            )
    if needs_cluster and not (find_spec("dagster_celery") and find_spec("dagster_postgres")):
        problems.append("redis_url is set, but Celery is not installed. Install podfacts with its extra: [cluster]")
    return problems


def _show_backlog(archive: Archive, layers: SettingLayers, free_bytes: int) -> list[str]:
    from ...core.episode_state import EpisodeState
    from ...core.machine import cores
    from ...feeds.removal import current_shows
    from ..forecast import Entry, forecast, measured_costs

    entries = [
        Entry(
            episode,
            EpisodeState(archive.episode_folder(episode.episode_id)),
            layers.resolve(show.show_id, show.title, episode.episode_id),
        )
        for show in current_shows(archive)
        for episode in show.episodes
    ]
    costs = measured_costs(entries)
    groups = {
        "waiting": [e for e in entries if e.state.requested - e.state.finished.keys() and not e.state.withdrawn],
        "not asked for yet": [e for e in entries if e.state.status == "listed"],
    }
    needs = {name: forecast(group, costs, cores()) for name, group in groups.items() if group}
    if not needs:
        return []
    say()
    print_table(
        ["backlog", "episodes", "audio", "time", "disk"],
        (
            [name, n.episodes, _span(n.audio_s), _span(n.work_s), f"{n.disk_bytes / 1e9:.1f} GB"]
            for name, n in needs.items()
        ),
    )
    basis = "this archive's finished episodes" if "transcript" in costs else "the default models on other CPUs"
    say(f"The time is estimated from {basis}.")
    if "waiting" in needs and needs["waiting"].disk_bytes > free_bytes:
        return ['The waiting episodes will not fit on the disk. Free some, or set keep_audio = "compact".']
    return []


def _span(seconds: float) -> str:
    return f"{seconds / 3600:.1f} h" if seconds >= 3600 else f"{max(1, seconds / 60):.0f} min"
