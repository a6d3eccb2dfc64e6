"""One episode's results as table rows. This is where voices get their names and the verdict takes effect."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from datetime import UTC
from functools import cached_property

from ...core.episode_state import EpisodeState
from ...core.files import digest
from ...core.records.facts import SPEAKER, Fact, Facts
from ...core.records.feed import Cast, Episode, Show
from ...core.records.speech import SHORTEST_S, Transcript
from ...core.records.turns import Naming, Turn
from ...core.slots import AUDIO, CAST, DIARIZATION, FACTS, IDENTIFICATION, REFINEMENT, TRANSCRIPT, VERIFICATION
from .published import Row

_GIVEN = ("correction", "transcript")  # Methods that guess nothing.
_UNNAMED = {"de": "eine unbenannte Person", "en": "an unnamed speaker"}


class EpisodeRows:
    """Has one method for each of `EPISODE_TABLES`. Rows leave out `episode_id` and what is NULL."""

    def __init__(self, show: Show, episode: Episode, state: EpisodeState) -> None:
        self._show, self._episode, self._state = show, episode, state
        self._cast = state.result(CAST) or Cast()
        self._audio = state.result(AUDIO)
        self._diarization = state.result(DIARIZATION)
        self._transcript = state.result(TRANSCRIPT) or Transcript(show.language, ())
        self._identification = state.result(IDENTIFICATION)
        self._refinement = state.result(REFINEMENT)
        self._verification = state.result(VERIFICATION)
        self._facts = state.result(FACTS) or Facts()
        latest = self._refinement or self._identification
        self._turns = latest.turns if latest else ()
        self._turn_starts = [turn.first_word for turn in self._turns]

    def episodes(self) -> Iterator[Row]:
        episode, audio, verification = self._episode, self._audio, self._verification
        yield {
            "show_id": episode.show_id,
            "guid": episode.guid,
            "title": episode.title,
            "published_at": episode.published_at and episode.published_at.astimezone(UTC).replace(tzinfo=None),
            "duration_s": (audio and audio.duration_s) or episode.duration_s,
            "language": self._transcript.language or self._show.language,
            "status": self._state.status,
            "verdict": verification and verification.verdict,
            "verdict_before_refinement": verification and verification.verdict_before_refinement,
            "error": next((f"{failure.stage}: {failure.message}" for failure in self._state.failures), None),
            "link": episode.link,
            "description": episode.description,
            "from_transcript": audio and audio.script is not None,
        }

    def feed_cast(self) -> Iterator[Row]:
        for member in self._cast.members:
            yield {"name": member.name, "role": member.role, "source": member.source}

    def speech(self) -> Iterator[Row]:
        for speech in self._diarization.speech if self._diarization else ():
            yield {"start_s": speech.start_s, "end_s": speech.end_s, "voice": speech.voice}

    def voices(self) -> Iterator[Row]:
        talk_s: Counter[str] = Counter()
        for turn in self._turns:
            talk_s.update({turn.voice: turn.end_s - turn.start_s})
        for voice, seconds in sorted(talk_s.items()):
            naming = self._naming(voice)
            unnamed = "too little audio" if seconds < SHORTEST_S else "unknown"
            state = "named" if "speaker" in naming else "suggested" if naming else unnamed
            yield {"voice": voice, "talk_s": round(seconds, 2), "state": state, **naming}

    def turns(self) -> Iterator[Row]:
        for turn in self._turns:
            yield {
                "turn_id": self._turn_id(turn),
                "start_s": turn.start_s,
                "end_s": turn.end_s,
                "voice": turn.voice,
                "near_tie": turn.near_tie,
                "text": self._transcript.text(turn.first_word, turn.end_word),
                **self._naming(turn.voice, turn.near_tie),
            }

    def words(self) -> Iterator[Row]:
        turn_ids = [key for turn in self._turns for key in [self._turn_id(turn)] * (turn.end_word - turn.first_word)]
        for position, word in enumerate(self._transcript.words):
            yield {
                "turn_id": turn_ids[position] if turn_ids else None,
                "start_s": word.start_s,
                "end_s": word.end_s,
                "word": word.text.strip(),
                "position": position,
            }

    def gaps(self) -> Iterator[Row]:
        for gap in self._transcript.gaps:
            yield {"start_s": gap.start_s, "end_s": gap.end_s}

    def near_ties(self) -> Iterator[Row]:
        for decision in self._refinement.decisions if self._refinement else ():
            yield {
                **self._times(decision.first_word, decision.end_word),
                "acoustic_voice": decision.acoustic_voice,
                "voice": decision.voice,
                "settled": decision.settled,
                "context": decision.window,
                "probabilities": decision.probabilities,
                "decided": decision.decided,
                "acoustic_scores": decision.acoustic_scores,
                "cue_scores": decision.cue_scores,
                "llm_scores": decision.llm_scores,
                "model": self._state.finished[REFINEMENT.name].model if decision.llm_scores else None,
            }

    def findings(self) -> Iterator[Row]:
        for finding in self._verification.findings if self._verification else ():
            yield {"severity": finding.severity, "voice": finding.voice, "reason": finding.reason}

    def facts(self) -> Iterator[Row]:
        for fact in self._facts.facts:
            speaker, speaker_id = self._speaker_of(fact)
            yield {
                "fact_id": self._fact_id(fact),
                "turn_id": self._turn_id(self._turn_at(fact.first_word)),
                "speaker": speaker,
                "speaker_id": speaker_id,
                **self._times(fact.first_word, fact.end_word),
                "quote": self._transcript.text(fact.first_word, fact.end_word),
                "statement": self._statement(fact, speaker),
                "kind": fact.kind,
                "recurring": False,
                "score": fact.score,
                "template": fact.statement,  # No column: the index is made from it.
            }

    def mentions(self) -> Iterator[Row]:
        quoting = {word: fact for fact in self._facts.facts for word in range(fact.first_word, fact.end_word)}
        for mention in self._facts.mentions:
            fact = quoting.get(mention.first_word)
            yield {
                "turn_id": self._turn_id(self._turn_at(mention.first_word)),
                "fact_id": fact and self._fact_id(fact),
                **self._times(mention.first_word, mention.end_word),
                "name": mention.name,
                "kind": mention.kind,
                "recurring": False,
            }

    def relations(self) -> Iterator[Row]:
        for fact in self._facts.facts:
            for relation in fact.relations:
                row: Row = {"predicate": relation.predicate, "fact_id": self._fact_id(fact)}
                for end, name in (("subject", relation.subject), ("object", relation.object)):
                    row[end], row[f"{end}_id"] = self._speaker_of(fact) if name == SPEAKER else (name, None)
                    row[f"{end}_is_speaker"] = name == SPEAKER
                yield row

    def results(self) -> Iterator[Row]:
        for stage, stamp in self._state.finished.items():
            yield {"stage": stage, "model": stamp.model, "seconds": stamp.seconds}

    @cached_property
    def _namings(self) -> dict[str, Naming]:
        return {naming.voice: naming for naming in self._identification.namings} if self._identification else {}

    @cached_property
    def _withheld(self) -> set[str | None]:
        """Voices whose names are disputed, or still wait for a verification that may dispute them."""
        if self._verification:
            return self._verification.disputed_voices
        if VERIFICATION.name in self._state.requested:
            return {voice for voice, naming in self._namings.items() if naming.method not in _GIVEN}
        return set()

    def _naming(self, voice: str, near_tie: bool = False) -> Row:
        naming = self._namings.get(voice)
        if naming is None:
            return {}
        how = {"method": naming.method, "confidence": None if near_tie else naming.confidence}
        if naming.suggestion or near_tie or voice in self._withheld:
            return {"suggested_speaker": naming.name, **how}
        return {"speaker": naming.name, "speaker_id": naming.person_id, **how}

    def _speaker_of(self, fact: Fact) -> tuple[str | None, str | None]:
        turn = self._turn_at(fact.first_word)
        naming = self._naming(turn.voice, turn.near_tie)
        return naming.get("speaker"), naming.get("speaker_id")

    def _statement(self, fact: Fact, speaker: str | None) -> str:
        name = speaker or _UNNAMED.get(self._transcript.language or "", _UNNAMED["en"])
        statement = fact.statement.replace(SPEAKER, name)
        return statement if speaker else statement[:1].upper() + statement[1:]

    def _turn_at(self, word: int) -> Turn:
        return self._turns[bisect_right(self._turn_starts, word) - 1]

    def _turn_id(self, turn: Turn) -> str:
        return f"{self._episode.episode_id}:{turn.first_word}"

    def _fact_id(self, fact: Fact) -> str:
        return digest(self._episode.episode_id, fact.first_word, fact.end_word, fact.statement)[:16]

    def _times(self, first_word: int, end_word: int) -> Row:
        words = self._transcript.words
        return {"start_s": words[first_word].start_s, "end_s": words[end_word - 1].end_s}
