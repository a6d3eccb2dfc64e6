import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from podfacts.core.records.feed import Show
from podfacts.feeds.keys import mint_episode_id, mint_show_id
from podfacts.feeds.parsing import parse_feed
from podfacts.feeds.reconciling import with_items

from .documents import item, rss


def after(*readings):
    show = Show("tides", "Tides", "")
    for number, items in enumerate(readings):
        page = parse_feed(rss(*items), "https://cdn.example.org/feed", "The feed")
        show = with_items(show, page.items, all_are_old=number == 0)
    return show


def unasked(show):
    return [episode.title for episode in show.episodes if not episode.back_catalogue]


@pytest.mark.parametrize("guid", ["g{}", None, "same"])
@pytest.mark.parametrize(
    "changes",
    [
        {"title": "Edited {}"},
        {"url": "https://new.example.org/x{}.m4a"},
        {"pubDate": "{} Feb 2024"},
        {"guid": "new{}"},
        {"guid": "new{}", "title": "Edited {}", "url": "https://track.example.com/r.mp3/cdn.example.org/{}.mp3?t=1"},
        {"guid": "new{}", "url": "https://new.example.org/x{}.m4a", "pubDate": "{} Jan 2024 09:00:00 PST"},
    ],
)
def test_edits_keep_every_episode_and_its_id(guid, changes):
    def items(**fields):
        return [item(n, **{name: text and text.format(n) for name, text in fields.items()}) for n in (3, 2, 1)]

    first, edited = items(guid=guid), items(**{"guid": guid} | changes)
    show = after(first, edited)
    assert (show.listed, len(show.episodes), unasked(show)) == (after(first).listed, 3, [])


def test_repeats_and_reruns_are_one_episode():
    assert len(after([item(3, guid="g1", title="Part 1"), item(2), item(2), item(1)]).episodes) == 2


@pytest.mark.parametrize(
    "same", [{"title": "News"}, {"guid": "g"}, {"url": "latest.mp3"}, {"title": "News", "guid": None}], ids=str
)
def test_one_shared_field_merges_nothing(same):
    assert len(after([item(2, **same), item(1, **same)]).episodes) == 2
    assert len(after([item(1, **same)], [item(2, **same)]).episodes) == 2


def test_dropped_episode_stays_and_only_a_newer_one_runs_unasked():
    show = after([item(3), item(2)], [item(4), item(3), item(1)], [item(4), item(3), item(1)])
    assert (len(show.episodes), len(show.listed), unasked(show)) == (4, 3, ["Part 4"])


def test_undated_items_run_unasked_only_at_the_head():
    undated = {n: item(n, pubDate=None) for n in range(1, 5)}
    assert unasked(after([undated[3]], [undated[n] for n in (4, 3, 2, 1)])) == ["Part 4"]


def test_date_in_the_far_future_does_not_hide_new_episodes():
    typo = item(1, pubDate="1 Jan 2204")
    assert unasked(after([typo], [item(2), typo])) == ["Part 2"]


FIELDS = st.fixed_dictionaries(
    {
        "title": st.sampled_from("AB"),
        "guid": st.sampled_from([None, "x", "y"]),
        "url": st.sampled_from(["a.mp3", "b.mp3", "c.mp3"]),
        "pubDate": st.sampled_from([None, "1 Jan 2024", "9 Jan 2024"]),
    }
)


@given(st.lists(st.lists(FIELDS.map(lambda fields: item(1, **fields)), max_size=5), min_size=1, max_size=3))
def test_reading_again_changes_nothing_and_no_id_is_ever_lost(readings):
    show = after(*readings)
    ids = [episode.episode_id for episode in show.episodes]
    assert after(*readings, readings[-1]) == show
    assert len(set(ids)) == len(ids)
    assert set(ids) >= set(after(readings[0]).listed)


@given(st.text(), st.text())
def test_ids_are_safe_for_any_title(show_title, title):
    show_id = mint_show_id(show_title, "source", ())
    episode_id = mint_episode_id(show_id, title, None, "guid", ())
    assert re.fullmatch(r"[a-z0-9][a-z0-9_-]{,78}", episode_id)  # Room for a date.
    assert episode_id.startswith(f"{show_id}_")
    assert mint_episode_id(show_id, title, None, "guid", {episode_id}) != episode_id
