"""Names from existing transcripts."""

from podfacts.speech.identification import corrections

ANN, BEN, EVA = "Ann Lee", "Ben Okafor", "Eva Stein"


def transcribe(studio, key, cast, names, show="show", **options):
    studio.record(key, cast, [(who, 30 if options else 2) for who in (*names, "unlabelled")], show=show)
    studio.label(key, names, **options)


def person_ids(studio, key):
    return {who: naming.person_id for who, naming in studio.namings(key).items()}


def test_a_label_is_the_person_of_that_name_and_vouches_for_no_voice(interviews):
    before = interviews.namings("e1")
    transcribe(interviews, "t1", [f"*{ANN}", BEN, EVA], {"a": "Ann", "b": BEN, "t": "Travis"})
    assert interviews.names("t1") == {"a": ANN, "b": BEN, "t": "Travis"}
    assert {naming.method for naming in interviews.namings("t1").values()} == {"transcript"}
    assert person_ids(interviews, "t1") == {"a": "ann-lee", "b": "ben-okafor", "t": "travis"}
    assert interviews.namings("e1") == before


def test_episodes_without_audio_do_not_make_a_host_seem_rare_or_a_guest_silent(interviews):
    for number in range(12):
        transcribe(interviews, f"t{number}", [f"*{ANN}", BEN], {})
    assert interviews.names("e1") == {"ann": ANN, "ben": BEN}


def test_a_first_name_is_one_person_within_a_show_and_a_full_name_across_shows(studio):
    for key, show in [("t1", "show"), ("t2", "show"), ("o1", "other")]:
        transcribe(studio, key, [], {"d": "Dave", "e": EVA}, show)
    first, second, other = (person_ids(studio, key) for key in studio.episodes)
    assert first == second
    assert (other["d"] == first["d"], other["e"] == first["e"]) == (False, True)


def test_a_label_on_the_users_own_recording_teaches_the_voice(studio):
    transcribe(studio, "t1", [], {"eva": EVA}, audible=True)
    studio.record("e2", [], ["stranger", "eva"])
    assert {who: (n.name, n.method) for who, n in studio.namings("e2").items()} == {"eva": (EVA, "voice")}


def test_a_label_stands_where_the_feed_names_that_voice_otherwise(studio):
    for number in range(4):
        studio.record(f"e{number}", [ANN], ["ann"])
    transcribe(studio, "t1", [], {"ann": EVA}, audible=True)
    assert (studio.names("t1"), studio.names("e0")) == ({"ann": EVA}, {"ann": ANN})


def test_corrections_outrank_labels(studio, archive):
    transcribe(studio, "t1", [], {"a": ANN, "b": BEN, "d": "Dave", "e": EVA, "f": "Finn Roy"})
    studio.rebuild()
    corrections.name_voice(archive, "t1", studio.labels["t1"]["a"], "Anna Leigh")
    corrections.name_voice(archive, "t1", studio.labels["t1"]["unlabelled"], "Gus Grant")
    corrections.reject(archive, "t1", studio.labels["t1"]["b"])
    corrections.merge(archive, "Dave", "Finn Roy")
    corrections.forget(archive, EVA)
    transcribe(studio, "t2", [], {"d": "Dave", "e": EVA})
    assert studio.names("t1") == {"a": "Anna Leigh", "unlabelled": "Gus Grant", "d": "Finn Roy", "f": "Finn Roy"}
    assert studio.names("t2") == {"d": "Finn Roy"}
    assert [person.name for person in studio.rebuild().people] == ["Anna Leigh", "Finn Roy", "Gus Grant"]
