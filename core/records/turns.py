"""Who says which words. Turns point at voices, and only `Naming` ties a voice to a person."""

from typing import Literal

from .base import Record, Span

BACKCHANNEL_WORDS = 3  # The most words of a turn such as "Mhm." or "Oh, I see."


class Turn(Record, frozen=True):
    """Words `first_word:end_word` of the transcript. An episode's turns hold each word once, in order."""

    first_word: int
    end_word: int
    start_s: float
    end_s: float
    voice: str
    near_tie: bool = False  # While true, the voice's name is published as a suggestion at most.
    # Near ties only: natural-log acoustic probabilities of the candidate voices.
    candidates: dict[str, float] = {}  # noqa: RUF012


class TurnEdit(Record, frozen=True):
    """The user gave these stretches a voice of their own."""

    voice: str
    spans: tuple[Span, ...]
    exact: bool  # The voice has the words within the spans and no others, whatever the acoustics say.


class Naming(Record, frozen=True):
    voice: str
    person_id: str
    name: str
    method: Literal["correction", "enrolment", "introduction", "voice", "feed", "transcript"]
    confidence: float
    suggestion: bool = False  # Not sure enough to publish as the speaker.
    independent: bool = True  # Rests on evidence from outside this episode's description.
    recurring: bool = False  # The person is heard in three or more episodes of this show.


class Identification(Record, frozen=True):
    turns: tuple[Turn, ...]
    namings: tuple[Naming, ...]  # At most one for each voice.


class Decision(Record, frozen=True):
    """What became of one near tie."""

    first_word: int
    end_word: int
    acoustic_voice: str
    voice: str
    settled: bool  # Sure enough for the voice's name to be published.
    window: str
    probabilities: dict[str, float]
    decided: bool = True  # Some voice led clearly.
    # By candidate, as natural logs. A source that was not consulted is empty.
    acoustic_scores: dict[str, float] = {}  # noqa: RUF012
    cue_scores: dict[str, float] = {}  # noqa: RUF012
    llm_scores: dict[str, float] = {}  # noqa: RUF012


class Refinement(Record, frozen=True):
    turns: tuple[Turn, ...]
    decisions: tuple[Decision, ...] = ()

    @property
    def passages(self) -> list[tuple[int, int]]:
        """Where the turns begin and end, without whose they are."""
        return [(turn.first_word, turn.end_word) for turn in self.turns]
