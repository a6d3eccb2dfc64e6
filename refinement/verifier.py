"""An episode's names checked against what its feed says, before and after refinement."""

import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ..core.names import same_person
from ..core.records.feed import Cast, CastMember
from ..core.records.turns import Identification, Naming, Refinement, Turn
from ..core.records.verification import Finding, Verdict, Verification

VERIFIER_VERSION = 1

# Inserted ads make a download longer than the feed says, so more is allowed that way: (share, seconds).
_MAY_BE_SHORTER = (0.1, 30.0)
_MAY_BE_LONGER = (0.3, 300.0)

_GIVEN = ("correction", "transcript")  # Methods by which a person, not podfacts, put the name on the voice.

_Standing = Literal["absent", "listed", "show_host", "recurring", "mentioned", "unlisted"]
_WHAT_THE_FEED_SAYS: dict[_Standing, str] = {
    "absent": "the feed marks them as absent",
    "show_host": "the feed names them only for the show, not for this episode",
    "recurring": "the feed does not list them for this episode",
    "mentioned": "the description only mentions them",
    "unlisted": "the feed does not list them",
}


@dataclass(frozen=True)
class _Speaker:
    """A voice whose name would be published."""

    naming: Naming
    standing: _Standing
    clear: bool  # Some turn is theirs by the acoustics alone.


def verify(
    episode_id: str,
    cast: Cast,
    identification: Identification,
    refinement: Refinement,
    audio_duration_s: float,
    feed_duration_s: float | None,
    retired: Collection[str] = (),
) -> Verification:
    """`retired` are the cast's names that the user has forgotten or merged away. No voice is proposed for them."""
    speakers = _speakers(cast, identification, refinement.turns)
    before = _verdict(cast, _speakers(cast, identification, identification.turns))
    after = _verdict(cast, speakers)
    if (before, after) == ("disputed", "verified"):
        after = "resolved_by_refinement"
    voices = sorted({turn.voice for turn in refinement.turns})
    findings = [
        *_name_findings(episode_id, cast, speakers),
        *_cast_findings(episode_id, cast, speakers, voices, identification.namings, retired),
        *_length_findings(episode_id, audio_duration_s, feed_duration_s),
    ]
    return Verification(after, before, tuple(sorted(findings, key=lambda finding: finding.severity != "discrepancy")))


def _speakers(cast: Cast, identification: Identification, turns: Sequence[Turn]) -> list[_Speaker]:
    heard = {turn.voice for turn in turns}
    clear = {turn.voice for turn in identification.turns if not turn.near_tie}
    return [
        _Speaker(naming, _standing(cast, naming), naming.voice in clear)
        for naming in identification.namings
        if not naming.suggestion and naming.voice in heard
    ]


def _standing(cast: Cast, naming: Naming) -> _Standing:
    matches = [member for member in cast.members if same_person(member.name, naming.name)]
    # "Sam is away" does not speak for the Sam whom this episode's entry lists in full.
    if any(_is_listed(member) and " " in member.name for member in matches):
        matches = [member for member in matches if " " in member.name]
    if any(member.role == "absent" for member in matches):
        return "absent"
    if any(_is_listed(member) for member in matches):
        return "listed"
    if any(member.role == "speaks" for member in matches):
        return "show_host"
    if naming.recurring:
        return "recurring"
    return "mentioned" if matches else "unlisted"


def _is_listed(member: CastMember) -> bool:
    return member.role == "speaks" and member.source != "show"


def _lists_anyone(cast: Cast) -> bool:
    return any(_is_listed(member) for member in cast.members)


def _is_disputed(cast: Cast, speaker: _Speaker) -> bool:
    if speaker.naming.method in _GIVEN or speaker.standing == "listed":
        return False
    if speaker.standing == "absent":
        return True
    if speaker.standing == "mentioned":
        return not speaker.clear
    return _lists_anyone(cast) and (speaker.standing == "unlisted" or not speaker.clear)


def _verdict(cast: Cast, speakers: Sequence[_Speaker]) -> Verdict:
    if any(_is_disputed(cast, speaker) for speaker in speakers):
        return "disputed"
    if not speakers or not (_lists_anyone(cast) or all(speaker.standing == "show_host" for speaker in speakers)):
        return "unchecked"
    return "verified" if all(_is_independent(speaker.naming) for speaker in speakers) else "from_feed"


def _is_independent(naming: Naming) -> bool:
    return naming.independent or naming.method in _GIVEN


def _name_findings(episode_id: str, cast: Cast, speakers: Sequence[_Speaker]) -> Iterator[Finding]:
    for speaker in speakers:
        method = speaker.naming.method
        if method == "correction" or (method == "transcript" and speaker.standing != "absent"):
            continue
        voice, name = speaker.naming.voice, speaker.naming.name
        disputed = _is_disputed(cast, speaker)
        unexpected = speaker.standing == "mentioned" or (speaker.standing != "listed" and _lists_anyone(cast))
        if disputed or unexpected:
            basis = "" if speaker.clear else " on near ties alone"
            problem = f"{voice} is named {name}{basis}, but {_WHAT_THE_FEED_SAYS[speaker.standing]}."
        elif not speaker.naming.independent:
            problem = f"{voice} is named {name} on this episode's description alone."
        else:
            continue
        accept, reject = _name_command(episode_id, voice, name), f"podfacts voices reject {episode_id} {voice}"
        fix = f"Confirm it with `{accept}`, or drop it with `{reject}`."
        yield Finding("discrepancy" if disputed else "warning", f"{problem} {fix}", voice)


def _cast_findings(
    episode_id: str,
    cast: Cast,
    speakers: Sequence[_Speaker],
    voices: Sequence[str],
    namings: Sequence[Naming],
    retired: Collection[str],
) -> Iterator[Finding]:
    absent = {member.name for member in cast.members if member.role == "absent"}
    expected = [member for member in cast.members if member.role == "speaks" and member.name not in absent]
    listed = [member.name for member in expected if _is_listed(member)]
    named = {speaker.naming.voice for speaker in speakers}
    unnamed = [voice for voice in voices if voice not in named]
    unheard = {
        member.name
        for member in expected
        if not any(same_person(member.name, speaker.naming.name) for speaker in speakers)
    }
    for name in sorted(unheard.intersection(listed).difference(retired)):
        suggested = [naming.voice for naming in namings if naming.voice in unnamed and same_person(naming.name, name)]
        likely = suggested or unnamed
        command = _name_command(episode_id, likely[0] if len(likely) == 1 else "VOICE", name)
        who = " or ".join(likely) or "one of the named voices"
        yield Finding("warning", f"The feed lists {name}, but no voice has that name. If it is {who}: `{command}`.")
    diarized = all(naming.method != "transcript" for naming in namings)
    if diarized and (len(voices) < len(listed) or (listed and len(unnamed) > len(unheard))):
        yield Finding(
            "warning",
            f"Voices found: {len(voices)}; speakers that the feed lists: {len(listed)}. If the voices are miscounted, "
            f'set speakers under [episodes."{episode_id}"] in podfacts.toml and run `podfacts ingest`.',
        )


def _length_findings(episode_id: str, audio_s: float, feed_s: float | None) -> Iterator[Finding]:
    if not feed_s:
        return
    share, seconds = _MAY_BE_SHORTER if audio_s < feed_s else _MAY_BE_LONGER
    if abs(audio_s - feed_s) > max(share * feed_s, seconds):
        yield Finding(
            "warning",
            f"The audio lasts {audio_s / 60:.1f} min, but the feed says {feed_s / 60:.1f} min. If it is cut short or "
            f"the wrong file, run `podfacts remove {episode_id} --keep-listed` and ingest its feed again.",
        )


def _name_command(episode_id: str, voice: str, name: str) -> str:
    # Names come from feeds, and people paste these commands into a shell.
    quoted = f'"{name}"' if re.fullmatch(r"\w[\w .,'’-]*", name) else shlex.quote(name)
    return f"podfacts voices name {episode_id} {voice} {quoted}"
