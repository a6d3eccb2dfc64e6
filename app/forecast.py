"""The time and disk that episodes still need, from what the archive's finished ones took."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from ..core.episode_state import EpisodeState
from ..core.records.feed import Episode
from ..core.settings import Settings
from ..core.slots import AUDIO
from ..feeds.media import local_path

# Core-seconds for a second of audio, as docs/benchmarks.md measures them with the default models.
_USUAL_COST = {"transcript": 0.21, "diarization": 0.01, "refinement": 0.005, "facts": 0.03}
_EPISODE_S = 2.0  # Dagster, and the stages that cost next to nothing.
_USUAL_DURATION_S = 3600.0
_ENOUGH_AUDIO_S = 1200  # With less, loading the models is much of the time.
_BYTES_PER_S = {"original": 16_000, "compact": 3_000, "none": 0}
_RESULT_BYTES_PER_S = 3_500


@dataclass(frozen=True)
class Entry:
    episode: Episode
    state: EpisodeState
    settings: Settings
    stages: Sequence[str]  # Those that it still needs.
    uses_transcript: bool = False

    @property
    def duration_s(self) -> float | None:
        audio = self.state.finished.get(AUDIO.name)
        return 60 * float(audio.summary.get("minutes") or 0) if audio else self.episode.duration_s


@dataclass(frozen=True)
class Forecast:
    episodes: int
    audio_s: float
    work_s: float
    disk_bytes: float


def measured_costs(entries: Sequence[Entry], runs_at_once: int) -> dict[str, float]:
    """Seconds for a second of audio, for each stage that has seen enough audio here."""
    work_s, audio_s = Counter[str](), Counter[str]()
    for entry in entries:
        stamps = entry.state.finished
        if AUDIO.name in stamps and not entry.uses_transcript:
            work_s.update({stage: stamp.seconds for stage, stamp in stamps.items()})
            audio_s.update(dict.fromkeys(stamps, entry.duration_s or 0))
    seen = (stage for stage in _USUAL_COST if audio_s[stage] >= _ENOUGH_AUDIO_S)
    return {stage: work_s[stage] / audio_s[stage] / runs_at_once for stage in seen}


def forecast(entries: Sequence[Entry], measured: Mapping[str, float], cores: int) -> Forecast:
    costs = {stage: cost / cores for stage, cost in _USUAL_COST.items()} | dict(measured)
    usual_s = median([entry.duration_s for entry in entries if entry.duration_s] or [_USUAL_DURATION_S])
    audio_s = work_s = disk_bytes = 0.0
    for entry in entries:
        duration_s, stages = entry.duration_s or usual_s, set(entry.stages)
        if entry.uses_transcript:
            stages -= {"transcript", "diarization"}
        audio_s += duration_s
        work_s += _EPISODE_S + duration_s * sum(costs.get(stage, 0) for stage in stages)
        disk_bytes += _RESULT_BYTES_PER_S * duration_s
        if AUDIO.name in stages and not local_path(entry.episode):
            disk_bytes += _audio_bytes(entry, duration_s)
    return Forecast(len(entries), audio_s, work_s, disk_bytes)


def _audio_bytes(entry: Entry, duration_s: float) -> float:
    """Feeds often state a size of 0 or 1."""
    kept, stated = entry.settings.keep_audio, entry.episode.size_bytes or 0
    return stated if kept == "original" and stated > 1_000 * duration_s else _BYTES_PER_S[kept] * duration_s
