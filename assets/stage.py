"""What every per-episode asset has in common: it runs only when its fingerprint changed, and records how it went."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import dagster as dg

from ..core.episode_state import EpisodeState, source_digest
from ..core.errors import PodfactsError, describe
from ..core.failures import clear_failure, record_failure
from ..core.files import digest
from ..core.models import AUTO, NONE, Role, model_version, recorded_choice
from ..core.store import Slot, Stamp, Summary
from .workspace import EpisodeWork

R = TypeVar("R")


@dataclass(frozen=True)
class Check(Generic[R]):
    name: str
    description: str
    evaluate: Callable[[R], dg.AssetCheckResult]


@dataclass(frozen=True)
class Stage(Generic[R]):
    slot: Slot[R]
    description: str
    version: object
    make: Callable[[EpisodeWork], R]
    summarise: Callable[[EpisodeWork, R], Summary]
    reads: tuple[str, ...] = ()  # Earlier stages, or `stage.part` where only that part matters.
    after: tuple[str, ...] = ()  # Assets that come first without being part of the fingerprint.
    inputs: Callable[[EpisodeWork], object] = lambda work: None  # Everything else that decides the result.
    roles: Callable[[EpisodeState], tuple[Role, ...]] = lambda state: ()  # Of the models that it uses.
    parts: Callable[[R], Mapping[str, object]] = lambda result: {}
    companion: Slot[Any] | None = None  # A second file that `make` writes.
    check: Check[R] | None = None

    @property
    def name(self) -> str:
        return self.slot.name

    @property
    def sources(self) -> set[str]:
        return {source.partition(".")[0] for source in self.reads}

    @property
    def upstream(self) -> set[str]:
        return self.sources.union(self.after)

    def is_current(self, work: EpisodeWork, state: EpisodeState) -> bool:
        stamp = state.finished.get(self.name)
        if stamp is None or (self.companion and not state.has(self.companion)):
            return False
        versions = {role: _wanted_version(work.settings.models[role], stamp, role) for role in self.roles(state)}
        return stamp.fingerprint == self._fingerprint(stamp.sources, self.inputs(work), versions)

    def ensure(self, work: EpisodeWork) -> tuple[Stamp, bool]:
        """The stamp of the current result, and whether that was there already."""
        with work.archive.lock(f"{work.episode_id}.{self.name}"):
            state = work.state()
            reused = self.is_current(work, state)
            return state.finished[self.name] if reused else self._make(work, state), reused

    def materialize(self, work: EpisodeWork) -> dict[str, Any]:
        """Bring the result up to date and return its metadata."""
        try:
            stamp, reused = self.ensure(work)
        except BaseException as error:
            # Also for an interruption, or the sensor would restart what the user has just cancelled.
            if isinstance(error, Exception) or not work.state().withdrawn:
                record_failure(work.folder, self.name, describe(error))
            raise
        clear_failure(work.folder, self.name)
        details = {"episode": work.episode.title, "model": stamp.model, "seconds": stamp.seconds, "reused": reused}
        return {key: value for key, value in (stamp.summary | details).items() if value is not None}

    def _make(self, work: EpisodeWork, state: EpisodeState) -> Stamp:
        if missing := self.sources - state.finished.keys():
            raise PodfactsError(f"Make this episode's {' and '.join(sorted(missing))} before its {self.name}.")
        # Taken first, so that a change during the work leaves the result stale and not wrongly current.
        sources = {source: source_digest(state.finished, source) or "" for source in self.reads}
        inputs = self.inputs(work)
        started = time.monotonic()
        result = self.make(work)
        models = {
            role: recorded_choice(work.archive, role, work.settings.models[role]) or AUTO for role in self.roles(state)
        }
        versions: dict[str, str] = {role: model_version(model) for role, model in models.items()}
        return self.slot.write(
            work.folder,
            result,
            self._fingerprint(sources, inputs, versions),
            model=", ".join(models.values()) or None,
            seconds=time.monotonic() - started,
            summary=self.summarise(work, result),
            parts={name: digest(part) for name, part in self.parts(result).items()},
            sources=sources,
            model_versions=versions,
        )

    def _fingerprint(self, sources: Mapping[str, str], inputs: object, versions: Mapping[Any, str | None]) -> str:
        return digest(self.version, sources, inputs, list(versions.values()))


def _wanted_version(setting: str, stamp: Stamp, role: Role) -> str | None:
    """`auto` replaces no model's work. A forgotten variable would otherwise redo an archive with a weaker model."""
    if setting != AUTO:
        return model_version(setting)
    used = stamp.model_versions.get(role)
    return None if used == NONE else used
