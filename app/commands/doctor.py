"""`podfacts doctor`."""

import shutil
from importlib.util import find_spec

import typer
from msgspec.structs import replace

from ...core.archive import Archive
from ...core.settings import load_layers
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
    sections = [*layers.shows.values(), *layers.episodes.values()]
    variants = [settings, *(replace(settings, **section | layers.environment) for section in sections)]
    plans = [] if problems else plan_models(archive, variants)
    if plans:
        print_table(["role", "model", "device", "why"], ([p.role, p.model, p.device, p.why] for p in plans))
    problems += [plan.problem for plan in plans if plan.problem]
    if archive.shows_folder.exists():
        problems += _show_backlog(archive, free_bytes)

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


def _show_backlog(archive: Archive, free_bytes: int) -> list[str]:
    from ...assets.pipeline import outstanding, stages_until
    from ...assets.workspace import EpisodeWork, Workspace
    from ...core.machine import cores
    from ...orchestration.capacity import concurrency
    from ...orchestration.polling import wanted_episodes
    from ..forecast import Entry, forecast, measured_costs

    def entry(work: EpisodeWork) -> Entry:
        stages = outstanding(work, stages_until("warehouse"))
        return Entry(work.episode, work.state(), work.settings, stages, work.script_source is not None)

    workspace = Workspace(archive)
    wanted = {work.episode_id for work in wanted_episodes(workspace)}
    entries = [entry(work) for work in workspace.episodes()]
    costs = measured_costs(entries, concurrency(workspace.layers.resolve()))
    groups: dict[str, list[Entry]] = {"waiting": [], "not asked for yet": []}
    for each in entries:
        if each.stages and not each.state.given_up:
            groups["waiting" if each.episode.episode_id in wanted else "not asked for yet"].append(each)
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
    basis = (
        "this archive's finished episodes"
        if "transcript" in costs
        else "the default models on other CPUs, and a GPU will be faster"
    )
    say(f"The time is estimated from {basis}. Models take up to 12 GB more on first use.")
    if "waiting" in needs and needs["waiting"].disk_bytes > free_bytes:
        return ['The waiting episodes will not fit on the disk. Free some, or set keep_audio = "compact".']
    return []


def _span(seconds: float) -> str:
    return f"{seconds / 3600:.1f} h" if seconds >= 3600 else f"{max(1, seconds / 60):.0f} min"
