"""The order of the stages, and which of them an episode still needs."""

from collections.abc import Collection
from itertools import takewhile
from typing import Any

from ..core.episode_state import EpisodeState
from .audio import audio
from .cast import cast
from .diarization import diarization
from .facts import facts
from .identification import identification
from .refinement import refinement
from .stage import Stage
from .transcript import transcript
from .verification import verification
from .workspace import EpisodeWork

BEFORE_ROSTER: tuple[Stage[Any], ...] = (cast, audio, transcript, diarization)
AFTER_ROSTER: tuple[Stage[Any], ...] = (identification, refinement, verification, facts)
STAGES = BEFORE_ROSTER + AFTER_ROSTER

UPSTREAM = {stage.name: stage.upstream for stage in STAGES} | {
    "roster": {cast.name, transcript.name, diarization.name},
    "warehouse": {stage.name for stage in STAGES} | {"roster"},
}


def stages_until(asset: str) -> set[str]:
    """The per-episode stages that `asset` is, or depends on."""
    own = {stage.name for stage in STAGES if stage.name == asset}
    return own.union(*map(stages_until, UPSTREAM[asset]))


def is_heard(state: EpisodeState) -> bool:
    """Whether the episode has all that the roster and identification read."""
    return all(stage.name in state.finished for stage in BEFORE_ROSTER)


def outstanding(work: EpisodeWork, wanted: Collection[str]) -> list[str]:
    """The `wanted` stages that are missing, failed or out of date, and those that read them."""
    state = work.state()
    failed = {failure.stage for failure in state.failures}
    found: list[str] = []
    for stage in STAGES:
        if stage.name in wanted and (
            stage.name in failed or stage.sources.intersection(found) or not stage.is_current(work, state)
        ):
            found.append(stage.name)
    return found


def unsettled(work: EpisodeWork, also: Collection[str] = ()) -> list[str]:
    """The stages to rerun because names or turns changed: of those made before, and `also`.

    A changed model or prompt is no reason here. That waits for `ingest` or the schedule.
    """
    state = work.state()
    wanted = _to_name(state, also)
    if identification.name in wanted and not identification.is_current(work, state):
        return wanted
    return unfinished(state, also)


def unfinished(state: EpisodeState, also: Collection[str]) -> list[str]:
    """Those of `unsettled` that can be told without the roster."""
    return [name for name in _to_name(state, also) if name not in state.finished]


def _to_name(state: EpisodeState, also: Collection[str]) -> list[str]:
    if not is_heard(state):
        return []
    failed = {failure.stage for failure in state.failures}
    untroubled = takewhile(lambda name: name not in failed, (stage.name for stage in AFTER_ROSTER))
    return [name for name in untroubled if name in state.stamps or name in also]
