"""The outcome of an evaluation, as `--json` prints it. Figures are percentages."""

from ..core.records.base import Record
from .measures import Estimate, Figures
from .pairing import Skipped
from .voice_type import VoiceType

FEW_SPEAKERS = 5  # Below this, even a group's interval is unreliable.


class EpisodeFigures(Record, frozen=True):
    episode_id: str
    title: str
    speakers: int
    voices: int
    phantoms: tuple[str, ...]  # Names published for people who are not in it.
    models: dict[str, str]  # By stage.
    before_refinement: Figures
    after_refinement: Figures


class SpeakerFigures(Record, frozen=True):
    speaker: str
    episodes: int
    speech_s: float
    groups: dict[str, str]  # By category.
    voice_type: VoiceType | None
    before_refinement: Figures
    after_refinement: Figures


class GroupFigures(Record, frozen=True):
    group: str
    speakers: int
    few_speakers: bool
    speech_s: float
    before_refinement: dict[str, Estimate | None]
    after_refinement: dict[str, Estimate | None]


class Confusion(Record, frozen=True):
    """Where both are one speaker, that person was heard as two voices."""

    spoke: str
    heard_as: str
    seconds: float
    share: float  # Of the speech of who spoke.


class Category(Record, frozen=True):
    category: str
    groups: list[GroupFigures]
    confusion: list[Confusion]


class Recognition(Record, frozen=True):
    """The names after refinement, had the archive this strictness."""

    strictness: str
    current: bool
    phantoms: int
    figures: dict[str, Estimate | None]


class Audit(Record, frozen=True):
    collar_s: float
    overlap_scored: bool
    before_refinement: Figures
    after_refinement: Figures
    everyone: GroupFigures  # The same figures, with intervals.
    categories: list[Category]
    strictness: list[Recognition]
    episodes: list[EpisodeFigures]
    speakers: list[SpeakerFigures]
    confusion: list[Confusion]
    notes: list[str]
    skipped: list[Skipped]
