"""`podfacts evaluate` on a stored archive of the demo show, which real models made."""

import json
import re
import shutil

import pytest
from msgspec.structs import replace
from support import DEMO, ROOT
from typer.testing import CliRunner

from podfacts.app.commands.evaluate import app
from podfacts.assets.identification import identification
from podfacts.assets.refinement import refinement
from podfacts.assets.verification import verification
from podfacts.assets.workspace import EpisodeWork, Workspace
from podfacts.core.archive import Archive
from podfacts.core.errors import PodfactsError
from podfacts.core.records.turns import Refinement
from podfacts.core.slots import IDENTIFICATION, REFINEMENT
from podfacts.evaluation.results import Results
from podfacts.graph.warehouse.rows import EpisodeRows
from podfacts.speech.decoding import decode
from podfacts.speech.identification import corrections
from podfacts.speech.identification.roster import rebuild_roster, trial_namings

REFERENCES = ROOT / "tests" / "data" / "demo"


@pytest.fixture
def show(tmp_path, monkeypatch):
    """The episodes by guid."""
    monkeypatch.setenv("PODFACTS_LLM", "none")
    monkeypatch.setattr(EpisodeWork, "recording", property(lambda work: decode(DEMO / f"{work.episode.guid}.opus")))
    archive = Archive.open(shutil.copytree(ROOT / "tests" / "data" / "format-1", tmp_path / "archive"))
    return {work.episode.guid: work for work in Workspace(archive).episodes()}


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def audit(*arguments):
    return json.loads(run(*arguments, "--json"))


def named_turns(work):
    return Results.of(work.archive, work.episode).named_turns()


def apply_corrections(show):
    archive = show["cables"].archive
    rebuild_roster(archive, [work.episode for work in show.values()])
    for work in Workspace(archive).episodes():
        for stage in (identification, refinement, verification):
            stage.materialize(work)


def test_a_folder_of_references_scores_the_show_and_changes_no_result(show):
    home = show["cables"].archive.home
    stored = {path: path.read_bytes() for path in [*home.glob("**/*.jsonl"), *home.glob("people/*.*")]}
    found = audit(REFERENCES)
    after = found["after_refinement"]
    assert (len(found["episodes"]), found["everyone"]["speakers"], found["skipped"]) == (3, 3, [])
    assert after["der"] == pytest.approx(after["missed"] + after["false_alarm"] + after["confusion"], abs=0.01)
    assert (after["der"] < 15, after["named"] > 90, after["misnamed"] < 1, after["wer"]) == (True, True, True, None)
    assert [level["strictness"] for level in found["strictness"] if level["current"]] == ["strict"]
    assert {speaker["voice_type"] for speaker in found["speakers"]} == {None}
    assert audit(REFERENCES, "--collar", "0.5")["after_refinement"]["der"] < after["der"]
    assert re.search(rf"Right name +{found['before_refinement']['named']:.1f} ", run(REFERENCES))
    assert stored == {path: path.read_bytes() for path in stored}


def test_the_names_scored_are_those_that_are_published(show):
    for work in show.values():
        published = EpisodeRows(work.show, work.episode, work.state()).turns()
        assert [turn.speaker for turn in named_turns(work)] == [row.get("speaker") for row in published]


def test_a_turn_that_refinement_moves_counts_only_after_it(show):
    work = show["cables"]
    first, second, *others = work.read(IDENTIFICATION).turns
    moved = Refinement((first, replace(second, voice=first.voice), *others))
    REFINEMENT.rewrite(work.folder, moved, REFINEMENT.stamp(work.folder))
    found = audit(REFERENCES / "cables.rttm")
    before, after = found["before_refinement"], found["after_refinement"]
    assert before["misnamed"] < 1 < 5 < after["misnamed"]
    assert before["der"] == before["der_of_turns"] == after["der"] < after["der_of_turns"] - 5


def test_an_untimed_transcript_scores_words_and_names(show, tmp_path):
    work = show["cables"]
    transcript = Results.of(work.archive, work.episode).transcript
    lines = [(each.speaker, transcript.text(each.turn.first_word, each.turn.end_word)) for each in named_turns(work)]
    lines[0] = ("Zoe Unheard", lines[0][1])
    (tmp_path / "notes.txt").write_text("\n".join(f"{speaker}: {text}" for speaker, text in lines), "utf-8")
    with pytest.raises(PodfactsError, match=r"notes\.txt: no episode has that"):
        run(tmp_path / "notes.txt")
    found = audit(tmp_path / "notes.txt", "--episode", "cables")
    assert (found["after_refinement"]["der"], found["after_refinement"]["wer"]) == (None, 0)
    assert found["after_refinement"]["cpwer"] > 0
    wrong = {speaker["speaker"]: speaker["after_refinement"]["misnamed"] for speaker in found["speakers"]}
    assert (wrong.pop("Zoe Unheard"), set(wrong.values())) == (100, {0})


def test_a_transcript_of_half_an_episode_says_so_until_a_uem_file_limits_it(show, tmp_path):
    transcript = Results.of(show["cables"].archive, show["cables"].episode).transcript
    half = len(transcript.words) // 2
    (text := tmp_path / "cables.txt").write_text(transcript.text(0, half), "utf-8")
    (uem := tmp_path / "cables.uem").write_text(f"cables 1 0 {transcript.words[half].start_s}")
    whole, part = audit(text), audit(text, uem)
    assert whole["after_refinement"]["wer"] > 80 > 1 > part["after_refinement"]["wer"]
    assert ["covers only some" in " ".join(found["notes"]) for found in (whole, part)] == [True, False]


def test_subtitles_of_a_copy_with_other_adverts_score_names_but_no_der(show, tmp_path):
    transcript = Results.of(show["cables"].archive, show["cables"].episode).transcript

    def scored(shift_s):
        cues = [
            f"{each.turn.start_s + shift_s:.3f} --> {each.turn.end_s + shift_s:.3f}\n"
            f"<v {each.speaker}>{transcript.text(each.turn.first_word, each.turn.end_word)}"
            for each in named_turns(show["cables"])
        ]
        (tmp_path / "cables.vtt").write_text("\n\n".join(["WEBVTT", *cues]), "utf-8")
        return audit(tmp_path / "cables.vtt")

    same, other = scored(0), scored(20)
    assert same["after_refinement"]["confusion"] < 1
    assert (other["after_refinement"]["der"], other["after_refinement"]["named"]) == (None, 100)
    assert "another copy of the audio" in " ".join(other["notes"])


def test_each_strictness_names_the_archive_anew(show, monkeypatch):
    def nobody_at_normal(archive, episodes, strictness, uncorrected):
        return {} if strictness == "normal" else trial_namings(archive, episodes, strictness, uncorrected)

    monkeypatch.setattr("podfacts.evaluation.auditor.trial_namings", nobody_at_normal)
    found = audit(REFERENCES)
    named = {level["strictness"]: level["figures"]["named"]["value"] for level in found["strictness"]}
    assert 0 == named["normal"] < named["strict"] == found["after_refinement"]["named"]


def test_corrected_episodes_are_scored_against_what_was_found_without_the_corrections(show):
    work = show["cables"]
    with pytest.raises(PodfactsError, match="In no episode have you named every voice"):
        run("--corrected")
    host, guest, *_ = named_turns(work)
    for voice, name in {each.turn.voice: each.speaker for each in named_turns(work)}.items():
        corrections.name_voice(work.archive, work.episode_id, voice, name)
    corrections.reassign(work.archive, work.episode_id, guest.turn.start_s, guest.turn.end_s, "Zoe Unheard")
    apply_corrections(show)
    found = audit("--corrected")
    assert found == audit("--corrected", work.episode.title)
    assert [episode["episode_id"] for episode in found["episodes"]] == [work.episode_id]
    speakers = {speaker["speaker"]: speaker["after_refinement"] for speaker in found["speakers"]}
    assert speakers["Zoe Unheard"]["misnamed"] > 95 < speakers[host.speaker]["named"]
    assert found["confusion"][0]["spoke"] in ("Zoe Unheard", guest.speaker)
    assert (found["after_refinement"]["der"], found["after_refinement"]["wer"]) == (None, None)


def test_voice_type_fills_only_the_gaps_of_the_users_table(show, tmp_path):
    (tmp_path / "groups.csv").write_text("name,gender\nNora Bennett,non-binary\n")
    found = audit(REFERENCES, "--voice-type", "--groups", tmp_path / "groups.csv")
    assert {speaker["speaker"]: speaker["groups"] for speaker in found["speakers"]} == {
        "Nora Bennett": {"gender": "non-binary", "gender, or else voice type": "non-binary"},
        "Alice Morgan": {"gender, or else voice type": "higher voice (inferred)"},
        "Tom Fletcher": {"gender, or else voice type": "lower voice (inferred)"},
    }
    assert "does not tell anyone's gender" in found["notes"][-1]
    assert {voice["label"] for voice in audit("voice-type", "lighthouses")["voices"].values()} == {"lower", "higher"}


def test_the_report_needs_no_other_file_and_keeps_names_as_text(show, tmp_path):
    name = '<img/src="x">'
    (tmp_path / "cables.rttm").write_text((REFERENCES / "cables.rttm").read_text().replace("Alice_Morgan", name))
    (tmp_path / "groups.csv").write_text(f"speaker,<b>kind\n{name},<script>\n")
    run(tmp_path / "cables.rttm", "--groups", tmp_path / "groups.csv", "--html", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert not re.search(r"<(img|script|link|b>)|url\(|https?:", report)
    for text in ("&lt;img/src=&#34;x&#34;&gt;", "By &lt;b&gt;kind", "Who is confused", "against strictness", "<circle"):
        assert text in report


def test_a_subcommand_is_not_taken_for_a_reference(show):
    with pytest.raises(PodfactsError, match="There is no LLM to evaluate"):
        run("masked-turns", "cases.jsonl", "--json")
    assert all(text in run("--help") for text in ("--corrected", "masked-turns"))
