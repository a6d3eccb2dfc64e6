import pytest
from identification.studio import clip_of

from podfacts.core.errors import PodfactsError
from podfacts.core.records.speech import Audio
from podfacts.core.slots import AUDIO, DIARIZATION
from podfacts.speech.identification import corrections
from podfacts.speech.identification.decisions import waiting_corrections
from podfacts.speech.identification.frames import FRAMES
from podfacts.speech.identification.roster import ROSTER, load_roster, roster_fingerprint, trial_namings

ANN, BEN, EVA = "Ann Lee", "Ben Okafor", "Eva Stein"


def test_an_enrolled_person_is_recognised_and_a_stranger_is_not(studio, archive):
    corrections.enroll(archive, ANN, [clip_of("ann"), clip_of("ann", seconds=1)])
    studio.record("e1", [], ["stranger", "ann"])
    assert {who: (n.name, n.method) for who, n in studio.namings("e1").items()} == {"ann": (ANN, "enrolment")}


def test_short_clips_add_up_to_an_enrolment(studio, archive):
    corrections.enroll(archive, ANN, [clip_of("ann", seconds) for seconds in (3, 3.1, 3.2, 3.3)])
    studio.record("e1", [], ["ann"])
    assert studio.names("e1") == {"ann": ANN}


def test_each_confirmation_teaches_another_way_of_sounding(studio, archive):
    for key, voice in enumerate(["ann", "ann on the phone"] * 2):
        studio.record(f"e{key}", [], [voice])
    corrections.name_voice(archive, "e0", "SPEAKER_00", ANN)
    assert studio.names("e3") == {}
    corrections.name_voice(archive, "e1", "SPEAKER_00", ANN)
    assert [list(studio.names(key).values()) for key in studio.episodes] == [[ANN]] * 4
    assert len(studio.rebuild().people) == 1


def test_names_from_an_older_diarization_are_not_acted_on(interviews, archive):
    interviews.rebuild()
    folder = archive.episode_folder("e1")
    DIARIZATION.write(folder, DIARIZATION.read(folder), "by another diarizer")
    with pytest.raises(PodfactsError, match="out of date"):
        corrections.forget(archive, BEN)


def test_an_enrolment_puts_a_description_of_another_voice_in_doubt(studio, archive):
    corrections.enroll(archive, ANN, [clip_of("ann")])
    studio.record("e1", [ANN], ["stranger"])
    assert studio.suggestions("e1") == {"stranger": ANN}


def test_naming_one_voice_outranks_the_feed_in_every_episode_and_moves_no_turn(interviews, archive):
    turns = interviews.turns("e1")
    corrections.name_voice(archive, "e1", "SPEAKER_00", EVA)
    assert [interviews.names(key)["ann"] for key in interviews.episodes] == [EVA] * 3
    assert [interviews.namings(key)["ann"].method for key in ("e1", "e2")] == ["correction", "voice"]
    assert interviews.turns("e1") == turns


def test_a_correction_shows_before_the_roster_is_rebuilt(interviews, archive):
    roster = interviews.rebuild()
    corrections.name_voice(archive, "e1", "SPEAKER_01", EVA)
    assert interviews.namings("e1", roster)["ben"].name == EVA


def test_a_correction_follows_the_audio_through_a_new_diarization(studio, archive):
    lines = ["ann", "eva", "ann"]
    studio.record("e1", [], lines)
    corrections.name_voice(archive, "e1", "SPEAKER_01", EVA)
    studio.record("e1", [], lines, diarized=["first", "eva", "third"])
    assert studio.names("e1") == {"eva": EVA}
    studio.record("e1", [], lines, diarized=["all"] * 3)
    assert studio.names("e1") == {}


def test_a_correction_of_another_copy_of_the_audio_waits_until_it_is_dropped_or_kept(studio, archive):
    studio.record("e1", [], ["eva"])
    corrections.name_voice(archive, "e1", "SPEAKER_00", EVA)
    assert waiting_corrections(archive) == {}
    studio.record("e1", [], ["advert", "eva"])
    AUDIO.write(archive.episode_folder("e1"), Audio("audio", "with other adverts", 1, 60), "")
    assert studio.names("e1") == {}
    assert [decision.person.name for decision in waiting_corrections(archive)["e1"]] == [EVA]

    corrections.review(archive, "e1", None)
    assert (studio.names("e1"), waiting_corrections(archive)) == ({}, {})
    corrections.undo(archive)
    corrections.review(archive, "e1", 30.5)
    assert (studio.names("e1"), waiting_corrections(archive)) == ({"eva": EVA}, {})


def test_a_trial_leaves_out_one_episodes_corrections_and_stores_no_roster(interviews, archive):
    corrections.name_voice(archive, "e1", "SPEAKER_01", EVA)
    corrections.name_voice(archive, "e2", "SPEAKER_01", "Finn Roy")
    namings = trial_namings(archive, list(interviews.episodes.values()), "low", ["e1"])
    assert [[naming.name for naming in namings[key]] for key in ("e1", "e2")] == [[ANN, BEN], [ANN, "Finn Roy"]]
    assert load_roster(archive).people == ()


def test_a_person_can_be_forgotten_before_the_roster_is_rebuilt_after_an_upgrade(interviews, archive):
    ROSTER.write(archive.people_folder, interviews.rebuild(), "", model="an earlier background model")
    assert [person.profiles for person in load_roster(archive).people] == [()] * 4
    corrections.forget(archive, BEN)
    assert interviews.names("e1") == {"ann": ANN}


def test_a_reassigned_stretch_is_a_sure_turn_of_that_person(interviews, archive):
    interviews.rebuild()
    corrections.reassign(archive, "e1", 10, 13, BEN)
    assert [(turn.voice, turn.near_tie) for turn in interviews.turns("e1")] == [
        ("SPEAKER_00", False), ("EDIT_00", False), ("SPEAKER_00", False), ("SPEAKER_01", False),
    ]  # fmt: skip
    assert interviews.names("e1") == {"ann": ANN, "ben": BEN, "EDIT_00": BEN}
    namings = interviews.namings("e1")
    assert (namings["EDIT_00"].person_id, namings["ben"].method) == (namings["ben"].person_id, "feed")


def test_a_reassigned_stretch_teaches_a_voice_only_if_it_is_unlike_the_one_it_was_cut_from(interviews, archive):
    interviews.record("e4", [f"*{ANN}"], [("ann", 60), ("finn", 20)], diarized=["ann", "ann"])
    interviews.record("e5", [], ["finn"])
    interviews.rebuild()
    corrections.reassign(archive, "e1", 10, 20, EVA)
    corrections.reassign(archive, "e4", 60.5, 80.5, "Finn Roy")
    assert interviews.names("e1") == {"ann": ANN, "ben": BEN, "EDIT_00": EVA}
    assert (interviews.names("e2")["ann"], interviews.names("e5")) == (ANN, {"finn": "Finn Roy"})


def test_a_name_corrects_the_rosters_spelling_only_by_adding_capitals_or_accents(interviews, archive):
    for typed, shown in [("ANN LEE", ANN), ("Ann Lée", "Ann Lée"), (ANN, "Ann Lée"), ("ann-lee", "Ann Lée")]:
        interviews.rebuild()
        corrections.name_voice(archive, "e1", "SPEAKER_00", typed)
        assert interviews.names("e2")["ann"] == shown


def test_a_split_voice_gives_each_person_their_turns_and_name(interviews, archive):
    lines = [("ann", 20), ("eva", 12), ("ann", 20), ("eva", 12)]
    interviews.record("e4", [f"*{ANN}", EVA], lines, diarized=["both"] * 4)
    assert corrections.split_voice(archive, "e4", "SPEAKER_00") == "EDIT_00"
    assert [turn.voice for turn in interviews.turns("e4")] == ["SPEAKER_00", "EDIT_00"] * 2
    assert interviews.names("e4") == {"both": ANN, "EDIT_00": EVA}


def test_rejecting_one_of_two_suggestions_settles_both(interviews, archive):
    interviews.record("e4", [f"*{ANN}", EVA, "Finn Roy"], ["ann", "one", "two"])
    before = interviews.suggestions("e4")
    corrections.reject(archive, "e4", "SPEAKER_01")
    assert interviews.names("e4") == {"ann": ANN, "one": before["two"], "two": before["one"]}


def test_rejecting_a_name_parts_that_voice_from_the_others(interviews, archive):
    interviews.record("e4", [], ["ann"])
    interviews.rebuild()
    corrections.reject(archive, "e4", "SPEAKER_00")
    assert interviews.namings("e4") == {}
    corrections.name_voice(archive, "e4", "SPEAKER_00", EVA)
    assert (interviews.names("e4")["ann"], interviews.names("e1")["ann"]) == (EVA, ANN)


def test_merged_people_are_one_under_either_name_from_then_on(interviews, archive):
    interviews.rebuild()
    corrections.merge(archive, "Cleo Marsh", "ben-okafor")
    interviews.record("e4", [f"*{ANN}", "Cleo Marsh"], ["ann", "cleo"])
    assert [person.name for person in interviews.rebuild().people] == [ANN, BEN, "Dev Patel"]
    assert [interviews.names(key)[who] for key, who in [("e1", "ben"), ("e2", "cleo"), ("e4", "cleo")]] == [BEN] * 3


def test_a_name_that_the_feed_misspells_is_merged_into_the_corrected_one(interviews, archive):
    corrections.name_voice(archive, "e1", "SPEAKER_01", "Ben Akafor")
    interviews.rebuild()
    corrections.merge(archive, BEN, "Ben Akafor")
    interviews.record("e4", [f"*{ANN}", BEN], ["ann", "ben"])
    naming = interviews.namings("e4")["ben"]
    assert (naming.name, naming.method) == ("Ben Akafor", "correction")


def test_a_forgotten_name_that_the_feed_still_lists_cannot_be_merged(studio, archive):
    studio.record("e1", [ANN, BEN], ["ann", "ben"])
    corrections.enroll(archive, ANN, [clip_of("ann")])
    corrections.enroll(archive, BEN, [clip_of("ben")])
    studio.rebuild()
    corrections.forget(archive, BEN)
    with pytest.raises(PodfactsError, match="was forgotten"):
        corrections.merge(archive, BEN, ANN)


def test_a_forgotten_person_is_erased_and_not_learned_again(studio, archive):
    corrections.enroll(archive, BEN, [clip_of("ben")])
    studio.record("e1", [ANN, BEN], ["ann", "ben"], model="m")
    studio.rebuild()
    corrections.forget(archive, BEN)
    folder = archive.episode_folder("e1")

    def is_erased():
        voices = {voiceprint.voice for voiceprint in DIARIZATION.read(folder).voiceprints}
        return voices == {"SPEAKER_00"} and FRAMES.read(folder).steps.max() < 30 * 50

    assert is_erased()
    assert DIARIZATION.stamp(folder).fingerprint == "diarized"
    assert not list(archive.people_folder.glob("enrolments/*"))
    assert [person.name for person in load_roster(archive).people] == [ANN]

    studio.record("e1", [ANN, BEN], ["ann", "ben"], model="m")
    studio.record("e2", [ANN, BEN], ["ann", ("ben", 30, "I'm Ben Okafor.")], model="m")
    assert [set(studio.namings(key)) for key in studio.episodes] == [{"ann"}, {"ann"}]
    assert [person.name for person in studio.rebuild().people] == [ANN]
    assert is_erased()
    with pytest.raises(PodfactsError, match="final"):
        corrections.undo(archive)


def test_a_forgotten_host_does_not_come_back_under_a_guests_name(interviews, archive):
    interviews.rebuild()
    corrections.forget(archive, ANN)
    interviews.record("e4", [f"*{ANN}", "Gus Grant"], ["ann"])
    assert interviews.names("e4") == {}
    interviews.record("e5", [f"*{ANN}", EVA], ["ann", "eva"])
    interviews.record("e6", [f"*{ANN}", "Finn Roy"], ["ann", "finn"])
    assert [interviews.names(key) for key in ("e4", "e5")] == [{}, {"eva": EVA}]
    assert ANN not in [person.name for person in interviews.rebuild().people]


def test_neither_a_namesake_nor_a_fuller_name_brings_a_forgotten_person_back(studio, archive):
    corrections.enroll(archive, BEN, [clip_of("ben")])
    studio.record("o1", [], ["another ben"], show="other")
    studio.rebuild()
    corrections.forget(archive, BEN)
    studio.record("e1", ["Benjamin Okafor"], ["ben"])
    assert studio.names("e1") == {}
    corrections.name_voice(archive, "o1", "SPEAKER_00", BEN, namesake=True)
    assert (studio.names("e1"), studio.names("o1")) == ({}, {"another ben": BEN})


def test_enrolling_a_forgotten_person_again_starts_afresh(interviews, archive):
    interviews.rebuild()
    corrections.forget(archive, BEN)
    corrections.enroll(archive, BEN, [clip_of("ben")])
    interviews.record("e4", [], ["ben"])
    assert (interviews.names("e1"), interviews.names("e4")) == ({"ann": ANN}, {"ben": BEN})


def test_namesakes_are_told_apart_by_id_and_forgotten_one_at_a_time(interviews, archive):
    interviews.record("o1", [BEN], ["another ben"], show="other")
    other_id = interviews.namings("o1")["another ben"].person_id
    with pytest.raises(PodfactsError, match=other_id):
        corrections.forget(archive, BEN)
    corrections.forget(archive, other_id)
    assert (interviews.names("e1")["ben"], interviews.names("o1")) == (BEN, {})


def test_the_user_can_name_a_namesake_without_joining_the_two(interviews, archive):
    interviews.record("e4", [f"*{ANN}"], ["ann", "another ben"])
    interviews.rebuild()
    corrections.name_voice(archive, "e4", "SPEAKER_01", BEN, namesake=True)
    first, second = interviews.namings("e1")["ben"], interviews.namings("e4")["another ben"]
    assert [(naming.person_id, naming.suggestion) for naming in (first, second)] == [
        ("ben-okafor", False),
        ("ben-okafor-2", False),
    ]


def test_undo_takes_back_one_decision_at_a_time(interviews, archive):
    episodes = list(interviews.episodes.values())
    before = roster_fingerprint(archive, episodes)
    corrections.name_voice(archive, "e1", "SPEAKER_01", EVA)
    corrections.enroll(archive, "Finn Roy", [clip_of("finn")])
    assert "Finn Roy" in corrections.undo(archive)
    assert interviews.names("e1")["ben"] == EVA
    assert EVA in corrections.undo(archive)
    assert interviews.names("e1")["ben"] == BEN
    assert roster_fingerprint(archive, episodes) == before


@pytest.mark.parametrize(
    ("operation", "arguments", "message"),
    [
        ("enroll", [EVA, []], "at least 4 s"),
        ("name_voice", ["e1", "SPEAKER_07", EVA], "SPEAKER_00, SPEAKER_01"),
        ("name_voice", ["e9", "SPEAKER_00", EVA], "e9 has no diarization"),
        ("name_voice", ["e1", "SPEAKER_00", " ?! "], "needs a letter"),
        ("reassign", ["e1", 9, 3, EVA], "not a stretch"),
        ("reassign", ["e1", 900, 903, EVA], "no words"),
        ("merge", [ANN, "ann-lee"], "one person already"),
        ("forget", ["Ann Leigh"], "Did you mean Ann Lee"),
        ("review", ["e1", 0], "No correction of e1 waits"),
        ("undo", [], "nothing to undo"),
    ],
)
def test_a_bad_correction_is_refused_and_records_nothing(interviews, archive, operation, arguments, message):
    interviews.rebuild()
    with pytest.raises(PodfactsError, match=message):
        getattr(corrections, operation)(archive, *arguments)
    assert not (archive.people_folder / "decisions.jsonl").exists()


def test_a_damaged_decision_is_reported_by_line(interviews, archive):
    corrections.name_voice(archive, "e1", "SPEAKER_01", EVA)
    with (archive.people_folder / "decisions.jsonl").open("a") as log:
        log.write("{broken\n")
    with pytest.raises(PodfactsError, match="Line 2"):
        interviews.rebuild()
