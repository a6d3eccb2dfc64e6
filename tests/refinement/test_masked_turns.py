import json

import pytest

from podfacts.core.errors import PodfactsError
from podfacts.refinement.masked_turns import evaluate_masked_turns, read_masked_turns


class DislikesChanges:
    def log_likelihoods(self, prefix, continuations):
        return [-10.0 * text.count("\n") for text in continuations]


def case(kind, speaker, language="en"):
    return {
        "kind": kind,
        "language": language,
        "before": [["Ann", "It rained."]],
        "text": "Yes.",
        "after": [["Ann", "All day."]],
        "candidates": ["Bo", "Ann"],
        "speaker": speaker,
    }


def written(tmp_path, *cases):
    path = tmp_path / "turns.jsonl"
    path.write_text("".join(f"{json.dumps(one)}\n" for one in cases))
    return path


def test_accuracy_is_reported_by_kind_and_language_beside_a_rule(tmp_path):
    path = written(tmp_path, case("inside", "Ann"), case("inside", "Ann", "de"), case("alone", "Bo"))
    assert evaluate_masked_turns(path, DislikesChanges(), None) == {
        "accuracy": 0.6667,
        "n": 3,
        "by_kind": {"alone": 0.0, "inside": 1.0},
        "by_language": {"de": 1.0, "en": 0.5},
        "rule_accuracy": 0.3333,
        "settled_share": 0.6667,
        "settled_accuracy": 0.5,
    }


def test_undecided_cases_count_as_wrong(tmp_path):
    between = case("closes", "Ann") | {"after": [["Bo", "All day."]]}
    assert evaluate_masked_turns(written(tmp_path, between), DislikesChanges(), None)["accuracy"] == 0


def test_a_limit_takes_the_kinds_in_turn(tmp_path):
    path = written(tmp_path, *[case("inside", "Ann")] * 20, *[case("alone", "Bo")] * 2)
    assert sorted(turn.kind for turn in read_masked_turns(path, 4)) == ["alone", "alone", "inside", "inside"]


@pytest.mark.parametrize(
    ("cases", "cause"),
    [([], "holds no masked turns"), ([{"text": "Hi."}], "line 1 is not"), ([case("alone", "Cy")], "the speaker")],
)
def test_a_bad_file_names_its_fault(tmp_path, cases, cause):
    with pytest.raises(PodfactsError, match=cause):
        evaluate_masked_turns(written(tmp_path, *cases), DislikesChanges(), None)
