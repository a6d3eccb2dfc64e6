"""One episode's results scored against its reference, as far as both allow."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..core.records.base import Span
from ..core.records.speech import Speech, Word
from .labels import NOBODY, is_name, label_for
from .measures import Tally, total
from .placing import Placing, place
from .reference import Line, Reference
from .results import Results
from .speech_errors import DiarizationErrors, Rules, diarization_errors, name_errors
from .word_errors import MOST_CPWER_SPEAKERS, speaker_word_errors, word_errors

_LEAST_FOUND = 0.4
_MOST_UNCOVERED = 0.05
_LEAST_WRITTEN = 0.7  # Of the words heard. An edited transcript leaves out filler, and no more.
_PARTIAL = "The reference covers only some of the speech, and the rest counts as error. Exclude it with a UEM file."
_MOST_INTERLEAVED = 0.02
_MARGIN_S = 30


@dataclass(frozen=True)
class Score:
    speakers: dict[str, Tally]
    confusions: dict[tuple[str, str], float]
    phantoms: tuple[str, ...]  # Names given to people who are not in the episode.
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Trial:
    reference: Reference
    results: Results
    rules: Rules
    is_corrected: bool = False  # The reference has podfacts's own words and times, and the user's speakers.
    placed: tuple[Speech, ...] = ()  # The aligned words, on which names are scored where there is no RTTM.
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, reference: Reference, results: Results, rules: Rules) -> "Trial":
        trial = cls(reference, results, rules)
        trial = replace(trial, notes=tuple(trial._caveats()))
        if reference.lines and results.transcript:
            placing = place(trial._said, trial._words(results.transcript.words))
            trial = (trial._noting(_PARTIAL) if placing.written < _LEAST_WRITTEN else trial)._aligned(placing)
        if trial.reference.speech and reference.timed_by_lines:
            return trial._noting("The reference times whole lines, so DER counts any pause in one as missed speech.")
        return trial

    def _aligned(self, placing: Placing) -> "Trial":
        reference = self.reference
        if placing.share < _LEAST_FOUND:
            return self._noting("Few of the reference's words were found. Is it of this episode, and of all of it?")
        is_shifted = not placing.agrees_with(reference.speech)
        shifted = "The reference's times are those of another copy of the audio, perhaps with other adverts."
        if reference.speech and not reference.timed_by_lines:
            return self._noting(shifted) if is_shifted else self
        trial = replace(self, placed=placing.speech)
        if is_shifted:
            return replace(trial, reference=replace(reference, speech=()))._noting(f"{shifted} DER is not scored.")
        is_untimed = reference.speakers and not reference.speech
        return trial._noting("The reference has no times, so DER is not scored.") if is_untimed else trial

    def _noting(self, note: str) -> "Trial":
        return self if note in self.notes else replace(self, notes=(*self.notes, note))

    def scores(self) -> tuple[Score, Score]:
        """Before and after refinement, which changes neither the words nor the diarization."""
        words, unrefined = {}, self.results.unrefined()
        if (transcript := self.results.transcript) and not self.is_corrected:
            heard = [Line(NOBODY, _text(self._words(transcript.words)))]
            words = word_errors(self._said, heard, transcript.language)
        voices = self._diarization_errors(unrefined)
        before = self._score(unrefined, words, voices, voices)
        if unrefined.turns == self.results.turns:
            return before, before
        return before, self._score(self.results, words, voices, self._diarization_errors(self.results))

    def names(self, results: Results) -> Score:
        if not results.identification:
            return Score({}, {}, ())
        speakers, turns = self.reference.speakers, results.named_turns()
        nameable = speakers if self.is_corrected else list(filter(is_name, speakers))
        given = {turn.speaker for turn in turns if turn.speaker and self._is_scored(turn.turn.start_s, turn.turn.end_s)}
        # A name may belong to a speaker whom the reference leaves anonymous.
        phantoms = [
            name for name in sorted(given) if speakers and nameable == speakers and not label_for(name, speakers)
        ]
        reference, rules = (Reference(self.placed), Rules()) if self.placed else (self.reference, self.rules)
        return Score(name_errors(reference, turns, nameable, rules), {}, tuple(phantoms))

    def _diarization_errors(self, results: Results) -> DiarizationErrors:
        if not results.diarization:
            return DiarizationErrors({}, {})
        errors = diarization_errors(self.reference, results.speech(), self.rules)
        # Corrections change who speaks and never when, so they show confusion alone.
        confused = {
            who: _picked(tally, voiced="voiced", confusion="confusion") for who, tally in errors.speakers.items()
        }
        return replace(errors, speakers=confused) if self.is_corrected else errors

    def _score(
        self, results: Results, words: dict[str, Tally], voices: DiarizationErrors, moved: DiarizationErrors
    ) -> Score:
        names, speaker_words = self.names(results), self._speaker_words(results)
        turns = {
            who: _picked(tally, turn_errors="errors", turn_confusion="confusion")
            for who, tally in moved.speakers.items()
        }
        parts = [words, voices.speakers, turns, names.speakers, speaker_words or {}]
        speakers = sorted({speaker for part in parts for speaker in part})
        tallies = {speaker: total(part[speaker] for part in parts if speaker in part) for speaker in speakers}
        too_many = f"It has more than {MOST_CPWER_SPEAKERS} speakers or voices, so cpWER is not scored."
        return Score(tallies, voices.confusions, names.phantoms, (too_many,) if speaker_words is None else ())

    def _speaker_words(self, results: Results) -> dict[str, Tally] | None:
        said, transcript = self._said, results.transcript
        if not (transcript and results.identification and any(line.speaker != NOBODY for line in said)):
            return {}
        heard = [
            Line(
                each.speaker or each.turn.voice,
                _text(self._words(transcript.words[each.turn.first_word : each.turn.end_word])),
            )
            for each in results.named_turns()
        ]
        return speaker_word_errors(said, heard, transcript.language)

    @property
    def _said(self) -> list[Line]:
        lines = self.reference.lines
        return [line for line in lines if not line.span or self._is_scored(line.span.start_s, line.span.end_s)]

    def _words(self, words: Sequence[Word]) -> list[Word]:
        return [word for word in words if self._is_scored(word.start_s, word.end_s)]

    def _is_scored(self, start_s: float, end_s: float) -> bool:
        return not any(span.start_s <= (start_s + end_s) / 2 < span.end_s for span in self.reference.unscored)

    def _caveats(self) -> Iterator[str]:
        reference, results = self.reference, self.results
        if results.audio.script:
            yield "It was made from an existing transcript, so the figures measure that transcript and not podfacts."
        if not results.refinement:
            yield "Not all stages are finished, so figures are missing or the same after refinement as before."
        if not all(map(is_name, reference.speakers)):
            yield "For a speaker with no name, such as Speaker 1, only another speaker's name is scored: as wrong."
        if not reference.speakers:
            yield "The reference does not say who speaks, so only WER is scored."
        times = reference.speech if reference.timed_by_lines else [line.span for line in reference.lines if line.span]
        if sum(b.start_s < a.end_s - 1 for a, b in pairwise(times)) > _MOST_INTERLEAVED * len(times):
            yield "The reference's lines overlap in time, so WER counts their order as error. Go by cpWER."
        if reference.speech and results.diarization:
            spans = Span(min(each.start_s for each in reference.speech), max(each.end_s for each in reference.speech))
            if spans.end_s > results.audio.duration_s + _MARGIN_S:
                yield "The reference is longer than the audio. Is it of this episode, and are its times seconds?"
            heard = [each for each in results.diarization.speech if self._is_scored(each.start_s, each.end_s)]
            outside = (each for each in heard if each.end_s < spans.start_s or each.start_s > spans.end_s)
            if _seconds(outside) > _MOST_UNCOVERED * _seconds(heard):
                yield _PARTIAL


def _text(words: Sequence[Word]) -> str:
    return "".join(word.text for word in words)


def _picked(tally: Tally, **sources: str) -> Tally:
    return defaultdict(float, {key: tally[source] for key, source in sources.items()})


def _seconds(speech: Iterable[Speech]) -> float:
    return sum(each.end_s - each.start_s for each in speech)
