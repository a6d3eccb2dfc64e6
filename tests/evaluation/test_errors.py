import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from meeteval.wer import cp_word_error_rate
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate

from podfacts.core.records.base import Span
from podfacts.core.records.speech import Speech, Word
from podfacts.core.records.turns import Turn
from podfacts.evaluation.breakdown import People, category
from podfacts.evaluation.labels import Person
from podfacts.evaluation.measures import MEASURES, estimate, figures, total
from podfacts.evaluation.placing import place
from podfacts.evaluation.reference import Line, Reference
from podfacts.evaluation.results import NamedTurn
from podfacts.evaluation.scoring import Score
from podfacts.evaluation.speech_errors import Rules, diarization_errors, name_errors
from podfacts.evaluation.word_errors import speaker_word_errors, word_errors


def speech(*stretches):
    return tuple(Speech(*stretch) for stretch in stretches)


@st.composite
def speeches(draw, labels):
    """Nobody overlaps themselves."""
    found = []
    for label in labels:
        edges = sorted(draw(st.sets(st.integers(0, 80), max_size=6)))
        found += [(start / 4, end / 4, label) for start, end in zip(edges[::2], edges[1::2], strict=False)]
    return speech(*found)


def annotation(stretches):
    result = Annotation()
    for each in stretches:
        result[Segment(each.start_s, each.end_s), each.voice] = each.voice
    return result


@given(speeches("abc"), speeches("axyz"), st.sampled_from([0, 0.5]), st.booleans())
def test_the_speakers_errors_add_up_to_pyannotes(true, heard, collar_s, skip_overlap):
    metric = DiarizationErrorRate(collar=collar_s, skip_overlap=skip_overlap)
    wanted = metric(annotation(true), annotation(heard), uem=Timeline([Segment(0, 99)]), detailed=True)
    errors = diarization_errors(Reference(true), heard, Rules(collar_s, skip_overlap))
    sums = total(errors.speakers.values())
    assert sums["speech"] == pytest.approx(wanted["total"])
    if wanted["total"]:
        assert [sums["missed"], sums["false_alarm"], sums["confusion"]] == pytest.approx(
            [wanted["missed detection"], wanted["false alarm"], wanted["confusion"]]
        )
    assert sum(errors.confusions.values()) == pytest.approx(sums["confusion"])
    assert sums["overlapped_errors"] + sums["single_errors"] == pytest.approx(sums["errors"])


def test_errors_go_to_their_speaker_and_confusion_splits_by_group():
    true = speech((0, 10, "Ann"), (8, 20, "Bob"), (20, 30, "Cat"))
    # Ann's voice takes 2 s of Cat and the overlap, and Bob's takes 1 s of Cat.
    heard = speech((0, 10, "x"), (10, 21, "y"), (21, 23, "x"), (23, 31, "z"))
    errors = diarization_errors(Reference(true), heard, Rules())
    people = People.of({"one": Score(errors.speakers, errors.confusions, ())})
    grouping = {Person.of(name, "one"): group for name, group in {"Ann": "f", "Bob": "m", "Cat": "f"}.items()}
    women, men = category("gender", grouping, people, people).groups
    values = {name: found.value for name, found in women.after_refinement.items() if found}
    assert (women.speakers, women.few_speakers, women.speech_s) == (2, True, 20)
    assert [values[name] for name in ("confusion_within", "confusion_across", "false_alarm", "der")] == [10, 5, 5, 20]
    assert men.after_refinement["der_overlapped"].value == 100
    assert men.after_refinement["der_not_overlapped"].value == 0
    assert men.after_refinement["der"].low is None


def test_a_second_voice_of_one_person_is_confusion_with_themselves():
    errors = diarization_errors(Reference(speech((0, 10, "Ann"))), speech((0, 7, "x"), (7, 10, "y")), Rules())
    assert errors.confusions == {("Ann", "Ann"): 3}


def test_names_are_right_wrong_or_missing_in_the_scored_time_of_named_speakers():
    true = speech((0, 10, "José Ruiz"), (10, 20, "Bob Lee"), (20, 30, "Speaker 3"), (30, 40, "Bob Lee"))
    given_names = [(0, 12, "Dr. Jose Ruiz", None), (12, 15, None, "Bob Lee"), (20, 40, "Eve Day", None)]
    turns = [NamedTurn(Turn(0, 1, start, end, "x"), *names) for start, end, *names in given_names]
    tallies = name_errors(Reference(true, unscored=(Span(30, 99),)), turns, ["José Ruiz", "Bob Lee"], Rules())
    found = figures(total(tallies.values()))
    assert [found[name] for name in ("named", "misnamed", "unnamed", "suggested")] == [50, 6.667, 40, 15]


def test_the_hosts_name_is_wrong_for_a_guest_whom_the_reference_does_not_name():
    reference = Reference(speech((0, 10, "Ann Lee"), (10, 20, "Speaker 2")))
    tallies = name_errors(reference, [NamedTurn(Turn(0, 1, 0, 15, "x"), "Ann Lee", None)], ["Ann Lee"], Rules())
    found = figures(total(tallies.values()))
    assert (found["named"], found["misnamed"], figures(tallies["Speaker 2"])["misnamed"]) == (100, 25, 50)


def test_spelling_is_no_word_error_and_each_error_has_a_speaker():
    said = [Line("Ann", "It’s twenty five colours [laughs]"), Line("Bob", "no more cake")]
    tallies = word_errors(said, [Line("", "It is 25 colors. Um, no more rake!")], "en")
    assert (tallies["Ann"]["word_errors"], tallies["Bob"]["word_errors"], tallies["Bob"]["words"]) == (0, 1, 3)
    assert word_errors([Line("Ann", "Um acht, schön")], [Line("", "acht schon")], "de")["Ann"]["word_errors"] == 2


def dialogues(speakers, least):
    texts = st.lists(st.sampled_from(["cat", "dog", "eel"]), min_size=1, max_size=5).map(" ".join)
    return st.dictionaries(st.sampled_from(speakers), texts, min_size=least)


@given(dialogues("abc", 1), dialogues("wxyz", 0))
def test_the_speakers_word_errors_add_up_to_meetevals(true, heard):
    wanted = cp_word_error_rate(true, heard or {"": ""}, reference_sort=False, hypothesis_sort=False)
    said, found = ([Line(*item) for item in side.items()] for side in (true, heard))
    sums = total(speaker_word_errors(said, found, "en").values())
    assert (sums["speaker_word_errors"], sums["speaker_words"]) == pytest.approx((wanted.errors, wanted.length))


def test_too_many_voices_give_no_cpwer():
    assert speaker_word_errors([Line("Ann", "cat")], [Line(str(n), "cat") for n in range(21)], "en") is None


def test_untimed_words_take_the_times_of_those_heard_around_an_advert():
    heard = "Buy our soap, it is very very good. Hello there, Bob. High. How are you?"
    words = [Word(at, at + 1, f" {text}") for at, text in enumerate(heard.split())]
    placing = place([Line("Ann", "so hello there bob"), Line("Bob", "hi"), Line("Ann", "how are you")], words)
    assert placing.speech == speech(*((at, at + 1, "Bob" if at == 11 else "Ann") for at in range(8, 15)))
    assert placing.agrees_with(speech((7, 14, "Ann"), (10, 11, "Bob")))
    assert not placing.agrees_with(speech((0, 7, "Ann"), (3, 4, "Bob")))


@pytest.mark.parametrize("speakers", [3, 20])
def test_intervals_hold_the_truth_for_few_speakers_too(speakers):
    random, held = np.random.default_rng(0), 0
    for _ in range(100):
        seconds, rates = random.uniform(30, 300, speakers), random.gamma(4, 0.025, speakers)
        tallies = [{"speech": whole, "errors": whole * rate} for whole, rate in zip(seconds, rates, strict=True)]
        found = estimate(tallies, MEASURES["der"])
        held += found.low <= 10 <= found.high
    assert 85 <= held < 100
