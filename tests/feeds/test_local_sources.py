import logging
import subprocess
import sys
import wave
from pathlib import Path

import pytest
from msgspec.structs import replace

from podfacts.core.errors import PodfactsError
from podfacts.core.records.speech import Transcript
from podfacts.core.slots import TRANSCRIPT
from podfacts.feeds.catalogue import load_show, load_shows, save_show
from podfacts.feeds.media import fetch_media
from podfacts.feeds.removal import current_shows, remove_show
from podfacts.feeds.subscriptions import expand_source, poll, subscribe

from .documents import item, new_address, next_page, rss, subtitles, titles


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return str(path)


def recording(path):
    with wave.open(write(path, b""), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(8000))
    return str(path)


def test_feed_file_is_one_show_however_it_is_named(archive, tmp_path, monkeypatch):
    first = subscribe(archive, write(tmp_path / "a/feed.xml", rss(item(1), item(2))))
    monkeypatch.chdir(tmp_path)
    assert subscribe(archive, "a/../a/feed.xml") == subscribe(archive, (tmp_path / "a/feed.xml").as_uri()) == first
    assert titles(first) == ["Part 2", "Part 1"]
    assert load_shows(archive) == [load_show(archive, first.show.show_id)] == [first.show]


def test_moved_feed_file_stays_one_show(archive, tmp_path):
    first = subscribe(archive, write(tmp_path / "a/feed.xml", rss(item(1))))
    (tmp_path / "a").rename(tmp_path / "b")
    moved = subscribe(archive, str(tmp_path / "b/feed.xml"))
    assert (moved.listed, moved.show.episodes[0].media) == (first.listed, str(tmp_path / "b/1.mp3"))


def test_two_shows_may_share_title_and_guids(archive, tmp_path):
    a, b = (subscribe(archive, write(tmp_path / name / "feed.xml", rss(item(1)))) for name in "ab")
    assert a.listed != b.listed


@pytest.mark.parametrize("reference", ["media/a b.wav", "media/a%20b.wav", "./media\\a b.wav"])
def test_media_beside_a_feed_file_is_used_in_place(archive, tmp_path, reference):
    recording(tmp_path / "media/a b.wav")
    show = subscribe(archive, write(tmp_path / "feed.xml", rss(item(1, url=reference)))).show
    assert fetch_media(show, show.episodes[0], tmp_path / "unused") == tmp_path / "media/a b.wav"


def test_feed_file_is_read_alone(archive, tmp_path, site, caplog):
    caplog.set_level(logging.INFO)
    subscribe(archive, write(tmp_path / "feed.xml", rss(next_page(site.root), new_address(site.root), item(1))))
    assert "read alone" in caplog.text
    assert not site.requests


def test_failed_poll_loses_nothing(archive, tmp_path):
    show = subscribe(archive, write(tmp_path / "feed.xml", rss(item(1)))).show
    write(tmp_path / "feed.xml", b"")
    with pytest.raises(PodfactsError, match="is empty"):
        poll(archive, show.show_id)
    assert load_shows(archive) == [show]


def test_one_file_does_not_pull_in_its_neighbours(archive, tmp_path):
    recording(tmp_path / "tapes/other.wav")
    listing = subscribe(archive, recording(tmp_path / "tapes/Side A.wav"))
    (episode,) = poll(archive, listing.show.show_id).show.episodes
    assert (episode.title, episode.published_at, episode.duration_s) == ("Side A", None, 0.5)


@pytest.mark.parametrize("order", [1, -1])
def test_file_is_one_episode_alone_and_through_its_folder(archive, tmp_path, order):
    sources = [recording(tmp_path / "tapes/a.wav"), recording(tmp_path / "tapes/2024/a.wav"), str(tmp_path / "tapes")]
    for source in sources[::order]:
        subscribe(archive, source)
    assert sorted(episode.media for show in load_shows(archive) for episode in show.episodes) == sorted(sources[:2])


def test_polled_folder_gains_new_files_and_skips_bad_ones(archive, tmp_path, caplog):
    recording(tmp_path / "tapes/a.wav")
    show_id = subscribe(archive, str(tmp_path / "tapes")).show.show_id
    recording(tmp_path / "tapes/b.wav")
    write(tmp_path / "tapes/broken.mp3", b"no sound")
    episodes = poll(archive, show_id).show.episodes
    assert [(episode.title, episode.back_catalogue) for episode in episodes] == [("b", False), ("a", True)]
    assert "broken.mp3" in caplog.text


def transcript(path, text="Hello."):
    return write(path, subtitles(text).encode())


def files(show):
    return sorted((Path(each.media).name, each.transcript and Path(each.transcript).name) for each in show.episodes)


def test_transcript_belongs_to_the_recording_of_its_name(archive, tmp_path, caplog):
    folder = tmp_path / "tapes"
    for name in ("a.wav", "b.wav", "c.wav", "d.wav"):
        recording(folder / name)
    for name in ("A.VTT", "b.wav.srt", "c.en.vtt", "d.de.vtt", "d.en.vtt", "e.vtt"):
        transcript(folder / name)
    transcript(folder / "A.srt", "<v Ann Lee>Hello.")
    write(folder / "b.json", b'{"chapters": []}')
    assert files(subscribe(archive, str(folder)).show) == [
        ("a.wav", "A.srt"),
        ("b.wav", "b.wav.srt"),
        ("c.wav", "c.en.vtt"),
        ("d.wav", None),
        ("e.vtt", "e.vtt"),
    ]
    assert "several languages" in caplog.text
    assert "b.json" not in caplog.text


def test_one_transcript_in_two_formats_is_one_episode_and_is_not_read_again(archive, tmp_path):
    folder = tmp_path / "tapes"
    for name, text in {"a.vtt": "Hello.", "a.srt": "Hello.", "b.vtt": "Hello.", "b.srt": "Goodbye."}.items():
        transcript(folder / name, text)
    show = subscribe(archive, str(folder)).show
    assert [name for name, _ in files(show)] == ["a.vtt", "b.srt", "b.vtt"]
    assert subscribe(archive, str(folder / "a.srt")).show == show
    write(folder / "a.vtt", b"")
    assert poll(archive, show.show_id).show == show


def test_episode_keeps_its_id_as_its_files_come_and_go(archive, tmp_path):
    folder = tmp_path / "tapes"
    first = subscribe(archive, transcript(folder / "a.vtt"))
    recording(folder / "a.wav")
    assert files(subscribe(archive, str(folder)).show) == [("a.wav", "a.vtt")]
    (folder / "a.wav").unlink()
    assert files(poll(archive, first.show.show_id).show) == [("a.wav", "a.vtt")]
    recording(folder / "a.wav")
    (folder / "a.vtt").unlink()
    last = poll(archive, first.show.show_id)
    assert (files(last.show), last.listed) == ([("a.wav", None)], first.listed)


def test_only_a_named_transcript_replaces_what_whisper_made(archive, tmp_path):
    recording(tmp_path / "tapes/a.wav")
    listing = subscribe(archive, str(tmp_path / "tapes"))
    TRANSCRIPT.write(archive.episode_folder(listing.listed[0]), Transcript("en", ()), "")
    path = transcript(tmp_path / "tapes/a.vtt")
    assert files(poll(archive, listing.show.show_id).show) == [("a.wav", None)]
    (tmp_path / "tapes/a.wav").unlink()
    assert files(poll(archive, listing.show.show_id).show) == [("a.wav", None)]
    recording(tmp_path / "tapes/a.wav")
    assert files(subscribe(archive, path).show) == [("a.wav", "a.vtt")]


def test_removed_show_does_not_return_through_the_folder_above_it(archive, tmp_path):
    inner = subscribe(archive, transcript(tmp_path / "tapes/2024/a.vtt")).show
    transcript(tmp_path / "tapes/b.vtt")
    outer = subscribe(archive, str(tmp_path / "tapes")).show
    remove_show(archive, inner)
    poll(archive, outer.show_id)
    assert [files(show) for show in current_shows(archive)] == [[("b.vtt", "b.vtt")]]


def test_unchanged_feed_is_read_again_by_a_newer_reader(archive, tmp_path):
    show = subscribe(archive, write(tmp_path / "feed.xml", rss(item(1)))).show
    save_show(archive, replace(show, reader_version=0, description="as an older reader saw it"))
    assert poll(archive, show.show_id).show == show


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("gone.xml", None, "does not exist"),
        ("a.mp3", b"no sound", "not audio"),
        ("a.vtt", b"WEBVTT\n", "no timed words"),
        ("a.xml", b"<config/>", "not a podcast feed"),
        ("blog.rss", rss("<item><title>Post</title></item>"), "no episodes with audio"),
        (".", None, "holds no audio"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_source_is_refused_and_stores_nothing(archive, tmp_path, name, data, cause):
    if data:
        write(tmp_path / name, data)
    with pytest.raises(PodfactsError, match=cause):
        subscribe(archive, str(tmp_path / name))
    assert not load_shows(archive)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_opml_gives_the_feeds_of_all_its_folders(tmp_path, encoding):
    text = """<opml><body><outline text="R & D"><outline xmlUrl="https://example.org/a?x=1&amp;y=2&copy=3"/></outline>
        <!-- <outline xmlUrl="https://example.org/old"/> --><outline text="a > b" XMLURL='b.xml'></outline>
        <outline xmlUrl="b.xml"/></body></opml>"""
    feeds = expand_source(write(tmp_path / "list.opml", text.encode(encoding)))
    assert feeds == ["https://example.org/a?x=1&y=2&copy=3", str(tmp_path / "b.xml")]


def test_other_sources_expand_to_themselves(tmp_path):
    sources = ["https://example.org/feed", str(tmp_path), write(tmp_path / "feed.xml", rss()), "missing"]
    assert [expand_source(source) for source in sources] == [[source] for source in sources]


def test_catalogue_and_cast_import_no_heavy_library():
    code = (
        "import sys, podfacts.feeds.catalogue, podfacts.feeds.media, podfacts.feeds.cast;"
        "sys.exit(bool({'httpx', 'feedparser', 'faker'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
