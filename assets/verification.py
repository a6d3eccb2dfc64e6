import dagster as dg

from ..core.records.verification import Verification
from ..core.slots import AUDIO, CAST, IDENTIFICATION, REFINEMENT, VERIFICATION
from ..core.store import Summary
from ..refinement.verifier import VERIFIER_VERSION, verify
from ..speech.identification.decisions import load_decisions
from .stage import Check, Stage
from .workspace import EpisodeWork


def _verify(work: EpisodeWork) -> Verification:
    return verify(
        work.episode_id,
        work.read(CAST),
        work.read(IDENTIFICATION),
        work.read(REFINEMENT),
        work.read(AUDIO).duration_s,
        work.episode.duration_s,
        _retired(work),
    )


def _retired(work: EpisodeWork) -> list[str]:
    """The names in this episode's cast that the user has forgotten or merged away."""
    decisions = load_decisions(work.archive)
    if not (decisions.forgotten or decisions.aliases) or not CAST.stamp(work.folder):
        return []
    return [member.name for member in work.read(CAST).members if decisions.is_retired(member.name, work.show.show_id)]


def _inputs(work: EpisodeWork) -> object:
    retired = _retired(work)
    return (work.episode.duration_s, retired) if retired else work.episode.duration_s


def _summary(result: Verification) -> Summary:
    return {
        "verdict": result.verdict,
        "before_refinement": result.verdict_before_refinement,
        "findings": " ".join(finding.reason for finding in result.findings) or None,
    }


def _check(result: Verification) -> dg.AssetCheckResult:
    metadata = {key: value for key, value in _summary(result).items() if value}
    return dg.AssetCheckResult(passed=result.verdict != "disputed", metadata=metadata)


verification = Stage(
    VERIFICATION,
    "The verdict on one episode's names against its feed, before and after refinement.",
    version=VERIFIER_VERSION,
    reads=("cast", "audio.content", "identification", "refinement"),
    inputs=_inputs,
    make=_verify,
    summarise=lambda work, result: _summary(result),
    check=Check(
        "names_agree_with_feed", "Fails where a name is disputed. That name is published as a suggestion.", _check
    ),
)
