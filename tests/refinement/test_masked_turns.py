import json

import pytest

from podfacts.core.errors import PodfactsError
from podfacts.refinement import cues
from podfacts.refinement.masked_turns import evaluate_masked_turns, read_masked_turns


class DislikesChanges:
    def log_likelihoods(self, prefix, continuations):
        return [-10.0 * text.count("\n") for text in continuations]


@pytest.fixture(autouse=True)
def no_cues(monkeypatch):
    monkeypatch.setattr(cues, "load_weights", dict)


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
        "accuracy_without_llm": 0,
        "llm_share": 1,
        "undecided_share": 0,
        "settled_share": 0.6667,
        "settled_accuracy": 0.5,
    }


def test_a_slight_lead_for_the_right_voice_is_undecided_and_counts_as_wrong(tmp_path, monkeypatch):
    monkeypatch.setattr(cues, "load_weights", lambda: {"opening: change": -0.2})
    between = case("closes", "Ann") | {"after": [["Bo", "All day."]]}
    figures = evaluate_masked_turns(written(tmp_path, between), DislikesChanges(), None)
    assert (figures["accuracy"], figures["undecided_share"]) == (0, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    path = written(tmp_path, case("inside", "Ann", "de-AT"), case("alone", "Bo"))
    cases = read_masked_turns(path, None)
    path.write_text(f"{path.read_text()}\n", encoding, newline="\r\n")
    assert read_masked_turns(path, None) == cases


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
