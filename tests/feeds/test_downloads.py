import threading

import pytest

from podfacts.core.errors import PodfactsError
from podfacts.core.records.feed import Episode, Show
from podfacts.feeds import download, web
from podfacts.feeds.media import fetch_media

AUDIO = b"ID3" + bytes(range(97))


@pytest.fixture
def fetch(site, tmp_path):
    def fetch(*answers, path="/a.MP3"):
        show = Show("s", "Tides", site.root, media_may_be_private=True)
        return fetch_media(show, Episode("e", "s", "g", "Part 1", site.serve(path, *answers)), tmp_path / "episode")

    return fetch


def cut(etag):
    return 200, {"Content-Length": 100, "ETag": etag}, AUDIO[:40]


def rest(etag):
    return 206, {"Content-Range": "bytes 40-99/100", "ETag": etag}, AUDIO[40:]


@pytest.mark.parametrize(("path", "name"), [("/a.MP3", "media.mp3"), ("/play.exe", "media.bin")])
def test_download_gets_a_safe_name(fetch, tmp_path, path, name):
    assert fetch(AUDIO, path=path).read_bytes() == AUDIO
    assert [file.name for file in (tmp_path / "episode").iterdir()] == [name]


def test_retries_back_off_and_respect_retry_after(fetch, waits):
    assert fetch((500, {}, b""), (502, {}, b""), (429, {"Retry-After": "7"}, b""), AUDIO).read_bytes() == AUDIO
    assert waits == [0.5, 1, 7]


def test_cut_download_resumes(fetch, site):
    assert fetch(cut('"1"'), rest('"1"')).read_bytes() == AUDIO
    assert [site.requests[1][1][name] for name in ("Range", "If-Range")] == ["bytes=40-", '"1"']


@pytest.mark.parametrize("answers", [[cut('"1"')], [cut('"1"'), rest('"2"')], [cut('W/"1"'), rest('W/"1"')]])
def test_file_that_may_have_changed_starts_again(fetch, answers):
    assert fetch(*answers, b"ID3 with other ads").read_bytes() == b"ID3 with other ads"


@pytest.mark.parametrize(
    ("answer", "cause", "attempts"),
    [
        ((404, {}, b""), "404", 1),
        ((503, {}, b""), "503", web.ATTEMPTS),
        ((429, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, b""), "left alone", 1),
        ((200, {"Content-Type": "audio/mpeg"}, b"\n<!doctype html>"), "web page", 1),
        (b"", "empty", 1),
        (cut('"1"'), "broke off", web.ATTEMPTS),
        ((200, {"Content-Length": download.MAX_MEDIA_BYTES + 1}, AUDIO), "limit", 1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_failed_download_names_its_cause_and_leaves_no_stub(fetch, site, tmp_path, answer, cause, attempts):
    with pytest.raises(PodfactsError, match=f'"Part 1" could not be downloaded: .*{cause}'):
        fetch(answer)
    assert (len(site.requests), list((tmp_path / "episode").iterdir())) == (attempts, [])


def test_silent_server_times_out(fetch, monkeypatch):
    monkeypatch.setattr(web, "TIMEOUT_S", 0.05)
    with pytest.raises(PodfactsError, match="sent nothing"):
        fetch(lambda headers: threading.Event().wait())
