import json

import pytest

from podfacts import PodfactsError, load_graph


@pytest.fixture
def listed(show, run):
    show.write("one", "Ann Lee: o/Meta owns o/Facebook and likes t/cables!", "?: p/Annie_Oakley met o/Mercury!")
    show.write("two", "Bo Dale: o/Mercury and o/META lay a t/cable with p/Ann_Lee!", "Bo Dale: Ask p/Bo.").publish()
    return lambda *more: {e["name"]: e["mentions"] for e in json.loads(run("entities", "list", "--json", *more))}


def test_a_merge_lasts_through_new_episodes_and_a_rebuild_until_it_is_undone(show, run, listed):
    assert listed("--kind", "topic") == {"cables": 2}
    run("entities", "merge", "meta", "Facebook")
    assert listed("meta") == {"Facebook": 3}
    show.archive.database.unlink()
    show.write("three", "?: o/Meta o/Meta o/Meta grows!").publish()
    assert listed("meta") == {"Facebook": 6}
    assert "Taken back: Merged" in run("entities", "undo")
    assert listed("meta") == {"Meta": 5}
    assert not show.is_pending


def test_a_namesake_is_split_off_and_renamed_in_tables_and_graph(show, run, listed):
    new_id = run("entities", "split", "Mercury", "--episode", "two").split()[-1].rstrip(".")
    run("entities", "rename", new_id, "Mercury Marine", "--kind", "product")
    assert listed("mercury") == {"Mercury": 1, "Mercury Marine": 1}
    near = load_graph(around="Mercury Marine", radius=1)
    assert near.nodes[new_id]["kind"] == "product"
    assert [episode_id for *_, episode_id in near.edges(data="episode_id")] == ["two"]
    assert listed("bo d") == {"Bo Dale": 1}
    run("entities", "split", "Bo Dale", "--alias", "bo")
    assert listed("bo", "--kind", "person") == {"Bo": 1, "Bo Dale": 0}


def test_a_merge_follows_a_person_who_later_speaks(show, run, listed):
    run("entities", "merge", "Mercury", "Annie Oakley")
    show.write("three", "Annie Oakley: Hello.").publish()
    assert show.rows("SELECT count(*) FROM mentions WHERE entity_id = 'annie-oakley'") == [(3,)]
    assert listed("oakley") == {"Annie Oakley": 3}


def test_a_change_that_cannot_be_made_names_its_cause_and_records_nothing(show, run, listed):
    for arguments, cause in [
        (["merge", "Ann Lee", "Bo Dale"], "voices merge"),
        (["merge", "Meta", "META"], "one entity already"),
        (["merge", "Meta", "Nokia"], "is called Nokia"),
        (["split", "Meta"], "--alias or --episode"),
        (["split", "Meta", "--alias", "Beta"], "heard as: META, Meta"),
        (["split", "Facebook", "--episode", "one"], "every mention"),
        (["rename", "Ann Lee", "Anne"], "is a speaker"),
        (["rename", "Meta", " - "], "needs a letter"),
        (["undo"], "no change"),
    ]:
        with pytest.raises(PodfactsError, match=cause):
            run("entities", *arguments)
    assert not show.is_pending
