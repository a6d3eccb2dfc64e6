"""An audit, and voice types, as tables for the terminal."""

from collections.abc import Mapping, Sequence

from ..evaluation.audit import FEW_SPEAKERS, Audit, GroupFigures
from ..evaluation.measures import MEASURES
from ..evaluation.report import interval, minutes, percent, scoring_rules
from ..evaluation.voice_type import VoiceType
from .terminal import count, print_table, say

_BRIEF = {"der": "DER", "wer": "WER", "cpwer": "cpWER", "named": "right name", "misnamed": "wrong name"}


def print_audit(audit: Audit) -> None:
    everyone = audit.everyone
    say(f"{count(len(audit.episodes), 'episode')}, {count(everyone.speakers, 'speaker')}; {scoring_rules(audit)}.")
    say("Percentages, with 95% intervals from resampling the speakers.\n")
    _print_groups("", [everyone])
    for category in audit.categories:
        say()
        _print_groups(category.category, category.groups)
    if audit.strictness:
        say()
        rows = (
            [
                level.strictness + (" (yours)" if level.current else ""),
                *(interval(level.figures[name]) for name in ("named", "misnamed")),
                level.phantoms,
            ]
            for level in audit.strictness
        )
        print_table(["strictness", "right name", "wrong name", "named, but not there"], rows)
    say()
    print_table(
        ["episode, after refinement", "speakers", "voices", *_BRIEF.values()],
        (
            [each.title, each.speakers, each.voices, *(percent(each.after_refinement[name]) for name in _BRIEF)]
            for each in audit.episodes
        ),
    )
    if types := {speaker.speaker: speaker.voice_type for speaker in audit.speakers if speaker.voice_type}:
        say()
        print_voice_types(types)
    say()
    for episode in audit.episodes:
        if episode.phantoms:
            say(f"{episode.title}: named, but not there: {', '.join(episode.phantoms)}.")
    for note in audit.notes:
        say(note)


def print_voice_types(types: Mapping[str, VoiceType]) -> None:
    print_table(
        ["speaker", "acoustic inference", "pitch Hz", "resonance Hz", "segments that agree"],
        (
            [speaker, found.group, found.pitch_hz, found.resonance_hz, f"{found.agreeing} of {found.segments}"]
            for speaker, found in types.items()
        ),
    )


def _print_groups(category: str, groups: Sequence[GroupFigures]) -> None:
    """A table for each, so that any number of groups fits a terminal."""
    for group in groups:
        if category:
            few = f" With fewer than {FEW_SPEAKERS}, this says little about the group." if group.few_speakers else ""
            say(f"{category} = {group.group}: {count(group.speakers, 'speaker')}, {minutes(group.speech_s)} min.{few}")
        rows = (
            [MEASURES[name].title, interval(group.before_refinement[name]), interval(after)]
            for name, after in group.after_refinement.items()
            if after
        )
        print_table(["", "before refinement", "after refinement"], rows)
        if group is not groups[-1]:
            say()
