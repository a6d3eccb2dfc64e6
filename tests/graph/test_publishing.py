import random
import shutil
import sys

import duckdb
import pytest
from written_show import WrittenShow

from podfacts import PodfactsError, connect, search
from podfacts.core.archive import Archive
from podfacts.core.episode_state import withdraw_request
from podfacts.graph.entities.decisions import Merged, record_decision
from podfacts.graph.search import codes
from podfacts.graph.warehouse import publisher, receipt, swapping
from podfacts.graph.warehouse.layout import PUBLIC

ADVERT = (
    "This hour is brought to you by o/Acme whose ropes have held the ships of the world for {} years "
    "and will hold yours as well!"
)
LINES = [
    f"Ann Lee: {ADVERT.format('ninety')}",
    f"?: {ADVERT.format('ninety')}",
    "Ann Lee: o/Kubernetes runs o/Kubernetes jobs on o/Kubernetes nodes!",
    "?: o/Cubernetis is hard for p/Bo and p/Grace_Hopper!",
    "Grace Hopper: I like t/lighthouses and o/Docker o/Docker o/Docker!",
    "Bo Dale: p/Docker wrote about a t/lighthouse in l/Oslo!",
    "?: The bridge opened in 1932!",
    "Bo Dale: The bridge was opened in 1932!",
    "Ann Lee: t/Lighthouses interest p/Grace_Hoper too.",
]


def contents(show):
    with connect(show.archive.home) as database:
        return {name: database.execute(f"FROM {name} ORDER BY ALL").fetchall() for name, *_ in PUBLIC}


@pytest.fixture
def spares(monkeypatch):
    monkeypatch.setattr(swapping, "SMALLEST_SPARE_BYTES", 0)


def test_publishing_step_by_step_gives_what_a_rebuild_gives(show, spares, tmp_path):
    chance = random.Random(3)
    for step in range(9):
        if step in (5, 7):
            show.remove(chance.choice(sorted(show.episodes)))
        else:
            show.write(f"e{chance.randrange(5)}", *chance.sample(LINES, 5), day=chance.randrange(1, 28))
        if step == 3:
            (gone,), (kept,) = show.rows("SELECT entity_id FROM entities WHERE kind != 'person' ORDER BY name LIMIT 2")
            record_decision(show.archive, Merged("", gone, kept, "Kept", "product"))
        show.publish()
        if step in (4, 8):
            fresh = WrittenShow(Archive(shutil.copytree(show.archive.home, tmp_path / str(step))))
            fresh.episodes, fresh.speakers = show.episodes, show.speakers
            fresh.archive.database.unlink()
            assert contents(fresh.publish()) == contents(show)
    assert show.rows("SELECT count(repeat_of) > 0 FROM facts") == [(True,)]


def test_text_in_three_episodes_is_marked_and_kept_out_of_counts(show):
    for key, years in (("one", "ninety"), ("two", "nineteen")):
        show.write(
            key, f"Ann Lee: {ADVERT.format(years)}", f"Bo Dale: At the end of the day I think that o/Acme is {key}!"
        )
    assert show.publish().rows("FROM recurring") == []
    show.write(
        "three",
        f"Bo Dale: At the end of the day I think that {'nothing ' * 9}lasts!",
        f"Ann Lee: {ADVERT.format('ninety')}",
    )
    assert show.publish().rows("SELECT DISTINCT speaker, recurring FROM quotes ORDER BY 1") == [
        ("Ann Lee", True),
        ("Bo Dale", False),
    ]
    assert show.rows("SELECT entity, mentions FROM mentions_over_time") == [("Acme", 2)]
    assert show.rows("SELECT sum(times_said) FROM claims") == [(3,)]
    ((minutes,),) = show.rows("SELECT minutes FROM talk_time WHERE speaker = 'Ann Lee'")
    assert minutes <= 0.6  # Of 1.2. The few words after the misheard one are too few to tell.
    assert [each.recurring for each in search("acme", by="words")] == [True, True, False, True, False]
    show.remove("one")
    assert show.publish().rows("SELECT count(*) FILTER (recurring) FROM facts") == [(0,)]


def test_a_claim_said_again_points_to_its_earliest_saying(show):
    show.write("late", "Ann Lee: The bridge opened in 1932!", "Ann Lee: I live near the bridge!", day=20).publish()
    show.write("early", "Bo Dale: In 1932 the bridge was opened!", "Bo Dale: I live near the bridge!", day=2)
    show.write("other", "?: The bridge opened in 1933!", "?: The bridge never opened in 1932!").publish()
    assert show.rows("SELECT statement, times_said, speakers FROM claims WHERE times_said > 1") == [
        ("In 1932 the bridge was opened!", 2, ["Ann Lee", "Bo Dale"])
    ]
    assert show.rows("SELECT episode_id, start_s FROM facts WHERE repeat_of NOT NULL") == [("late", 0)]


def test_the_views_link_to_the_second_and_hold_no_address_of_the_feed(show):
    show.write("one", "Ann Lee: Hello there.", "Bo Dale: Ropes stretch!").write(
        "two", "Ann Lee: Hi.", "?: Hi."
    ).publish()
    assert show.rows("SELECT url FROM quotes") == [("http://127.0.0.1:8000/episodes/one?t=2",)]
    assert show.rows("SELECT speaker, other, episodes FROM appears_with ORDER BY 1") == [
        ("Ann Lee", "Bo Dale", 1),
        ("Bo Dale", "Ann Lee", 1),
    ]
    assert b"s3cret" not in show.archive.database.read_bytes()
    assert show.rows("FROM duckdb_columns() WHERE schema_name = 'main' AND NOT internal AND comment IS NULL") == []


def test_nothing_is_embedded_twice_and_a_new_name_embeds_nothing(show, encoder):
    show.write("one", "?: I repair cables for a living!").publish()
    embedded = list(encoder.texts)
    show.write("one", "Ann Lee: I repair cables for a living!", day=1).publish()
    show.archive.database.unlink()
    assert show.publish().rows("SELECT speaker_id FROM internal.meanings") == [("ann-lee",)] * 2
    assert encoder.texts == embedded != []


def test_without_its_model_an_episode_is_published_and_embedded_later(show, encoder, monkeypatch, caplog):
    def offline(model):
        raise PodfactsError("Could not download the model.")

    with monkeypatch.context() as patch:
        patch.setattr(codes, "load_encoder", offline)
        patch.setattr(publisher, "_RETRY_VECTORS_S", 0)
        show.write("one", "Ann Lee: Ropes stretch under a heavy load!").publish()
    assert "by their words only" in caplog.text
    assert [each.match for each in search("ropes")] == ["words"]
    assert show.is_pending
    assert not show.publish().is_pending
    assert [each.match for each in search("do ropes stretch under load")] == ["meaning"]


def test_auto_keeps_a_named_model_only_once_that_has_made_vectors(show, monkeypatch):
    def model_after(setting, embed=True):
        monkeypatch.setenv("PODFACTS_VECTOR_MODEL", setting)
        return show.publish(embed=embed).rows("SELECT vector_model FROM internal.archive")[0][0]

    show.write("one", "Ann Lee: Ropes stretch!")
    assert [model_after("mine/good"), model_after("mine/bad", embed=False)] == ["mine/good", "mine/bad"]
    assert model_after("auto") == "mine/good"


def test_an_unchanged_archive_is_judged_without_reading_its_results(show, monkeypatch):
    monkeypatch.setattr(receipt, "CLOCK_STEP_NS", 0)
    show.write("one", "Ann Lee: Ropes stretch!").publish().publish()  # The first adds its vectors.
    with monkeypatch.context() as patch:
        patch.setattr(receipt, "EpisodeState", None)
        assert not show.is_pending
    assert show.write("one", "Ann Lee: Ropes shrink!", day=1).is_pending


def test_the_receipt_tells_an_episodes_status_until_its_folder_changes(show, monkeypatch):
    def look():
        found = receipt.list_entries(show.archive, show.shows, receipt.load_receipt(show.archive).looks)["one"].look
        return found.status, found.withdrawn

    monkeypatch.setattr(receipt, "CLOCK_STEP_NS", 0)
    show.write("one", "Ann Lee: Hello.").publish(embed=False)
    with monkeypatch.context() as patch:
        patch.setattr(receipt, "EpisodeState", None)
        assert look() == ("partial", False)
    withdraw_request(show.archive.episode_folder("one"))
    assert look() == ("partial", True)


def test_a_database_of_an_earlier_release_is_brought_up_to_date_on_reading(show, encoder):
    show.write("one", "Ann Lee: Ropes stretch under a heavy load!").publish(embed=False)
    with duckdb.connect(show.archive.database) as database:
        database.execute("""
            DROP SCHEMA internal CASCADE; CREATE SCHEMA internal; ALTER TABLE facts DROP COLUMN recurring;
            CREATE TABLE internal.archive AS SELECT 1 AS format_version, 'old' AS layout;
            CREATE TABLE notes AS SELECT 'mine'""")
    assert [each.speaker for each in search("ropes")] == ["Ann Lee"]
    assert show.rows("FROM notes") == [("mine",)]
    assert encoder.texts == []


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere the file is always copied.")
def test_a_spare_is_used_only_while_nobody_reads_it_and_loses_nothing_of_the_users(show, spares):
    def publish(key):
        return show.write(key, "Ann Lee: Hello.").publish().archive.database.stat().st_ino

    first, second = publish("a"), publish("b")
    with connect(show.archive.home) as reader:
        assert publish("c") == first
        assert publish("d") != second
        assert reader.execute("SELECT count(*) FROM words").fetchall() == [(2,)]
    with duckdb.connect(show.archive.database) as database:
        database.execute("CREATE TABLE notes AS SELECT 'mine'")
    publish("e")
    publish("f")
    assert show.rows("SELECT count(*) FROM notes, words") == [(6,)]
    show.remove("a")
    assert not show.publish().archive.database.with_suffix(".spare").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere there is no spare.")
@pytest.mark.parametrize("loss", ["the newest episode", "its results", "its speaker"])
def test_no_spare_keeps_what_was_removed_or_forgotten(show, spares, loss):
    spare = show.archive.database.with_suffix(".spare")
    for key, speaker in (("a", "Ann Lee"), ("b", "Ann Lee"), ("c", "Ann Lee" if loss != "its speaker" else "Bo Dale")):
        show.write(key, f"{speaker}: Hello.").publish()
    assert spare.exists()
    if loss == "the newest episode":
        show.remove("c")
    elif loss == "its results":
        shutil.rmtree(show.archive.episode_folder("c"))
    else:
        show.write("c", "?: Hello.")
    show.publish()
    assert not spare.exists()


@pytest.mark.parametrize("step", ["update_entities", "swap_in"])
def test_a_publication_that_is_cut_short_leaves_no_copy_and_is_made_up_for(show, spares, monkeypatch, step):
    def stop(*arguments):
        if step == "swap_in":
            swapping.swap_in(*arguments)
        raise KeyboardInterrupt

    show.write("a", "Ann Lee: Hello.").publish().write("b", "Ann Lee: Hello.").publish()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(publisher, step, stop)
        show.write("c", "Ann Lee: Hello.").publish()
    assert not (show.archive.home / "publishing").exists()
    assert show.is_pending
    show.remove("c")
    assert show.is_pending == (step != "update_entities")
    assert show.write("d", "Ann Lee: Hi.").publish().rows("SELECT episode_id FROM words ORDER BY 1") == [
        ("a",), ("b",), ("d",),
    ]  # fmt: skip
    assert step != "swap_in" or not show.archive.database.with_suffix(".spare").exists()


@pytest.mark.parametrize("after", ["open_copy", "update_entities"], ids=["in the rows", "at the checkpoint"])
def test_a_full_disk_gets_one_line_and_leaves_the_published_file_as_it_was(show, monkeypatch, after):
    resource = pytest.importorskip("resource")
    limits, step = resource.getrlimit(resource.RLIMIT_FSIZE), getattr(publisher, after)

    def fill_the_disk(*arguments):
        result = step(*arguments)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
        return result

    before = show.write("a", "Ann Lee: Hello.").publish().archive.database.read_bytes()
    show.write("b", "Ann Lee: Hello.")
    try:
        with monkeypatch.context() as patch, pytest.raises(PodfactsError, match=r"^Cannot publish .*File too large"):
            patch.setattr(publisher, after, fill_the_disk)
            publisher.publish(show.archive, show.shows, show.people)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert show.archive.database.read_bytes() == before
    assert show.is_pending
    assert show.publish().rows("SELECT count(*) FROM words") == [(2,)]
