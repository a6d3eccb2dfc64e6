"""The pages and their guards, on a database that was written by hand."""

import re
import socket
import unicodedata
from datetime import date

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.testclient import TestClient
from support import podfacts

from podfacts import search
from podfacts.app.web import review
from podfacts.app.web.site import build_site
from podfacts.graph.search import finding, spelling
from podfacts.graph.search.filters import Filters
from podfacts.graph.warehouse.published import open_published
from podfacts.speech.identification.decisions import Forgotten, Identity, append_decision

PAGES = [
    "/", "/?q=acme+<i>", "/episodes", "/episodes/late", "/episodes/early", "/episodes/unheard", "/about",
    "/about/acme", "/about/ann-lee", "/about/zurich?with=acme", "/about/zurich?episode=early", "/review",
]  # fmt: skip


@pytest.fixture
def published(archive, publish):
    with open_published(archive) as published:
        yield published


def found(published, text, **filters):
    narrowed = Filters(**filters)
    quotes = finding.find(published, text, narrowed, 20) if text else finding.latest_facts(published, narrowed, 20)
    return [quote.turn_id for quote in quotes]


def test_search_finds_what_the_command_line_finds(client):
    assert [quote.quote for quote in search("ZURICH")] == ["Zürich has a lake.", "<i>Acme</i> left Zürich."]
    assert re.findall(r'id="quote-(.*?)"', client.get("/?q=ZURICH").text) == ["late:1", "early:0"]


def test_search_takes_punctuation_literally(published):
    assert found(published, "100% (sure)?") == ["late:2"]
    assert found(published, ".* '; --") == []


@given(st.text(st.characters(max_codepoint=0x24F), min_size=1, max_size=8), st.sampled_from(["NFC", "NFD"]))
def test_a_text_matches_its_own_pattern_in_both_engines(text, form):
    pattern, written = spelling.pattern(text), unicodedata.normalize(form, text)
    assert re.fullmatch(pattern, written)
    assert duckdb.execute("SELECT regexp_full_match(?, ?)", [written, pattern]).fetchall() == [(True,)]


def test_filters_narrow_by_speaker_show_and_whole_days(published):
    assert found(published, "", speaker_ids=["joanna-lee"]) == ["early:0"]
    assert found(published, "rich", show_ids=["tides"]) == ["late:0", "late:1"]
    assert found(published, "rich", since=date(2026, 3, 2), until=date(2026, 3, 2)) == ["late:0", "late:1"]
    assert found(published, "rich", until=date(2026, 3, 1)) == ["early:0"]


def test_a_hit_in_a_long_turn_is_its_sentence_at_its_own_second(published):
    (hit,) = finding.find(published, "walrus", Filters(), 20)
    assert (hit.quote, hit.start_s, hit.end_s) == ("Then a walrus came.", 200, 204)
    assert (
        hit.citation == "Ann Lee: “Then a walrus came.” Tides, “Late”, 2 March 2026, at 3:20. https://example.org/late"
    )


@pytest.mark.parametrize(("word", "suggested"), [("lake", "Joanna Lee"), ("really", "Ann Lee")])
def test_a_suggestion_is_shown_as_doubt_and_never_cited(client, word, suggested):
    page = client.get(f"/?q={word}").text
    (citation,) = re.findall(r'data-copy="(.*?)"', page)
    assert citation.startswith("Unidentified speaker: ")
    assert suggested not in citation
    assert f'<span class="doubt">perhaps {suggested}</span>' in page


def test_an_episode_shows_its_verdict_doubts_and_gaps(client):
    page = client.get("/episodes/late").text
    assert "The names agree with the feed" in page
    assert "perhaps Ann Lee" in page
    assert "no audio of this episode" in page
    assert "12\N{NO-BREAK SPACE}s of speech could not be transcribed" in page
    assert client.get("/episodes/late/words").json()["late:0"] == [["I", "live", "in", "Zuerich."], [0, 1, 2, 3]]


def test_words_are_shown_before_anyone_is_identified(client, publish):
    publish("DELETE FROM turns; DELETE FROM voices; DELETE FROM facts; UPDATE words SET turn_id = NULL")
    assert "I live in Zuerich." in client.get("/episodes/late").text


@pytest.mark.parametrize("path", PAGES)
def test_text_from_feeds_and_audio_stays_text(client, path):
    response = client.get(path)
    assert response.status_code == 200
    assert not re.search("<script>|<i>|<b>Other|<img>|javascript:", response.text)
    assert response.headers["content-security-policy"].startswith("default-src 'self'")


def test_a_link_is_offered_only_if_it_is_a_web_address(client):
    assert 'href="https://example.org/late"' in client.get("/episodes/late").text
    assert "Publisher" not in client.get("/episodes/early").text


def test_an_edge_holds_the_facts_that_tie_its_ends(published):
    assert found(published, "", about="zurich", tied_to="ann-lee") == ["late:0"]
    assert found(published, "", about="zurich", tied_to="joanna-lee") == ["early:0"]


def test_questions_are_ordered_by_the_speech_that_one_answer_names(published):
    def asked(links, answered=()):
        return [(question.keys[0], question.talk_s) for question in review.questions(published, links, answered)]

    disputed, suggested, unnamed = ("early", "SPEAKER_02"), ("late", "SPEAKER_01"), ("early", "SPEAKER_01")
    assert asked({}) == [(disputed, 5), (suggested, 4), (unnamed, 3)]
    one_person = {disputed: 0, suggested: 0, unnamed: 0}
    assert asked(one_person) == [(suggested, 7), (disputed, 5)]
    assert asked(one_person, {suggested}) == [(disputed, 5)]


def test_clips_of_a_known_person_hold_no_near_tie(published):
    assert [(clip["start_s"], clip["stop_s"]) for clip in review.known_clips(published, "Ann Lee")] == [
        (100, 108),
        (0, 4),
    ]


def test_after_an_answer_review_goes_on_and_not_back_to_skipped_questions(client):
    assert "Is this Joanna Lee?" in client.get("/review?episode=late&voice=SPEAKER_00&question=2").text


@pytest.mark.parametrize("path", ["/review?episode=late&voice=SPEAKER_01", "/episodes/late"])
def test_a_forgotten_person_is_not_offered_as_a_name(archive, client, publish, path):
    publish("INSERT INTO feed_cast VALUES ('late', 'Ben Okri', 'speaks', 'description')")
    assert "Ben Okri" in client.get(path).text
    append_decision(archive, Forgotten("forgot a guest", Identity.named("Ben Okri"), (), None))
    assert "Ben Okri" not in client.get(path).text


def test_a_new_publication_is_seen_while_an_older_request_still_reads(client, publish, published):
    version = client.get("/status").json()["version"]
    publish("UPDATE episodes SET title = 'Renamed'")
    assert "Renamed" in client.get("/episodes").text
    assert client.get("/status").json()["version"] != version
    assert published.rows("SELECT title FROM episodes WHERE episode_id = 'late'") == [{"title": "Late"}]


@pytest.mark.parametrize("path", ["/", "/review", "/episodes"])
def test_an_empty_archive_says_what_to_do(archive, path):
    assert "podfacts ingest FEED_URL" in TestClient(build_site(archive), base_url="http://localhost").get(path).text


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/?since=yesterday", 400, "not a date"),
        ("/?page=0", 400, "no page 0"),
        (f"/?q={'a' * 301}", 400, "at most 300"),
        ("/episodes/gone", 404, "no episode gone"),
        ("/about/gone", 404, "no longer"),
        ("/episodes/late/audio", 404, "no audio"),
        ("/episodes/%2E%2E/audio", 404, "no audio"),
        ("/static/%2E%2E/site.py", 404, "Not Found"),
    ],
)
def test_a_bad_address_gets_its_cause(client, path, status, cause):
    response = client.get(path)
    assert response.status_code == status
    assert cause in response.text


def test_a_damaged_database_gets_its_cause(archive, client):
    archive.database.write_bytes(b"not a database")
    assert "Cannot open" in client.get("/").text


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "localhost.example:8000"},
        {"origin": "http://127.0.0.1:3000"},
        {"sec-fetch-site": "cross-site", "sec-fetch-dest": "audio"},
    ],
)
def test_other_sites_cannot_read(client, headers):
    assert client.get("/", headers=headers).status_code == 403


def test_other_sites_may_link(client):
    assert client.get("/", headers={"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}).status_code == 200


@pytest.mark.parametrize("headers", [{}, {"origin": "null"}, {"origin": "http://127.0.0.1:3000"}])
def test_changes_are_taken_only_from_its_own_pages(client, headers):
    assert client.post("/answers", json={"action": "retry"}, headers=headers).status_code == 403
    assert not client.get("/status").json()["busy"]


def test_a_port_in_use_gets_one_line(archive):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        (line,) = podfacts(archive.home, "serve", "--port", taken.getsockname()[1], status=1).stderr.splitlines()
    assert "--port" in line
