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
from ..core.settings import load_settings
from ..core.slots import CAST, DIARIZATION, TRANSCRIPT
from ..speech.identification.decisions import anchored_decisions
from ..speech.identification.linking import STRANGER_RATES
from ..speech.identification.roster import trial_namings
from ..speech.recording import Recording
from .audit import Audit, EpisodeFigures, Recognition, SpeakerFigures
from .breakdown import People, category, estimates, everyone, speech_s
from .corrected import Unedited, corrected_trial
from .groups import Grouping, read_groups
from .labels import NOBODY, Person, plain
from .measures import figures, total
from .pairing import pair_references
from .results import Results
from .scoring import Score, Trial
from .speech_errors import Rules
from .voice_type import CAVEAT, VoiceType, voice_types

_HEARING = {TRANSCRIPT.name, DIARIZATION.name}
_NAME_MEASURES = ("named", "misnamed", "unnamed", "suggested")
_OUTRANKS_VOICE_TYPE = re.compile(r"(voice type|gender|sex|geschlecht|stimmlage)\b")
_MOST_LISTED = 5


@dataclass
class Auditor:
    archive: Archive
    episodes: Sequence[Episode]  # All that the archive lists.
    rules: Rules = field(default_factory=Rules)
    groups: Path | None = None
    decode: Callable[[Episode], Recording] | None = None  # Given only where voice types are wanted.

    def against_references(self, paths: Sequence[Path], only: Episode | None = None) -> Audit:
        pairing = pair_references(paths, self.episodes, lambda episode: bool(_HEARING & self._finished(episode)), only)
        if not pairing.references:
            first, *others = pairing.skipped or [f"{paths[0]} holds no reference that is named after an episode."]
            raise PodfactsError(f"None of the {len(others) + 1} references can be scored. {first}" if others else first)
        trials = [
            Trial.of(reference, Results.of(self.archive, episode), self.rules)
            for episode, reference in pairing.references.items()
        ]
        return self._audit(trials, (), pairing.skipped)

    def against_corrections(self, episodes: Sequence[Episode], unedited: Unedited) -> Audit:
        uncorrected = [episode.episode_id for episode in episodes]
        namings = trial_namings(self.archive, self._heard, self._strictness, uncorrected)
        trials = [
            corrected_trial(self.archive, episode, namings.get(episode.episode_id, ()), unedited, self.rules)
            for episode in dict.fromkeys(episodes)
        ]
        return self._audit(trials, uncorrected, [])

    def _audit(self, listed: Sequence[Trial], uncorrected: Sequence[str], skipped: list[str]) -> Audit:
        trials = {trial.results.episode.episode_id: trial for trial in listed}
        appearances = Counter(Person.of(label, key) for key in trials for label in trials[key].reference.speakers)
        # Read first, so that a mistake in the table shows before the work.
        table = read_groups(self.groups, appearances) if self.groups else {}
        earlier, later, progress = dict[str, Score](), dict[str, Score](), Progress("Scoring", len(trials))
        for key, trial in trials.items():
            earlier[key], later[key] = trial.scores()
            progress.advance()
        before, after = People.of(earlier), People.of(later)
        groupings, types = self._with_voice_types(table, list(appearances), listed)

        def called(person: Person) -> str:
            label = person.label if person.label != NOBODY else "unlabelled"
            return f"{label} ({trials[person.episode_id].results.episode.title})" if person.episode_id else label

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
            episodes=[_episode_figures(trial, earlier[key], later[key]) for key, trial in trials.items()],
            speakers=sorted(speakers, key=lambda speaker: -speaker.speech_s),
            confusion=after.confusion(names.__getitem__),
            notes=[*self._notes(trials, later), *_unlisted(table, names), *self._voice_type_notes(types)],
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
        types = voice_types(unknown, {trial.results.episode: trial.reference.speech for trial in trials}, self.decode)
        name = f"{given}, or else voice type" if given else "voice type"
        return table | {name: known | {person: found.group for person, found in types.items()}}, types

    def _voice_type_notes(self, types: Mapping[Person, VoiceType]) -> Iterator[str]:
        if self.decode:
            yield CAVEAT if types else "Your table outranks voice type and covers every speaker, so none is inferred."

    def _recognition(self, trials: Mapping[str, Trial], uncorrected: Sequence[str]) -> Iterator[Recognition]:
        for strictness in STRANGER_RATES:
            namings = trial_namings(self.archive, self._heard, strictness, uncorrected)
            scores = {key: trial.names(trial.results.renamed(namings.get(key, ()))) for key, trial in trials.items()}
            found = estimates(list(People.of(scores).tallies.values()), _NAME_MEASURES)
            phantoms = sum(len(score.phantoms) for score in scores.values())
            yield Recognition(strictness, strictness == self._strictness, phantoms, found)

    def _notes(self, trials: Mapping[str, Trial], scores: Mapping[str, Score]) -> Iterator[str]:
        """Each once, with the episodes that it is about."""
        titles = defaultdict(list)
        for key, trial in trials.items():
            notes = [*trial.notes, *scores[key].notes]
            if not trial.is_corrected and anchored_decisions(self.archive, key):
                notes.append("The names include your corrections, so they are better than podfacts's own.")
            for note in notes:
                titles[note].append(trial.results.episode.title)
        for note, about in titles.items():
            yield f"{'Every episode' if len(about) == len(trials) > 1 else _some(about)}: {note}"

    @cached_property
    def _strictness(self) -> str:
        return load_settings(self.archive).strictness

    @cached_property
    def _heard(self) -> list[Episode]:
        """The episodes that the roster learns from."""
        return [episode for episode in self.episodes if _HEARING | {CAST.name} <= self._finished(episode)]

    def _finished(self, episode: Episode) -> set[str]:
        return set(EpisodeState(self.archive.episode_folder(episode.episode_id)).finished)


def _episode_figures(trial: Trial, before: Score, after: Score) -> EpisodeFigures:
    results = trial.results
    return EpisodeFigures(
        results.episode.episode_id,
        results.episode.title,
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
    unlisted = [name for person, name in names.items() if not any(person in grouping for grouping in table.values())]
    if table and unlisted:
        yield f"The table gives no group for {_some(unlisted)}."


def _some(names: Sequence[str]) -> str:
    others = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + others
