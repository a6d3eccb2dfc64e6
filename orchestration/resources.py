"""The resource that gives a run its archive."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

import dagster as dg

from ..assets.retention import apply_retention
from ..assets.workspace import Workspace
from ..core.archive import Archive
from .runs import episode_of, note_request

_prepared: ContextVar[Workspace | None] = ContextVar("prepared", default=None)


@contextmanager
def prepared(workspace: Workspace | None) -> Iterator[None]:
    """A run in this block gets `workspace`, with the audio decoded in it, in place of a fresh one."""
    token = _prepared.set(workspace)
    try:
        yield
    finally:
        _prepared.reset(token)


def workspace_resource(archive: Archive) -> dg.ResourceDefinition:
    @dg.resource(description="The archive, its settings and the episode's decoded audio.")
    def workspace(context: dg.InitResourceContext) -> Iterator[Workspace]:
        made = _prepared.get() or Workspace(archive)
        episode_id = context.run and episode_of(context.run)
        if not (episode_id and context.run and context.instance):
            yield made
            return
        work = made.episode(episode_id)  # Fails for one that was removed while its run waited.
        note_request(context.instance, made.archive, context.run)
        began = time.time()
        try:
            yield made
            _clear_half_written(work.folder, began)
            apply_retention(work)
        finally:
            # Hundreds of megabytes that would wait for the garbage collector.
            made.recordings.clear()

    return workspace


def _clear_half_written(folder: Path, before: float) -> None:
    """What a killed process left. Newer files may be another's work in progress."""
    for path in folder.rglob(".*.partial"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < before:
                path.unlink()
