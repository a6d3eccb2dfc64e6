import math

import pytest

from podfacts.core.errors import PodfactsError
from podfacts.core.records.base import Span
from podfacts.core.records.feed import Episode
from podfacts.core.records.speech import Speech
from podfacts.evaluation.groups import read_groups
from podfacts.evaluation.labels import Person
from podfacts.evaluation.pairing import pair_references

EPISODES = [
    Episode("show_1", "show", "urn:1", "Episode 1: Café talk", "https://example.org/media/ep001.mp3?token=x"),
    Episode("show_2", "show", "two", "Bonus", "/audio/two.mp3"),
    Episode("show_3", "show", "three", "Bonus", "/audio/three.mp3"),
    Episode("show_4", "show", "waiting", "Later", "/audio/later.mp3"),
]
RTTM = "SPEAKER two 1 1.5 2.0 <NA> <NA> Ann_Lee <NA> <NA>\n"
PEOPLE = {Person.of(label, "show_2"): label for label in ("Ann Lee", "José Ruiz", "Speaker 3")}


@pytest.fixture
def paired(tmp_path):
    def pair(files, only=None):
        for name, text in files.items():
            (tmp_path / name).write_text(text, "utf-8")
        return pair_references([tmp_path], EPISODES, lambda episode: episode.guid != "waiting", only)

    return pair


@pytest.fixture
def groups(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "groups.csv").write_text(text, encoding)
        found = read_groups(tmp_path / "groups.csv", PEOPLE)
        return {name: {who.label: group for who, group in grouping.items()} for name, grouping in found.items()}

    return read


@pytest.mark.parametrize(
    "text",
    [
        RTTM,
        "\ufeffMy labels\r\n\r\n;; a comment\r\nspeaker\ttwo\t1\t1,5\t2\t<NA>\t<NA>\tAnn Lee\t<NA>\t<NA>\r\n",
        "SPKR-INFO two 1 <NA> <NA> <NA> unknown Ann_Lee <NA>\nSPEAKER Episode 2 1 1.5 2.0 <NA> <NA> Ann_Lee 0.9",
        "SPEAKER <NA> 1 1.5 2.0 <NA> <NA> Ann_Lee",
    ],
)
def test_rttm_as_people_save_it(paired, text):
    assert paired({"two.rttm": text}).references[EPISODES[1]].speech == (Speech(1.5, 3.5, "Ann Lee"),)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("two.rttm", RTTM + RTTM.replace("2.0", "-2.0"), "line 2: .* is not of the form"),
        ("two.rttm", RTTM.replace("1.5", "150000"), "line 1: it ends after 24 hours"),
        ("two.stm", "two 1 Ann 5.0 2.0 hello", "line 1: it ends before it starts"),
        ("two.stm", "\n", "has no line of the form"),
        ("two.vtt", "nothing", "is not a reference"),
    ],
)
def test_a_damaged_reference_is_refused_with_its_line(paired, name, text, message):
    with pytest.raises(PodfactsError, match=message):
        paired({name: text})


def test_rttm_gives_the_times_stm_the_words_and_uem_what_is_scored(paired):
    stm = "two 1 Speaker 2 4.0 5.0 12 monkeys\ntwo 1 ANN_LEE 1 4 <o,f0,female> hello\n"
    ignored = "two 1 excluded_region 5.0 6.0 IGNORE_TIME_SEGMENT_IN_SCORING"
    files = {"a.rttm": RTTM, "b.stm": stm + ignored, "two.uem": "two 1 1.0 9.0", "cast.json": "{}", "notes.txt": "A: b"}
    pairing = paired(files)
    reference = pairing.references[EPISODES[1]]
    assert (reference.speech, pairing.skipped) == ((Speech(1.5, 3.5, "Ann Lee"),), [])
    assert [(line.speaker, line.text) for line in reference.lines] == [
        ("Ann Lee", "hello"),
        ("Speaker 2", "12 monkeys"),
    ]
    assert reference.unscored == (Span(5, 6), Span(0, 1), Span(9, math.inf))


def test_plain_dialogue_skips_headings_and_keeps_colons_in_speech(paired):
    text = "Title: Bonus\n\n[00:01] **Ann Lee:** We met at 10:30.\n0:05 And he said: go. I\nsaid: no.\n\n"
    text += "Bob (0:09):\nReally?\nANN LEE  0:12\nYes."
    lines = paired({"two.txt": text}).references[EPISODES[1]].lines
    assert [(line.speaker, line.text.strip()) for line in lines if line.text] == [
        ("Ann Lee", "We met at 10:30."),
        ("Ann Lee", "And he said: go. I"),
        ("Ann Lee", "said: no."),
        ("Bob", "Really?"),
        ("Ann Lee", "Yes."),
    ]


def test_prose_has_no_speakers_and_is_a_reference_only_when_given_by_name(paired, tmp_path):
    text = "We walked along the shore.\n" * 30 + "Remember: it was late."
    assert "may be notes" in str(*paired({"two.txt": text}).skipped)
    (reference,) = pair_references([tmp_path / "two.txt"], EPISODES, bool).references.values()
    assert (reference.speakers, [line.text for line in reference.lines]) == ([], text.splitlines())


def test_subtitles_keep_the_labels_that_the_group_table_knows(paired):
    text = "WEBVTT\n\n0.0 --> 1.0\n<v Speaker 2>Hello\n\n1.0 --> 2.0\n<v Speaker 1>Hi"
    assert paired({"two.vtt": text}).references[EPISODES[1]].speakers == ["Speaker 2", "Speaker 1"]


@pytest.mark.parametrize("name", ["show_1.vtt", "episode_01_cafe_talk.en.VTT", "EP1.vtt", "ep001.mp3.vtt", "urn-1.txt"])
def test_a_file_is_named_after_an_id_guid_title_or_media_file(paired, name):
    references = paired({name: "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann Lee>Hello"}).references
    assert references[EPISODES[0]].speech == (Speech(1, 2, "Ann Lee"),)


def test_a_broken_media_address_stops_no_evaluation_and_a_file_name_may_hold_a_hash(tmp_path):
    broken = Episode("show_5", "show", "five", "Five", "https://[cdn/five.mp3")
    numbered = Episode("show_6", "show", "six", "Six", "/audio/talk #12.mp3")
    (tmp_path / "talk #12.rttm").write_text(RTTM)
    assert list(pair_references([tmp_path], [broken, numbered], bool).references) == [numbered]


def test_each_recording_of_a_file_finds_its_episode_or_says_why_not(paired):
    pairing = paired({"all.rttm": "".join(RTTM.replace("two", key) for key in ("two", "Bonus", "Later", "thre"))})
    assert list(pairing.references) == [EPISODES[1]]
    ambiguous, waiting, unknown = map(str, pairing.skipped)
    assert "2 episodes have that name (show_2, show_3)" in ambiguous
    assert waiting.startswith("Later in ") and "has not been ingested" in waiting
    assert 'The closest is "Bonus"' in unknown


def test_the_user_may_say_which_episode_it_is_but_give_only_one_of_a_kind(paired):
    assert list(paired({"x.rttm": RTTM}, only=EPISODES[2]).references) == [EPISODES[2]]
    with pytest.raises(PodfactsError, match='both references for "Bonus"'):
        paired({"y.rttm": RTTM})


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("speaker,gender,age\nAnn Lee,f,34\nJosé Ruiz,m,\nspeaker_3,F,38\n", "utf-8"),
        (
            "Our guests;;\n\ngender;Name;age\nx;Eve Day;1\nf;ANN_LEE;34,0\nm; Dr. Jose Ruiz ;n/a\n;;\nf;Speaker 3;38",
            "utf-8-sig",
        ),
        ('who\tgender\tage\r\n"Ann Lee"\tf\t34\r\nJosé Ruiz\tm\r\nSpeaker 3\tf\t38\r\n', "utf-16"),
    ],
)
def test_the_group_table_as_people_save_it(groups, text, encoding):
    assert groups(text, encoding) == {
        "gender": {"Ann Lee": "f", "José Ruiz": "m", "Speaker 3": "f"},
        "age": {"Ann Lee": "30–39", "Speaker 3": "30–39"},
    }


def test_a_row_that_spells_the_label_outranks_one_that_resembles_it(groups):
    assert groups("name,role\nAnn,host\nAnn Lee,guest") == {"role": {"Ann Lee": "guest"}}


def test_a_row_can_mean_the_unnamed_speaker_of_one_episode(tmp_path):
    people = {Person.of("Speaker 1", title): f"Speaker 1 ({title})" for title in ("Bonus", "Later")}
    (tmp_path / "groups.csv").write_text("name,role\nSpeaker 1,host\nSpeaker 1 (Later),guest")
    assert list(read_groups(tmp_path / "groups.csv", people)["role"].values()) == ["host", "guest"]


def test_a_table_needs_no_header_but_one_value_for_a_speaker_of_the_references(groups):
    assert groups("Ann Lee,host") == {"group": {"Ann Lee": "host"}}
    with pytest.raises(PodfactsError, match="line 3: Ann Lee has the role guest here and host above"):
        groups("name,role\nAnn Lee,host\nann lee,guest")
    with pytest.raises(PodfactsError, match="lists no speaker of the references"):
        groups("name,role\nEve Day,host")
