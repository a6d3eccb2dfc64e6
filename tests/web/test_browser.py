"""The main paths in headless Chromium, against the real command."""

import re

import msgspec
import pytest
from playwright.sync_api import expect
from support import SMALL_MODELS, podfacts, rows, true_speaker

from podfacts.core.archive import Archive
from podfacts.feeds.catalogue import load_shows, save_show

WITHOUT_MODELS = SMALL_MODELS | {"PODFACTS_LLM": "none", "PODFACTS_NER_MODEL": "none", "PODFACTS_VECTOR_MODEL": "none"}


def second_played(page, target):
    page.locator("audio").evaluate("""audio => { window.started = new Promise((resolve, reject) => {
        audio.onplaying = () => resolve(audio.currentTime);
        setTimeout(reject, 60000, "Nothing plays.");
    }) }""")
    target.click()
    return page.evaluate("() => started")


def wait_for_relearning(page):
    expect(page.locator("#busy")).to_be_hidden()
    expect(page.locator("#failed")).to_be_hidden()


@pytest.mark.model
def test_a_hit_plays_from_its_second_and_its_link_opens_the_transcript_there(visit, demo):
    longest = "SELECT speaker, start_s, quote FROM facts WHERE speaker NOT NULL ORDER BY -len(quote) LIMIT 1"
    ((speaker, start_s, quote),) = rows(demo, longest)
    page = visit(demo)
    page.keyboard.press("/")
    page.keyboard.type(f"{quote}\n")
    expect(page.locator("mark").first).to_be_visible()
    assert start_s - 0.01 < second_played(page, page.locator(".play").first) < start_s + 1

    page.get_by_text("Copy citation").first.click()
    expect(page.locator("#toast")).to_have_text("Copied.")
    assert page.evaluate("() => navigator.clipboard.readText()").startswith(f"{speaker}: “{quote}”")
    page.get_by_text("Copy link").first.click()
    page.goto(page.evaluate("() => navigator.clipboard.readText()"))
    expect(page.locator("span.current")).to_have_text(quote.split()[0])
    expect(page.locator("span.current")).to_be_in_viewport()


@pytest.mark.model
def test_a_word_plays_and_the_transcript_follows(visit, demo):
    ((episode_id, start_s),) = rows(demo, "SELECT episode_id, start_s FROM words WHERE position = 30 LIMIT 1")
    page = visit(demo)
    page.set_viewport_size({"width": 390, "height": 500})
    page.goto(f"/episodes/{episode_id}")
    assert start_s - 0.01 < second_played(page, page.locator(".text span").nth(30)) < start_s + 1
    page.evaluate("() => { document.querySelector('audio').currentTime = 55 }")
    expect(page.locator("span.current")).to_have_attribute("data-at", re.compile(r"^5\d"))
    expect(page.locator("span.current")).to_be_in_viewport()


@pytest.mark.model
def test_a_turn_is_reassigned_in_place_and_undone(visit, copy):
    longest = "SELECT episode_id, turn_id, speaker FROM turns WHERE speaker NOT NULL ORDER BY -len(text) LIMIT 1"
    ((episode_id, turn_id, before),) = rows(copy, longest)
    page = visit(copy, **WITHOUT_MODELS)
    page.goto(f"/episodes/{episode_id}")
    turn = page.locator(f'[id="{turn_id}"]')
    turn.locator(".name").click()
    page.keyboard.type("Ada King\n")
    expect(turn).to_contain_text("Ada King")
    wait_for_relearning(page)
    expect(turn.locator(".name")).to_have_text("Ada King")
    assert rows(copy, "SELECT speaker FROM turns WHERE turn_id = ?", turn_id) == [("Ada King",)]

    page.keyboard.press("u")
    expect(turn.locator(".name")).to_have_text(before)


@pytest.mark.model
def test_three_answers_by_keyboard_name_a_show_of_three_people(visit, copy):
    archive, feed = Archive.open(copy), copy / "demo" / "feed.xml"
    feed.write_text(re.sub(r"<(description|itunes:author)>.*</\1>", "", feed.read_text()))
    (show,) = load_shows(archive)
    save_show(archive, msgspec.structs.replace(show, source=str(feed)))
    podfacts(copy, "ingest", **WITHOUT_MODELS)
    guids = {episode.title: episode.guid for episode in show.episodes}

    page = visit(copy, **WITHOUT_MODELS)
    page.goto("/review")
    expect(page.locator(".queue li")).to_have_count(3)
    page.goto("/review")
    for left in (2, 1, 0):
        clip = page.locator(".clips .play").first
        page.keyboard.press("1")
        expect(clip).to_have_class(re.compile("playing"))
        name = true_speaker(guids[clip.get_attribute("data-title")], float(clip.get_attribute("data-at")) + 1)
        page.keyboard.press("r")
        page.keyboard.type(f"{name}\n")
        expect(page.locator(".queue li")).to_have_count(left)
    wait_for_relearning(page)

    expect(page.get_by_text("Nothing to review")).to_be_visible()
    turns = rows(copy, "SELECT guid, start_s + 1, speaker FROM turns JOIN episodes USING (episode_id) "
                       "WHERE end_s - start_s > 3 AND NOT near_tie")  # fmt: skip
    assert len(turns) > 15
    assert [speaker for *_, speaker in turns] == [true_speaker(guid, time_s) for guid, time_s, _ in turns]


def test_an_edge_opens_its_quotes_and_a_node_its_page(visit, archive, publish):
    page = visit(archive.home)
    page.goto("/about/zurich")
    expect(page.locator(".quote")).to_have_count(3)
    page.locator(".edge").first.dispatch_event("click")
    expect(page.locator(".quote blockquote")).to_have_text(["I live in Zuerich."])
    page.locator(".node").get_by_text("Ann Lee", exact=True).click()
    expect(page.locator("h1")).to_have_text("Ann Lee")


def test_without_audio_a_link_and_a_click_mark_their_word_and_no_player_shows(visit, archive, publish):
    page = visit(archive.home)
    page.goto("/episodes/late?t=202")
    expect(page.locator("span.current")).to_have_text("walrus")
    page.get_by_text("lake.", exact=True).click()
    expect(page.locator("span.current")).to_have_text("lake.")
    expect(page.locator("#player")).to_be_hidden()


def test_the_page_keeps_current_and_keeps_its_question(visit, archive, publish):
    page = visit(archive.home)
    page.goto("/review")
    page.keyboard.press("j")
    expect(page.locator("#question > h2")).to_have_text("Is this Joanna Lee?")
    publish("UPDATE voices SET talk_s = 600 WHERE episode_id = 'early'")
    expect(page.locator(".queue li").last).to_contain_text("Joanna Lee?")
    expect(page.locator("#question > h2")).to_have_text("Is this Joanna Lee?")


def test_no_page_is_wider_than_a_phone_and_dark_mode_is_dark(visit, archive, publish):
    publish("UPDATE episodes SET title = repeat('Donaudampfschiff', 8)")
    page = visit(archive.home)
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    for path in ("/", "/episodes", "/episodes/early", "/about", "/about/zurich", "/review"):
        page.goto(path)
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 360, path
    expect(page.locator("body")).to_have_css("background-color", "rgb(22, 24, 27)")
