"""Errors of time, charged to the speakers of the reference: diarization error, and right and wrong names."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product

from ..core.records.speech import Speech
from .labels import label_for
from .measures import Tally, new_tally
from .reference import Reference
from .results import NamedTurn
from .stretches import Track, stretches, track

_Seconds = dict[tuple[frozenset[str], ...], float]  # By the labels that each track has at once.


@dataclass(frozen=True)
class Rules:
    collar_s: float = 0.0  # Its whole width around each boundary of the reference, as in pyannote.metrics.
    skip_overlap: bool = False


@dataclass(frozen=True)
class DiarizationErrors:
    speakers: dict[str, Tally]
    confusions: dict[tuple[str, str], float]  # Seconds, by who spoke and whose voice they were given.


def diarization_errors(reference: Reference, speech: Sequence[Speech], rules: Rules) -> DiarizationErrors:
    from pyannote.metrics.matcher import LabelMatcher

    seconds = _seconds(reference, rules, track(speech))
    mapping, owners = _optimal_mapping(seconds), _main_speakers(seconds)
    owners |= mapping
    tallies: dict[str, Tally] = defaultdict(new_tally)
    confusions: dict[tuple[str, str], float] = defaultdict(float)
    stray_s = 0.0
    for (speakers, voices), duration_s in seconds.items():
        # A voice that is mapped to nobody stays wrong even where its main speaker talks.
        counts, _ = LabelMatcher()(speakers, [mapping.get(voice, (voice,)) for voice in voices])
        lost = speakers - {mapping.get(voice) for voice in voices}
        spare = [voice for voice in voices if mapping.get(voice) not in speakers]
        where = "overlapped" if len(speakers) > 1 else "single"
        for speaker in speakers:
            _add(tallies[speaker], duration_s, "speech", "voiced", where)
        for speaker, (kind, name) in product(lost, [("missed", "missed detection"), ("confusion", "confusion")]):
            _add(tallies[speaker], duration_s * counts[name] / len(lost), kind, "errors", f"{where}_errors")
        for speaker, voice in product(lost, spare):
            confusions[speaker, owners[voice]] += duration_s * counts["confusion"] / len(lost) / len(spare)
        for voice in spare:
            share_s = duration_s * counts["false alarm"] / len(spare)
            if voice in owners:
                _add(tallies[owners[voice]], share_s, "false_alarm", "errors", f"{where}_errors")
            else:
                stray_s += share_s
    # A voice that is nobody's, such as a jingle's, is everyone's false alarm.
    speech_s = sum(tally["speech"] for tally in tallies.values())
    for tally in tallies.values():
        _add(tally, stray_s * tally["speech"] / speech_s, "false_alarm", "errors", "single_errors")
    return DiarizationErrors(dict(tallies), dict(confusions))


def name_errors(
    reference: Reference, turns: Sequence[NamedTurn], nameable: Collection[str], rules: Rules
) -> dict[str, Tally]:
    """Nothing says which name is right for a "Speaker 2", but that of anyone in `nameable` is wrong."""
    names = {name for turn in turns for name in (turn.speaker, turn.suggested_speaker) if name}
    labels = {name: label_for(name, nameable) or name for name in names}
    given = [(each.turn.start_s, each.turn.end_s, labels[each.speaker]) for each in turns if each.speaker]
    offered = [
        (each.turn.start_s, each.turn.end_s, labels[each.suggested_speaker]) for each in turns if each.suggested_speaker
    ]
    tallies: dict[str, Tally] = defaultdict(new_tally)
    for (speakers, named, suggested), duration_s in _seconds(reference, rules, given, offered).items():
        for speaker in speakers.difference(nameable) if nameable else ():
            strays = named.intersection(nameable) - speakers
            tallies[speaker]["checkable"] += duration_s
            tallies[speaker]["misnamed"] += duration_s * min(1.0, len(strays) / max(1, len(speakers - named)))
        for speaker in speakers.intersection(nameable):
            tally = tallies[speaker]
            _add(tally, duration_s, "nameable", "checkable")
            if speaker in named:
                tally["named"] += duration_s
                continue
            # One wrong name over two people who talk at once is one error.
            wrong = min(1.0, len(named - speakers) / len(speakers - named))
            tally["misnamed"] += duration_s * wrong
            _add(tally, duration_s * (1 - wrong), "unnamed", *(["suggested"] if speaker in suggested else []))
    return dict(tallies)


def _add(tally: Tally, amount: float, *keys: str) -> None:
    for key in keys:
        tally[key] += amount


def _seconds(reference: Reference, rules: Rules, *tracks: Track) -> _Seconds:
    unscored = [(span.start_s, span.end_s, True) for span in reference.unscored]
    boundaries = (time_s for speech in reference.speech for time_s in (speech.start_s, speech.end_s))
    unscored += [(time_s - rules.collar_s / 2, time_s + rules.collar_s / 2, True) for time_s in boundaries]
    seconds: _Seconds = defaultdict(float)
    for start_s, end_s, (is_unscored, *labels) in stretches(unscored, track(reference.speech), *tracks):
        if not is_unscored and not (rules.skip_overlap and len(labels[0]) > 1):
            seconds[tuple(labels)] += end_s - start_s
    return seconds


def _optimal_mapping(seconds: _Seconds) -> dict[str, str]:
    """From voices to speakers. pyannote takes quadratic time, so it sees each mix of labels once, with its total."""
    from pyannote.core import Annotation, Segment
    from pyannote.metrics.diarization import DiarizationErrorRate

    annotations, start_s = (Annotation(), Annotation()), 0.0
    for mix, duration_s in seconds.items():
        for annotation, labels in zip(annotations, mix, strict=True):
            for label in sorted(labels):
                annotation[Segment(start_s, start_s + duration_s), label] = label
        start_s += duration_s
    mapping = DiarizationErrorRate().optimal_mapping(*annotations)
    return {str(voice): str(speaker) for voice, speaker in mapping.items()}


def _main_speakers(seconds: _Seconds) -> dict[str, str]:
    """For each voice, the speaker with whom it shares the most time."""
    shared: dict[tuple[str, str], float] = defaultdict(float)
    for (speakers, voices), duration_s in seconds.items():
        for pair in product(voices, speakers):
            shared[pair] += duration_s
    return dict(sorted(shared, key=lambda pair: (shared[pair], pair)))
