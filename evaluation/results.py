"""What podfacts found in one episode, before and after refinement."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ..core.archive import Archive
from ..core.episode_state import EpisodeState
from ..core.records.feed import Cast, Episode
from ..core.records.speech import Audio, Diarization, Speech, Transcript
from ..core.records.turns import Identification, Naming, Refinement, Turn
from ..core.slots import AUDIO, CAST, DIARIZATION, IDENTIFICATION, REFINEMENT, TRANSCRIPT, VERIFICATION
from ..refinement.verifier import verify
from .stretches import stretches, track


@dataclass(frozen=True)
class NamedTurn:
    turn: Turn
    speaker: str | None
    suggested_speaker: str | None


@dataclass(frozen=True)
class Results:
    """Stages that are not finished are None."""

    episode: Episode
    cast: Cast
    audio: Audio
    transcript: Transcript | None
    diarization: Diarization | None
    identification: Identification | None
    refinement: Refinement | None
    is_verified: bool
    models: dict[str, str]  # By stage.

    @classmethod
    def of(cls, archive: Archive, episode: Episode) -> "Results":
        state = EpisodeState(archive.episode_folder(episode.episode_id))
        scored = (TRANSCRIPT.name, DIARIZATION.name, REFINEMENT.name)
        return cls(
            episode,
            state.result(CAST) or Cast(),
            AUDIO.read(state.folder),
            state.result(TRANSCRIPT),
            state.result(DIARIZATION),
            state.result(IDENTIFICATION),
            state.result(REFINEMENT),
            VERIFICATION.name in state.finished,
            {stage: stamp.model for stage, stamp in state.finished.items() if stage in scored and stamp.model},
        )

    def unrefined(self) -> "Results":
        return replace(self, refinement=None)

    def renamed(self, namings: Sequence[Naming]) -> "Results":
        identification = self.identification and Identification(self.identification.turns, tuple(namings))
        return replace(self, identification=identification)

    @property
    def turns(self) -> tuple[Turn, ...]:
        latest = self.refinement or self.identification
        return latest.turns if latest else ()

    def named_turns(self) -> list[NamedTurn]:
        """As they would be published."""
        if not self.identification:
            return []
        namings = {naming.voice: naming for naming in self.identification.namings}
        disputed = self._disputed(self.identification)
        named = []
        for turn in self.turns:
            naming = namings.get(turn.voice)
            is_sure = naming and not (naming.suggestion or turn.near_tie or turn.voice in disputed)
            name = naming and naming.name
            named.append(NamedTurn(turn, name, None) if is_sure else NamedTurn(turn, None, name))
        return named

    def speech(self) -> list[Speech]:
        """The diarization, in which the words that refinement gave to another voice take their time with them."""
        heard = self.diarization.speech if self.diarization else ()
        return self.moved(heard, self.identification.turns, self.turns) if self.identification else list(heard)

    def moved(self, speech: Sequence[Speech], before: Sequence[Turn], after: Sequence[Turn]) -> list[Speech]:
        """`speech` with the time of each word that has another voice in `after` given to that voice."""
        result = []
        for start_s, end_s, (voices, moves) in stretches(track(speech), self._moves(before, after)):
            targets = dict(sorted(moves))
            result += [Speech(start_s, end_s, voice) for voice in sorted({targets.get(v, v) for v in voices})]
        return result

    def _moves(self, before: Sequence[Turn], after: Sequence[Turn]) -> Iterator[tuple[float, float, tuple[str, str]]]:
        words = self.transcript.words if self.transcript else ()
        voices = (
            [turn.voice for turn in turns for _ in range(turn.first_word, turn.end_word)] for turns in (before, after)
        )
        for (source, target), run in groupby(zip(words, *voices, strict=False), key=lambda each: each[1:]):
            if source != target:
                moved = [word for word, *_ in run]
                yield moved[0].start_s, max(word.end_s for word in moved), (source, target)

    def _disputed(self, identification: Identification) -> set[str | None]:
        if not self.is_verified:
            return set()
        refinement, episode = self.refinement or Refinement(identification.turns), self.episode
        verdict = verify(episode.episode_id, self.cast, identification, refinement, self.audio.duration_s, None)
        return verdict.disputed_voices
