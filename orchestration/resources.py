"""The resource that gives a run its archive."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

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
        try:
            yield made
            apply_retention(work)
        finally:
            # Hundreds of megabytes that would wait for the garbage collector.
            made.recordings.clear()

    return workspace
