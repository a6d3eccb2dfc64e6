import gzip
import logging

import pytest

from podfacts.core.errors import PodfactsError
from podfacts.feeds import remote, web
from podfacts.feeds.catalogue import load_shows
from podfacts.feeds.media import fetch_media, local_path
from podfacts.feeds.subscriptions import poll, subscribe

from .documents import item, new_address, next_page, rss, titles

TOKEN = "k3Jx9Qw2Zr7Lp5Tn"


def redirect(address, status=301):
    return status, {"Location": address}, b""


def with_login(address):
    return address.replace("://", "://ann:pass%40word@")


def test_polling_is_conditional(archive, site):
    validators = {"ETag": '"1"', "Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"}
    first = subscribe(archive, site.serve("/feed", (200, validators, rss(item(1))), (304, {}, b"")))
    assert poll(archive, first.show.show_id) == first
    sent = site.requests[-1][1]
    assert [sent["If-None-Match"], sent["If-Modified-Since"]] == list(validators.values())


def test_unchanged_feed_is_not_parsed_again_even_without_validators(archive, site, monkeypatch):
    first = subscribe(archive, site.serve("/feed", rss(item(1)), rss(item(1)), rss(item(2), item(1))))
    with monkeypatch.context() as patch:
        patch.delattr(remote, "parse_feed")
        assert poll(archive, first.show.show_id) == first
    assert titles(poll(archive, first.show.show_id)) == ["Part 2", "Part 1"]


def test_pages_are_read_to_the_end_and_cycles_stop(archive, site):
    site.serve("/2", rss(next_page("/3"), item(3), item(2)))
    site.serve("/3", rss(next_page("/2"), item(1)))
    assert titles(subscribe(archive, site.serve("/1", rss(next_page("2"), item(3))))) == ["Part 3", "Part 2", "Part 1"]
    assert len(site.requests) == 3


def test_failed_page_keeps_the_earlier_ones_and_is_tried_again(archive, site):
    first = subscribe(archive, site.serve("/1", (200, {"ETag": '"1"'}, rss(next_page("/2"), item(2)))))
    site.serve("/2", rss(item(1)))
    second = poll(archive, first.show.show_id)
    assert (titles(first), titles(second)) == (["Part 2"], ["Part 2", "Part 1"])
    assert not any(headers["If-None-Match"] for _, headers in site.requests)
    assert all(episode.back_catalogue for episode in second.show.episodes)


@pytest.mark.parametrize("by_tag", [False, True])
def test_moved_feed_stays_one_show(archive, site, other_site, by_tag):
    new = other_site.serve("/new", rss(item(2), item(1), title="Renamed"))
    old = site.serve("/old", rss(item(1)), rss(new_address(new), item(1)) if by_tag else redirect(new))
    first = subscribe(archive, old)
    moved = poll(archive, first.show.show_id)
    assert (moved.show.source, moved.listed[1:]) == (new, first.listed)
    assert subscribe(archive, old) == subscribe(archive, new) == moved
    assert len(site.requests) == 2


@pytest.mark.parametrize(
    "answer", [redirect("/new", 302), rss(new_address("/dead"), item(1)), rss(new_address("/new"), item(1))]
)
def test_temporary_dead_or_circular_move_keeps_the_address(archive, site, answer):
    site.serve("/new", rss(new_address("/old"), item(1)) if isinstance(answer, bytes) else rss(item(1)))
    old = site.serve("/old", answer)
    assert subscribe(archive, old).show.source == old


def test_renewed_token_is_the_same_show(archive, site):
    address = site.serve("/feed", rss(item(1)))
    first, second = (subscribe(archive, f"{address}?token={token}") for token in ("old", "new"))
    assert (second.listed, second.show.source) == (first.listed, f"{address}?token=new")


def test_login_goes_to_its_own_host_only(archive, site, other_site, tmp_path):
    site.serve("/1.mp3", redirect(other_site.serve("/cdn.mp3", b"ID3"), 302))
    feed = rss(next_page(other_site.serve("/2", rss(item(2, url="cdn.mp3")))), item(1))
    show = subscribe(archive, with_login(site.serve("/feed", feed)) + f"?token={TOKEN}").show
    for episode in show.episodes:
        fetch_media(show, episode, tmp_path)
    assert [headers["Authorization"] for _, headers in site.requests] == ["Basic YW5uOnBhc3NAd29yZA=="] * 2
    assert len(other_site.requests) == 3
    assert not any(headers["Authorization"] or TOKEN in f"{path}{headers}" for path, headers in other_site.requests)


def test_secrets_reach_no_log_message_or_published_field(archive, site, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    link = f"https://example.org/{TOKEN}/1"
    site.serve("/1.mp3", redirect(f"/2.mp3?token={TOKEN}"))
    site.serve("/2.mp3", (503, {}, b""))
    feed = rss(next_page(f"/gone/{TOKEN}"), item(1, guid=link, link=link, description=link, url=f"/1.mp3?t={TOKEN}"))
    show = subscribe(archive, with_login(site.serve(f"/{TOKEN}/feed", feed))).show
    (episode,) = show.episodes
    with pytest.raises(PodfactsError, match="503") as raised:
        fetch_media(show, episode, tmp_path)
    seen = f"{caplog.text} {raised.value} {episode.episode_id} {episode.guid} {episode.link} {episode.description}"
    assert TOKEN.lower() not in seen.lower()
    assert "word" not in seen


def test_remote_feed_cannot_name_a_local_file(archive, site, tmp_path):
    own = tmp_path / "own.mp3"
    own.write_bytes(b"ID3")
    site.serve("/3.mp3", redirect(own.as_uri()))
    show = subscribe(archive, site.serve("/feed", rss(item(1, url=own.as_uri()), item(2, url=str(own)), item(3)))).show
    for episode in show.episodes:
        assert local_path(episode) is None
        with pytest.raises(PodfactsError):
            fetch_media(show, episode, tmp_path / "episode")


def test_public_feed_cannot_reach_a_private_address(archive, public_site, site, tmp_path):
    private = site.serve("/private", rss(item(9)))
    public_site.serve("/2.mp3", redirect(private))
    feed = rss(next_page(private), new_address(private), item(1, url=private), item(2))
    show = subscribe(archive, public_site.serve("/feed", feed, redirect(private))).show
    for episode in show.episodes:
        with pytest.raises(PodfactsError, match="private address"):
            fetch_media(show, episode, tmp_path)
    with pytest.raises(PodfactsError, match="private address"):
        subscribe(archive, show.source)
    assert not site.requests


def test_not_even_a_feed_file_reaches_a_link_local_address(archive, site, tmp_path, monkeypatch):
    monkeypatch.setattr(web, "_ips", lambda host: ["fe80::7"])
    monkeypatch.delattr("httpx.HTTPTransport")
    (tmp_path / "feed.xml").write_bytes(rss(item(1, url=site.root)))
    show = subscribe(archive, str(tmp_path / "feed.xml")).show
    with pytest.raises(PodfactsError, match="private address"):
        fetch_media(show, show.episodes[0], tmp_path)


def test_private_addresses_are_known_in_every_spelling():
    assert not any(
        map(web.is_public, ["127.0.0.1", "10.0.0.1", "100.64.0.1", "::1", "::ffff:10.0.0.1", "64:ff9b::a00:1"])
    )


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, {}, b""), "404 Not Found"),
        ((401, {}, b""), "login or token"),
        (b"<html></html>", "a web page"),
        (redirect("/feed"), "redirects more than"),
        (redirect("http://127.0.0.1:port/"), "malformed"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(2 << 20))), "limit of 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_failed_subscription_names_its_cause_and_stores_nothing(archive, site, monkeypatch, answer, cause):
    monkeypatch.setattr(remote, "MAX_FEED_BYTES", 1 << 20)
    with pytest.raises(PodfactsError, match=cause):
        subscribe(archive, site.serve("/feed", answer))
    assert not load_shows(archive)


def test_address_of_media_is_a_show_of_one_episode(archive, site, tmp_path):
    listing = subscribe(archive, site.serve("/My%20talk.mp3", (200, {"Content-Type": "audio/mpeg"}, b"ID3")))
    assert titles(listing) == ["My talk"]
    assert subscribe(archive, listing.show.source) == poll(archive, listing.show.show_id) == listing
    assert fetch_media(listing.show, listing.show.episodes[0], tmp_path).read_bytes() == b"ID3"


def test_move_is_noticed_when_the_feed_is_unchanged(archive, site):
    def conditional(headers):
        return (304, {}, b"") if headers["If-None-Match"] else (200, {"ETag": '"1"'}, rss(item(1)))

    new = site.serve("/new", conditional)
    show_id = subscribe(archive, site.serve("/old", conditional, redirect(new))).show.show_id
    assert poll(archive, show_id).show.source == new


def test_public_host_is_reached_through_the_proxy(archive, public_site, site, monkeypatch):
    monkeypatch.setattr(web, "getproxies", lambda: {"http": site.root})
    monkeypatch.setattr(web, "proxy_bypass", lambda host: False)
    address = f"{public_site.root}/feed"
    site.serve(address, rss(item(1)))
    assert titles(subscribe(archive, address)) == ["Part 1"]
    assert not public_site.requests
