"""An evaluation from start to end. It changes no result of the archive."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..core.archive import Archive
from ..core.episode_state import EpisodeState
from ..core.errors import PodfactsError
from ..core.progress import Progress
from ..core.records.feed import Episode
from ..core.records.turns import Naming
from ..core.settings import load_settings
from ..core.slots import CAST, DIARIZATION, IDENTIFICATION, TRANSCRIPT
from ..speech.identification.decisions import anchored_decisions
from ..speech.identification.linking import STRANGER_RATES
from ..speech.identification.roster import trial_namings
from ..speech.recording import Recording
from .audit import Audit, EpisodeFigures, Recognition, SpeakerFigures
from .breakdown import People, category, estimates, everyone, speech_s
from .corrected import Unedited, corrected_trial
from .groups import Grouping, read_groups
from .labels import NOBODY, Person, plain, some_of
from .measures import figures, total
from .pairing import Skipped, pair_references
from .results import Results
from .scoring import Score, Trial
from .speech_errors import Rules
from .voice_type import CAVEAT, VoiceType, voice_types

_HEARING = {TRANSCRIPT.name, DIARIZATION.name}
_NAME_MEASURES = ("named", "misnamed", "unnamed", "suggested")
_OUTRANKS_VOICE_TYPE = re.compile(r"(voice type|gender|sex|geschlecht|stimmlage)\b")


@dataclass
class Auditor:
    archive: Archive
    episodes: Sequence[Episode]  # All that the archive lists.
    rules: Rules = field(default_factory=Rules)
    groups: Path | None = None
    decode: Callable[[Episode], Recording] | None = None  # Given only where voice types are wanted.
    _tried: dict[tuple[str, ...], Mapping[str, Sequence[Naming]]] = field(default_factory=dict, init=False)

    def against_references(self, paths: Sequence[Path], only: Episode | None = None) -> Audit:
        pairing = pair_references(paths, self.episodes, lambda episode: bool(_HEARING & self._finished(episode)), only)
        if not pairing.references:
            nothing = f"{some_of(list(map(str, paths)))}: there is no reference that is named after an episode."
            raise PodfactsError(" ".join(map(str, pairing.skipped[:2])) or nothing)
        trials = [
            Trial.of(reference, Results.of(self.archive, episode), self.rules)
            for episode, reference in pairing.references.items()
        ]
        return self._audit(trials, (), pairing.skipped)

    def against_corrections(self, episodes: Sequence[Episode], unedited: Unedited) -> Audit:
        uncorrected = [episode.episode_id for episode in episodes]
        namings = self._namings(self._strictness, uncorrected)
        trials = [
            corrected_trial(self.archive, episode, namings.get(episode.episode_id, ()), unedited, self.rules)
            for episode in dict.fromkeys(episodes)
        ]
        return self._audit(trials, uncorrected, [])

    def _audit(self, listed: Sequence[Trial], uncorrected: Sequence[str], skipped: list[Skipped]) -> Audit:
        trials = {trial.results.episode.episode_id: trial for trial in listed}
        appearances = Counter(Person.of(label, key) for key in trials for label in trials[key].reference.speakers)
        titles = _titles(listed)

        def called(person: Person) -> str:
            label = person.label if person.label != NOBODY else "unlabelled"
            return f"{label} ({titles[person.episode_id]})" if person.episode_id else label

        # Read first, so that a mistake in the table shows before the work.
        table = read_groups(self.groups, {person: called(person) for person in appearances}) if self.groups else {}
        earlier, later, progress = dict[str, Score](), dict[str, Score](), Progress("Scoring", len(trials))
        for key, trial in trials.items():
            earlier[key], later[key] = trial.scores()
            progress.advance()
        before, after = People.of(earlier), People.of(later)
        groupings, types = self._with_voice_types(table, list(appearances), listed)
        names = {person: called(person) for person in after.tallies}
        speakers = [
            SpeakerFigures(
                names[person],
                appearances[person] or 1,
                speech_s(tally),
                {name: grouping[person] for name, grouping in groupings.items() if person in grouping},
                types.get(person),
                figures(before.tallies[person]),
                figures(tally),
            )
            for person, tally in after.tallies.items()
        ]
        return Audit(
            collar_s=self.rules.collar_s,
            overlap_scored=not self.rules.skip_overlap,
            before_refinement=figures(total(before.tallies.values())),
            after_refinement=figures(total(after.tallies.values())),
            everyone=everyone(before, after),
            categories=[category(name, grouping, before, after) for name, grouping in groupings.items()],
            strictness=list(self._recognition(trials, uncorrected)) if _has_names(after) else [],
            episodes=[_episode_figures(titles[key], trial, earlier[key], later[key]) for key, trial in trials.items()],
            speakers=sorted(speakers, key=lambda speaker: -speaker.speech_s),
            confusion=after.confusion(names.__getitem__),
            notes=[*self._notes(trials, later, titles), *_unlisted(table, names), *self._voice_type_notes(types)],
            skipped=skipped,
        )

    def _with_voice_types(
        self, table: dict[str, Grouping], people: Sequence[Person], trials: Sequence[Trial]
    ) -> tuple[dict[str, Grouping], dict[Person, VoiceType]]:
        """Where the user's table has what a voice type would stand in for, it is inferred only to fill the gaps."""
        given = next((name for name in table if _OUTRANKS_VOICE_TYPE.match(plain(name))), "")
        known = table.get(given, {})
        unknown = {person for person in people if person not in known}
        if not self.decode or not unknown:
            return table, {}
        speech = {trial.results.episode: trial.placed or trial.reference.speech for trial in trials}
        types = voice_types(unknown, speech, self.decode)
        name = f"{given}, or else voice type" if given else "voice type"
        return table | {name: known | {person: found.group for person, found in types.items()}}, types

    def _voice_type_notes(self, types: Mapping[Person, VoiceType]) -> Iterator[str]:
        if self.decode:
            yield CAVEAT if types else "Your table outranks voice type and covers every speaker, so none is inferred."

    def _recognition(self, trials: Mapping[str, Trial], uncorrected: Sequence[str]) -> Iterator[Recognition]:
        for strictness in STRANGER_RATES:
            namings = self._namings(strictness, uncorrected)
            scores = {key: trial.names(trial.results.renamed(namings.get(key, ()))) for key, trial in trials.items()}
            found = estimates(list(People.of(scores).tallies.values()), _NAME_MEASURES)
            phantoms = sum(len(score.phantoms) for score in scores.values())
            yield Recognition(strictness, strictness == self._strictness, phantoms, found)

    def _notes(
        self, trials: Mapping[str, Trial], scores: Mapping[str, Score], titles: Mapping[str, str]
    ) -> Iterator[str]:
        """Each once, with the episodes that it is about."""
        subjects = defaultdict(list)
        for key, trial in trials.items():
            notes = [*trial.notes, *scores[key].notes]
            if not trial.is_corrected and anchored_decisions(self.archive, key):
                notes.append("The names include your corrections, so they are better than podfacts's own.")
            if trial.results.identification and self._has_stale_names(key):
                notes.append("Its names are out of date, which distorts the figures. First run: podfacts ingest")
            for note in notes:
                subjects[note].append(titles[key])
        for note, about in subjects.items():
            yield f"{'Every episode' if len(about) == len(trials) > 1 else some_of(about)}: {note}"

    def _has_stale_names(self, episode_id: str) -> bool:
        stored = IDENTIFICATION.read(self.archive.episode_folder(episode_id)).namings
        current = self._namings(self._strictness, ()).get(episode_id, ())
        old, new = ({(each.voice, each.name) for each in side if not each.suggestion} for side in (stored, current))
        return old != new

    def _namings(self, strictness: str, uncorrected: Sequence[str]) -> Mapping[str, Sequence[Naming]]:
        if (key := (strictness, *uncorrected)) not in self._tried:
            self._tried[key] = trial_namings(self.archive, self._heard, strictness, uncorrected)
        return self._tried[key]

    @cached_property
    def _strictness(self) -> str:
        return load_settings(self.archive).strictness

    @cached_property
    def _heard(self) -> list[Episode]:
        """The episodes that the roster learns from."""
        return [episode for episode in self.episodes if _HEARING | {CAST.name} <= self._finished(episode)]

    def _finished(self, episode: Episode) -> set[str]:
        return set(EpisodeState(self.archive.episode_folder(episode.episode_id)).finished)


def _titles(trials: Sequence[Trial]) -> dict[str, str]:
    """By episode id. Two shows may each have an "Episode 1"."""
    titles = {trial.results.episode.episode_id: trial.results.episode.title for trial in trials}
    counts = Counter(titles.values())
    return {key: title if counts[title] == 1 else f"{title} [{key}]" for key, title in titles.items()}


def _episode_figures(title: str, trial: Trial, before: Score, after: Score) -> EpisodeFigures:
    results = trial.results
    return EpisodeFigures(
        results.episode.episode_id,
        title,
        len(trial.reference.speakers),
        len(results.diarization.voices) if results.diarization else 0,
        after.phantoms,
        results.models,
        figures(total(before.speakers.values())),
        figures(total(after.speakers.values())),
    )


def _has_names(people: People) -> bool:
    return any(tally.get("nameable") for tally in people.tallies.values())


def _unlisted(table: Mapping[str, Grouping], names: Mapping[Person, str]) -> Iterator[str]:
    listed = {person for grouping in table.values() for person in grouping}
    unlisted = [name for person, name in names.items() if person.label != NOBODY and person not in listed]
    if table and unlisted:
        yield f"The table gives no group for {some_of(unlisted)}."
