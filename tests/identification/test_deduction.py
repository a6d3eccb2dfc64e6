import pytest

from podfacts.speech.identification.roster import load_roster, name_voices, rebuild_roster, roster_fingerprint

ANN, BEN, CLEO, DEV, EVA = "Ann Lee", "Ben Okafor", "Cleo Marsh", "Dev Patel", "Eva Stein"
ADVERT = (
    "This episode is brought to you by a mattress that arrives in a small box and lets you sleep for one hundred "
    "nights before you decide whether to keep it or send it back."
)


def test_rotating_hosts_are_named_by_who_is_listed_when(studio):
    studio.record("e1", [ANN, BEN], ["ann", "ben"])
    studio.record("e2", [BEN, CLEO, DEV], ["dev", "ben", "cleo"])
    studio.record("e3", [ANN, CLEO, f"-{BEN}"], ["cleo", "ann"])
    studio.record("e4", [], ["ben", "cleo"])
    assert studio.names("e1") == {"ann": ANN, "ben": BEN}
    assert studio.names("e2") == {"ben": BEN, "cleo": CLEO, "dev": DEV}
    assert studio.names("e4") == {"ben": BEN, "cleo": CLEO}


def test_a_guest_rests_on_the_description_and_a_host_on_other_episodes(interviews):
    namings = interviews.namings("e1")
    assert (namings["ann"].method, namings["ann"].independent, namings["ann"].recurring) == ("voice", True, True)
    assert (namings["ben"].method, namings["ben"].independent, namings["ben"].recurring) == ("feed", False, False)


def test_returning_unlisted_does_not_confirm_the_one_description(interviews):
    interviews.record("e4", [f"*{ANN}"], ["ann", "ben"])
    assert interviews.namings("e4")["ben"].independent
    assert not interviews.namings("e1")["ben"].independent


def test_two_guests_who_cannot_be_told_apart_are_only_suggested(interviews):
    interviews.record("e4", [f"*{ANN}", EVA, "Finn Roy"], ["ann", "eva", "finn"])
    assert interviews.names("e4") == {"ann": ANN}
    assert set(interviews.suggestions("e4").values()) == {EVA, "Finn Roy"}


def test_a_later_episode_tells_two_guests_apart(interviews):
    interviews.record("e4", [f"*{ANN}", EVA, "Finn Roy"], ["ann", "finn", "eva"])
    interviews.record("e5", [f"*{ANN}", EVA], ["ann", "eva"])
    assert interviews.names("e4") == {"ann": ANN, "eva": EVA, "finn": "Finn Roy"}


def test_an_unlisted_guest_gets_neither_name_nor_suggestion(interviews):
    interviews.record("e4", [f"*{ANN}", f"~{EVA}"], ["ann", "stranger"])
    assert set(interviews.namings("e4")) == {"ann"}


def test_a_stranger_does_not_get_the_name_of_a_host_who_is_missing(interviews):
    interviews.record("e4", [f"*{ANN}"], ["stranger"])
    assert interviews.names("e4") == {}


def test_an_unlisted_host_stays_unnamed_even_beside_a_listed_non_speaker(studio):
    studio.record("e1", [BEN], ["host", "ben"])
    studio.record("e2", [CLEO], ["cleo", "host"])
    studio.record("e3", [DEV], ["host"])
    assert [studio.names(key) for key in studio.episodes] == [{"ben": BEN}, {"cleo": CLEO}, {}]


def test_one_show_level_name_does_not_choose_between_two_regulars(studio):
    for number in range(5):
        studio.record(f"e{number}", [f"*{ANN}"], ["ann", "cohost"] if number else ["cohost"])
    assert studio.names("e1") == {}


def test_a_listed_non_speaker_beside_the_real_guest_names_nobody(interviews):
    interviews.record("e4", [f"*{ANN}", EVA, "Mark Twain"], ["ann", "eva"])
    assert interviews.names("e4") == {"ann": ANN}


@pytest.mark.parametrize(
    ("said", "suggested"),
    [("Hello, I'm Eva Stein.", EVA), ("Later on Twain wrote that he was no saint. " * 4, "Mark Twain")],
)
def test_an_unlisted_guest_whose_words_belie_a_listed_name_does_not_get_it(interviews, said, suggested):
    interviews.record("e4", [f"*{ANN}", "Mark Twain"], ["ann", ("eva", 30, said)])
    assert (interviews.names("e4"), interviews.suggestions("e4")) == ({"ann": ANN}, {"eva": suggested})


def test_a_host_who_is_once_called_something_else_keeps_the_name(interviews):
    interviews.record("e4", [f"*{ANN}", EVA], ["ann", ("eva", 30, "Thanks, Susan. It is good to be here.")])
    assert interviews.names("e4") == {"ann": ANN, "eva": EVA}


@pytest.mark.parametrize("host", ["ann", "a stand-in host"])
def test_a_voice_that_holds_host_and_guest_is_only_suggested_and_teaches_nothing(interviews, host):
    interviews.record("e4", [f"*{ANN}", EVA], [host, "eva"] * 2, diarized=["both"] * 4)
    assert (interviews.names("e4"), len(interviews.suggestions("e4"))) == ({}, 1)
    assert not any("e4" in person.episode_ids for person in interviews.rebuild().people)


def test_a_wrong_name_goes_when_its_owner_is_heard(interviews):
    interviews.record("e4", [f"*{ANN}", EVA], ["ann", "stranger"])
    assert interviews.namings("e4")["stranger"].method == "feed"
    interviews.record("e5", [f"*{ANN}", EVA], ["ann", ("eva", 30, "Hello, I'm Eva Stein.")])
    assert interviews.names("e4") == {"ann": ANN}
    assert interviews.names("e5") == {"ann": ANN, "eva": EVA}


def test_a_wrong_name_goes_when_the_voice_is_listed_as_someone_else(interviews):
    interviews.record("e4", [f"*{ANN}", "Mark Twain"], ["ann", "eva"])
    interviews.record("e5", [f"*{ANN}", EVA], ["ann", "eva"])
    assert interviews.names("e4") == {"ann": ANN}
    interviews.record("e6", [f"*{ANN}", EVA], ["ann", "eva"])
    assert interviews.names("e4") == {"ann": ANN, "eva": EVA}


def test_a_credit_in_every_episode_does_not_name_one_guest_after_another(interviews):
    for key in ("e4", "e5", "e6"):
        interviews.record(key, [f"*{ANN}", "Paula Producer"], ["ann", f"guest of {key}"])
    assert [interviews.names(key) for key in ("e4", "e5", "e6")] == [{"ann": ANN}] * 3


def test_someone_marked_absent_is_named_when_the_voice_is_clear(interviews):
    interviews.record("e4", [f"*{ANN}", f"-{ANN}", EVA], ["ann", "eva"])
    assert interviews.names("e4") == {"ann": ANN, "eva": EVA}


@pytest.mark.parametrize(("voice", "people"), [("ben", 1), ("another ben", 2)])
def test_one_name_on_two_shows_is_one_person_only_if_the_voices_agree(interviews, voice, people):
    interviews.record("o1", [f"*{EVA}", BEN], ["eva", voice], show="other")
    interviews.record("o2", [f"*{EVA}"], ["eva"], show="other")
    first, second = interviews.namings("e1")["ben"], interviews.namings("o1")[voice]
    assert (first.name, first.suggestion, second.name, second.suggestion) == (BEN, False, BEN, False)
    assert first.person_id == "ben-okafor"
    assert len({first.person_id, second.person_id}) == people


def test_spellings_of_one_name_do_not_compete(interviews):
    interviews.record("e4", [f"*{ANN}", "Dr. Benjamin Okafor"], ["ann", "ben"])
    assert interviews.namings("e4")["ben"].person_id == interviews.namings("e1")["ben"].person_id
    assert "ben" in interviews.names("e4")


def test_a_recurring_advert_is_neither_host_nor_guest(studio):
    for key, guest in [("e1", BEN), ("e2", CLEO), ("e3", DEV)]:
        studio.record(key, [f"*{ANN}", guest], [("advert", 25, ADVERT), "ann", guest])
    assert studio.names("e2") == {"ann": ANN, CLEO: CLEO}


def test_a_long_block_of_adverts_in_every_episode_is_no_rival_for_the_host(studio):
    for key, guest in [("e1", BEN), ("e2", CLEO), ("e3", DEV)]:
        studio.record(key, [f"*{ANN}", guest], [("advert", 130, ADVERT), "ann", guest])
    assert studio.names("e2") == {"ann": ANN, CLEO: CLEO}


def test_a_brief_voice_does_not_stand_in_the_guests_way(interviews):
    interviews.record("e4", [f"*{ANN}", EVA], [("ann", 100), ("caller", 6), ("eva", 100)])
    assert interviews.names("e4") == {"ann": ANN, "eva": EVA}


def test_one_person_that_the_diarizer_split_has_one_name(interviews):
    interviews.record("e4", [f"*{ANN}", EVA], ["ann", "eva", "ann", "eva"], diarized=["a1", "e1", "a2", "e2"])
    assert interviews.names("e4") == {"a1": ANN, "a2": ANN, "e1": EVA, "e2": EVA}


def test_a_voice_that_sounds_different_within_an_episode_is_still_no_rival_for_the_guest(interviews):
    sounds = {"ann outdoors": {"ann": 0.45, "wind": 0.9}}
    interviews.record("e4", [f"*{ANN}", EVA], ["ann", "eva", "ann outdoors"], sounds=sounds)
    assert interviews.names("e4")["eva"] == EVA
    assert interviews.namings("e4")["ann outdoors"].name == ANN


def test_a_voice_that_mixes_two_known_people_gets_neither_name(interviews):
    interviews.record("e4", [f"*{ANN}", BEN], ["ann", "ben"])
    interviews.record("e5", [], ["ann", "ben"], diarized=["both", "both"])
    assert interviews.names("e5") == {}


def test_strangers_in_the_same_studio_are_not_one_person(studio):
    studio.record("e1", [ANN, BEN], [("ann", 30, "I'm Ann Lee."), "ben", "ann"], room=0.7)
    studio.record("e2", [], ["ann", "stranger", "another"], room=0.7)
    assert studio.names("e2") == {"ann": ANN}


def test_a_faint_match_is_enough_only_for_someone_whom_the_feed_expects(interviews):
    faint = {"ann": {"ann": 0.36, "telephone": 0.93}}
    interviews.record("e4", [f"*{ANN}", EVA], ["ann", "eva"], sounds=faint)
    assert interviews.names("e4") == {"ann": ANN, "eva": EVA}
    interviews.record("e4", [EVA], ["ann", "eva"], sounds=faint)
    assert ANN not in interviews.names("e4").values()


def test_just_below_the_cutoff_is_a_suggestion_that_a_lower_strictness_names(interviews, monkeypatch):
    interviews.record("e4", [], ["ann"], sounds={"ann": {"ann": 0.33, "telephone": 0.94}})
    assert interviews.suggestions("e4") == {"ann": ANN}
    assert "e4" not in next(person for person in interviews.rebuild().people if person.name == ANN).episode_ids
    monkeypatch.setenv("PODFACTS_STRICTNESS", "low")
    assert interviews.names("e4") == {"ann": ANN}


@pytest.mark.parametrize("thanks", ["Thanks, Eva. And now to you.", "Vielen Dank, Eva. Und nun zu dir."])
def test_being_thanked_by_name_tells_two_guests_apart(interviews, thanks):
    interviews.record("e4", [f"*{ANN}", EVA, "Finn Roy"], ["ann", "eva", ("ann", 3, thanks), "finn"])
    assert interviews.names("e4") == {"ann": ANN, "eva": EVA, "finn": "Finn Roy"}


def test_voiceprints_that_disagree_with_the_gmm_leave_a_suggestion(studio):
    studio.record("e1", [ANN], ["ann"], model="m")
    studio.record("e2", [], ["ann", "ben", "cleo"], model="m")
    studio.record("e3", [], ["double"], model="m", sounds={"double": "ann"})
    assert studio.names("e2") == {"ann": ANN}
    assert studio.suggestions("e3") == {"double": ANN}


@pytest.mark.parametrize("bias", [0, 1, 4])
def test_voiceprints_confirm_a_faint_match_whatever_the_models_usual_cosine(studio, bias):
    faint = {"ann": {"ann": 0.3, "telephone": 0.95}, "lookalike": {"ann": 0.3, "radio": 0.95}}
    studio.record("e1", [ANN], ["ann"], model="m", bias=bias)
    for number, voice in enumerate(["ben", "cleo", "dev", "ann", "lookalike"], start=2):
        studio.record(f"e{number}", [], [voice], model="m", bias=bias, sounds=faint)
    assert (studio.names("e5"), studio.names("e6")) == ({"ann": ANN}, {})


def test_voiceprints_of_different_models_are_never_compared(studio):
    studio.record("e1", [ANN], ["ann"], model="old")
    studio.record("e2", [], ["ann", "stranger"], model="new", prints={"ann": "anything", "stranger": "ann"})
    assert {who: naming.suggestion for who, naming in studio.namings("e2").items()} == {"ann": False}


def test_the_roster_is_the_same_in_any_order_of_episodes(interviews):
    episodes = list(interviews.episodes.values())
    rebuild_roster(interviews.archive, episodes[2:])
    backwards = rebuild_roster(interviews.archive, episodes[::-1])
    assert backwards == rebuild_roster(interviews.archive, episodes) == load_roster(interviews.archive)
    assert roster_fingerprint(interviews.archive, episodes) == roster_fingerprint(interviews.archive, episodes[::-1])


def test_namings_do_not_change_as_the_archive_grows(interviews):
    before = interviews.namings("e1")
    interviews.record("e4", [f"*{ANN}", EVA], ["ann", "eva"])
    assert interviews.namings("e1") == before


def test_a_new_episode_is_named_by_the_roster_as_it_stands(interviews):
    assert load_roster(interviews.archive).people == ()
    roster = interviews.rebuild()
    interviews.record("e4", [f"*{ANN}", EVA], ["ann", "eva"])
    namings = name_voices(interviews.archive, roster, interviews.episodes["e4"])
    assert [(naming.name, naming.method) for naming in namings] == [(ANN, "voice"), (EVA, "feed")]


def test_a_changed_result_makes_the_roster_stale(interviews):
    episodes, roster = list(interviews.episodes.values()), interviews.rebuild()
    before = roster_fingerprint(interviews.archive, episodes)
    interviews.record("e1", [f"*{ANN}", EVA], ["ann", "ben"])
    assert roster_fingerprint(interviews.archive, episodes) != before
    assert interviews.namings("e1", roster)["ben"].name == EVA
