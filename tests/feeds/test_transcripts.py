import contextlib
import json
from datetime import timedelta
from itertools import pairwise

import pytest
import srt
import webvtt
from hypothesis import given
from hypothesis import strategies as st

from podfacts.core.errors import PodfactsError
from podfacts.core.records.base import Span
from podfacts.core.records.turns import TurnEdit
from podfacts.feeds.transcripts import reading
from podfacts.feeds.transcripts.labels import name_in
from podfacts.feeds.transcripts.language import text_language
from podfacts.feeds.transcripts.reading import parse_script, read_script
from podfacts.feeds.transcripts.voices import script_diarization, script_turns

from .documents import subtitles

ANN, BO = ("Ann Lee", "It is late, and dark."), ("Jürgen Weiß", "Q&A in 2024")
SRT = """1
00:00:01,000 --> 00:00:04,500
Ann Lee: It is late,
and dark.

2
00:00:04,600 --> 00:00:09,000
Jürgen Weiß: Q&A in
2024
"""
VTT = """WEBVTT - Tides

NOTE 00:00 --> 00:01 is silent

STYLE
::cue { color: red }

opening
00:01.000 --> 00:04.500 align:start
<v.loud Ann Lee>It is <i>late</i>, and dark.</v>

the end
4.6 --> 0:09.000
<v Jürgen Weiß>Q&amp;A in <00:08.000>2024
"""


def segments(*rows, keys=("speaker", "startTime", "endTime", "body")):
    return json.dumps({"segments": [dict(zip(keys, row, strict=True)) for row in rows]})


def dialogue(script, edits=()):
    return [
        (
            script.names.get(turn.voice, turn.voice),
            "".join(w.text for w in script.words[turn.first_word : turn.end_word]).strip(),
        )
        for turn in script_turns(script, edits)
    ]


def said(*texts):
    return dialogue(parse_script(subtitles(*texts), "test"))


@pytest.mark.parametrize(
    "text",
    [
        SRT,
        VTT,
        SRT.replace("\n", "\r\n"),
        SRT.replace("\n", "\r"),
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n", " \n\n"),
        "Tides, part 1\n\n" + SRT.replace(" --> ", "–>").replace(",000", ".0"),
        SRT.replace("Ann Lee:", "{\\an8}<b>ANN LEE:</b>").replace("ü", "u\u0308"),
        SRT.replace("Ann Lee: ", "[Ann Lee]\n").replace("Jürgen Weiß:", ">> **Jürgen Weiß:**"),
        segments((ANN[0], 1, 4.5, "It is late,"), (ANN[0], 1, 4.5, "and dark."), (BO[0], "0:04.6", "9", BO[1])),
        segments((BO[0], 4.6, 9, BO[1]), (ANN[0], 1, 4.5, ANN[1]), keys=("Speaker", "start", "end", "text")),
    ],
    ids=lambda text: "",
)
def test_every_form_gives_the_same_turns(text):
    script = parse_script(text, "test")
    assert dialogue(script) == [ANN, BO]
    assert [(turn.start_s, turn.end_s) for turn in script_turns(script, ())] == [(1, 4.5), (4.6, 9)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_file_is_read_in_its_encoding(tmp_path, encoding):
    (tmp_path / "a.srt").write_text(SRT, encoding)
    assert dialogue(read_script(tmp_path / "a.srt")) == [ANN, BO]


@given(st.lists(st.from_regex(r"[a-z0-9]{1,5}( [a-z]{1,5}){0,3}", fullmatch=True), min_size=1, max_size=5))
def test_what_other_libraries_write_is_read_back(texts):
    cues = [
        srt.Subtitle(at + 1, timedelta(minutes=20 * at), timedelta(minutes=20 * at + 1), t)
        for at, t in enumerate(texts)
    ]
    clock = [[srt.timedelta_to_srt_timestamp(time).replace(",", ".") for time in (cue.start, cue.end)] for cue in cues]
    vtt = webvtt.WebVTT(captions=[webvtt.Caption(*times, text) for times, text in zip(clock, texts, strict=True)])
    for written in (srt.compose(cues), vtt.content):
        script = parse_script(written, "test")
        assert [text for _, text in dialogue(script)] == texts
        assert [speech.start_s for speech in script.speech] == [cue.start.total_seconds() for cue in cues]


def test_words_share_their_cue_by_length_and_stop_where_the_next_cue_starts():
    script = parse_script(segments(("Ann", 0, 10, "a bbbbb"), ("Bo", 4, 5, "yes")), "test")
    assert [(word.start_s, word.end_s) for word in script.words] == [(0, 1), (1, 4), (4, 5)]
    assert [(speech.start_s, speech.end_s) for speech in script_diarization(script).speech] == [(0, 10), (4, 5)]


def test_tokens_are_joined_into_words():
    tokens = ["It", "'s", " ", "Friday", ",", " ", "co", "-", "host", ".", " "]
    script = parse_script(segments(*(("Speaker 1", at, at + 1, token) for at, token in enumerate(tokens))), "test")
    assert [(word.text, word.start_s) for word in script.words] == [(" It's", 0), (" Friday,", 3), (" co-host.", 6)]


def test_whispers_word_times_and_language_are_kept():
    words = [{"word": " Guten", "start": 1, "end": 1.2}, {"word": " Tag.", "start": 3, "end": 4}]
    document = {"language": "de", "segments": [{"start": 0, "end": 5, "text": " Guten Tag.", "words": words}]}
    words[0]["probability"] = float("nan")
    script = parse_script(json.dumps(document), "test")
    assert (script.language, script.has_speakers, [word.start_s for word in script.words]) == ("de", False, [1, 3])


def test_scrolling_captions_give_each_word_once():
    cues = [" \none<00:01.000><c> two</c>", "one two\n ", "one two\nthree<00:05.000><c> four</c>", "[Music]"]
    assert said(*cues) == [("SPEAKER_00", "one two three four")]


def test_scripts_without_spaces_gain_none():
    assert said("今日は橋と", "川の話です。") == [("SPEAKER_00", "今日は橋と川の話です。")]


@pytest.mark.parametrize(
    "label",
    [
        *("Speaker 2", "SPEAKER_01", "spk_0", "Sprecherin B", "S1", "A", "3", "Host", "Unknown Speaker", "Ann & Bo"),
        *(
            "Speaker Four",
            "SpeakerA",
            "Speaker II",
            "Sprecher*in 1",
            "Locuteur 2",
            "说话人1",
            "Audience Member",
            "Ann/Bo",
        ),
    ],
)
def test_a_label_that_names_nobody_is_no_name(label):
    assert name_in(label) is None


@pytest.mark.parametrize(
    "name", ["Ada", "Allman", "Mic Wright", "Thomas Mann", "James C", "Ursula von der Leyen", "李明"]
)
def test_a_name_is_kept_as_written(name):
    assert name_in(name) == name


@pytest.mark.parametrize(
    ("cues", "speakers"),
    [
        (["Ann: One", "more.", "Speaker 2: Two.", "ANN: Three."], ["Ann", "SPEAKER_01", "Ann"]),
        (["- Ann: One.\n- Peter: Two.", "More."], ["Ann", "Peter"]),
        (["Ann: One.", "Note: two.", "And I say this: three.", "I wrote to\nSteve Jobs: four."], ["Ann"]),
        ([*["Talk."] * 9, "Steve Jobs: a life.", "Talk."], ["SPEAKER_00"]),
        (["Ann: I read", "Steve Jobs: a life.", "Twice.", "Ann: Yes."], ["Ann", "SPEAKER_01", "Ann"]),
        (["Ann: One.", "More.", ">> Two."], ["Ann", "SPEAKER_01"]),
        (["<v Ann>One.", "<v Ann>More.", "Two.", "<v Ann>Steve Jobs: a life."], ["Ann", "SPEAKER_01", "Ann"]),
        (["ann lee: One.", "Darth Vader: Two."], ["ann lee", "Darth Vader"]),
        (["Ann: One.", "Peter: Two.\nHere is the thing: three.", "Ann: Four."], ["Ann", "Peter", "Ann"]),
        (["Ann: One.", "Peter: Two.", "Three. Ann: Four.", "Five."], ["Ann", "Peter", "Ann"]),
        (["Ann: One.", "Peter: Two.", "and three\nAnn: four", "five"], ["Ann", "Peter", "SPEAKER_02"]),
        (["Apollo 11: a landing.", ">> Two."], ["SPEAKER_00"]),
        (["Ann: One.", "Two.", "peter: Three.", "Four."], ["Ann", "SPEAKER_01"]),
        (["Ann: One.", "Two.", "Peter Lind, CEO: Three.", "Four."], ["Ann", "SPEAKER_01"]),
        (["[SPEAKER_01]: One.", "Ann: Two.", "[SPEAKER_00]: Three."], ["SPEAKER_01", "Ann", "SPEAKER_00"]),
    ],
)
def test_words_go_to_a_name_only_where_the_file_says_so(cues, speakers):
    assert [speaker for speaker, _ in said(*cues)] == speakers


def test_an_edit_takes_its_words_and_no_others():
    script = parse_script(segments(("Ann", 0, 3, "a b c"), ("Bo", 3, 4, "d")), "test")
    edit = TurnEdit("EDIT_00", (Span(1, 2),), exact=True)
    assert dialogue(script, [edit]) == [("Ann", "a"), ("EDIT_00", "b"), ("Ann", "c"), ("Bo", "d")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ann: Hello.\nBo: Hello.", "no timed words"),
        ('{"chapters": []}', "no timed words"),
        ('{"segments": [', "truncated"),
        ('{"segments":' + "[" * 100_000, "cannot be read"),
        (SRT.replace("00:00:09,000", "soon"), "line 7"),
        (SRT.replace("00:00:09", "25:00:09"), "24 hours"),
        (segments(({"id": 1}, 0, 1, "a")), "segment 1: its body or its speaker is not text"),
        (segments(("Ann", None, 1, "a")), "segment 1: it has no start"),
        (segments(*((f"Speaker {at}", at, at, "a") for at in range(201))), "200 speakers"),
    ],
    ids=lambda text: text[:12],
)
def test_bad_transcript_is_refused_with_its_cause(text, cause):
    with pytest.raises(PodfactsError, match=cause):
        parse_script(text, "test")


def test_oversized_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_TRANSCRIPT_BYTES", 10)
    (tmp_path / "a.srt").write_text(SRT)
    with pytest.raises(PodfactsError, match="limit"):
        read_script(tmp_path / "a.srt")


VALUES = st.one_of(
    st.floats(0, 9), st.text(" a,:1\n<v>[]", max_size=6), st.none(), st.booleans(), st.just([{"word": 1}])
)
SEGMENTS = st.fixed_dictionaries(
    {"start": st.floats(0, 9), "text": VALUES}, optional=dict.fromkeys(["end", "speaker", "words"], VALUES)
)
SPLINTERS = st.sampled_from(["\n", "<v ", "<v>", ">", ">> ", "Bo: ", " --> ", "9", ":", "[", "\nNOTE", "&#0;", "."])


@st.composite
def damaged(draw):
    text = draw(st.sampled_from([SRT, VTT]))
    for at, length, splinter in draw(st.lists(st.tuples(st.integers(0, len(text)), st.integers(0, 5), SPLINTERS))):
        text = text[:at] + splinter + text[at + length :]
    return text


@given(damaged() | st.lists(SEGMENTS).map(json.dumps))
def test_any_transcript_is_refused_or_gives_ordered_words_each_in_one_turn(text):
    with contextlib.suppress(PodfactsError):
        script = parse_script(text, "test")
        assert all(a.start_s <= a.end_s <= b.start_s for a, b in pairwise(script.words))
        covered = [at for turn in script_turns(script, ()) for at in range(turn.first_word, turn.end_word)]
        assert covered == list(range(len(script.words)))


def test_language_comes_from_the_text_unless_that_is_too_short():
    assert text_language("Über die Größe der Brücke streiten wir später, sagt die Stadt.", "en") == "de"
    assert text_language("We will argue about the size of the bridge later.", None) == "en"
    assert text_language("Okay.", "de") == "de"
