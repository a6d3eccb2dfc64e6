import shlex

import pytest

from podfacts.core.records.feed import Cast, CastMember
from podfacts.core.records.turns import Identification, Naming, Refinement, Turn
from podfacts.refinement.verifier import verify

ADA = CastMember("Ada Byron", "speaks", "description")
CLEAR, DOUBTFUL, SETTLED, GONE = "clear", "doubtful", "settled", "gone"


def ben(role, source="description"):
    return CastMember("Ben Okri", role, source)


def check(members, heard=CLEAR, name="Ben Okri", method="voice", audio_s=600, feed_s=None, retired=(), **naming):
    """Ada is clearly S0. `heard` says what becomes of S1, which has the name `name`."""
    ada = Turn(0, 5, 0, 5, "S0")
    before = Turn(5, 6, 5, 6, "S1", near_tie=heard != CLEAR)
    after = Turn(5, 6, 5, 6, "S0" if heard == GONE else "S1", near_tie=heard == DOUBTFUL)
    namings = Naming("S0", "p0", "Ada Byron", "voice", 0.9), Naming("S1", "p1", name, method, 0.9, **naming)
    identification, refinement = Identification((ada, before), namings), Refinement((ada, after))
    return verify("ep", Cast(tuple(members)), identification, refinement, audio_s, feed_s, retired)


@pytest.mark.parametrize(
    ("members", "how", "verdict", "findings"),
    [
        ([ADA, ben("speaks")], {}, "verified", []),
        ([ADA, ben("speaks", "tag")], {"heard": DOUBTFUL}, "verified", []),
        ([ADA, ben("speaks")], {"name": "Dr. BENJAMIN Ökri"}, "verified", []),
        ([ADA, ben("speaks")], {"independent": False}, "from_feed", ["warning"]),
        ([], {}, "unchecked", []),
        ([], {"heard": DOUBTFUL, "recurring": True}, "unchecked", []),
        ([ben("speaks", "show")], {}, "unchecked", []),
        ([CastMember("Ada Byron", "speaks", "show"), ben("speaks", "show")], {}, "verified", []),
        ([ADA], {}, "disputed", ["discrepancy"]),
        ([ADA], {"method": "enrolment"}, "disputed", ["discrepancy"]),
        ([ADA], {"heard": GONE}, "resolved_by_refinement", []),
        ([ADA, ben("speaks", "show")], {}, "verified", ["warning"]),
        ([ADA, ben("speaks", "show")], {"heard": DOUBTFUL}, "disputed", ["discrepancy"]),
        ([ADA], {"recurring": True}, "verified", ["warning"]),
        ([ADA], {"recurring": True, "heard": SETTLED}, "disputed", ["discrepancy"]),
        ([ADA, ben("mentioned")], {}, "verified", ["warning"]),
        ([ADA, ben("mentioned")], {"heard": DOUBTFUL}, "disputed", ["discrepancy"]),
        ([ben("absent")], {}, "disputed", ["discrepancy"]),
        ([ADA, ben("absent"), ben("speaks", "tag")], {"recurring": True}, "disputed", ["discrepancy"]),
        ([ADA, ben("absent"), ben("speaks", "show")], {"heard": GONE}, "resolved_by_refinement", []),
        ([ADA, ben("absent")], {"method": "correction"}, "verified", []),
        ([ADA], {"method": "transcript"}, "verified", []),
        ([ADA, ben("absent")], {"method": "transcript"}, "verified", ["warning"]),
        ([ADA, CastMember("Ben", "speaks", "description")], {}, "verified", []),
    ],
)
def test_the_verdict_follows_from_the_feed_and_the_evidence(members, how, verdict, findings):
    result = check(members, **how)
    assert (result.verdict, [finding.severity for finding in result.findings]) == (verdict, findings)


def test_the_verdict_before_refinement_is_kept():
    assert check([ADA], GONE).verdict_before_refinement == "disputed"


def test_an_episode_with_no_named_voice_is_unchecked():
    turns = (Turn(0, 5, 0, 5, "S0"),)
    assert verify("ep", Cast((ADA,)), Identification(turns, ()), Refinement(turns), 60, 60).verdict == "unchecked"


def test_a_dispute_names_only_its_voice_and_both_ways_out():
    [finding] = check([ADA, ben("absent")]).findings
    assert finding.voice == "S1"
    assert 'podfacts voices name ep S1 "Ben Okri"' in finding.reason
    assert "podfacts voices reject ep S1" in finding.reason


def test_a_suggestion_is_no_name_and_disputes_nothing():
    result = check([ADA, ben("absent")], suggestion=True)
    assert result.verdict == "verified"
    assert [finding.reason[:15] for finding in result.findings] == ["Voices found: 2"]


def test_an_absent_namesake_does_not_dispute_a_guest_listed_in_full():
    assert check([ADA, ben("speaks"), CastMember("Ben", "absent", "description")]).verdict == "verified"


def test_a_listed_guest_who_is_never_named_is_a_warning_with_the_likely_voice():
    [finding] = check([ADA, ben("speaks")], suggestion=True).findings
    assert finding.severity == "warning"
    assert 'podfacts voices name ep S1 "Ben Okri"' in finding.reason


def test_no_voice_is_proposed_for_a_name_that_the_user_has_retired():
    assert check([ADA, ben("speaks")], suggestion=True, retired=["Ben Okri"]).findings == ()


def test_fewer_voices_than_listed_speakers_is_a_warning():
    assert "Voices found: 1; speakers that the feed lists: 2" in check([ADA, ben("speaks")], GONE).findings[-1].reason


def test_a_name_stays_one_argument_in_the_command():
    name = 'Ben "Benny" O\'Kri & $ons'
    command = check([ADA], name=name).findings[0].reason.split("`")[1]
    assert shlex.split(command) == ["podfacts", "voices", "name", "ep", "S1", name]


@pytest.mark.parametrize(("audio_s", "warned"), [(1800, True), (3500, False), (4100, False), (7200, True)])
def test_audio_far_from_the_feeds_length_is_a_warning_but_ads_are_not(audio_s, warned):
    result = check([ADA, ben("speaks")], audio_s=audio_s, feed_s=3600)
    assert (result.verdict, bool(result.findings)) == ("verified", warned)
