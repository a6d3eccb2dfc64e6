"""Existing transcripts and audio retention through the real stages, without Dagster's runs."""

import io
import os
import wave

import numpy as np
import pytest
from support import DEMO

from podfacts.assets import transcript as transcript_asset
from podfacts.assets.pipeline import BEFORE_ROSTER, outstanding
from podfacts.assets.retention import apply_retention
from podfacts.assets.workspace import Workspace
from podfacts.core.errors import PodfactsError
from podfacts.core.records.speech import Transcript
from podfacts.core.slots import AUDIO, DIARIZATION, TRANSCRIPT
from podfacts.feeds.media import kept_recording
from podfacts.feeds.subscriptions import subscribe
from podfacts.speech.decoding import decode
from podfacts.speech.identification.frames import FRAMES

from .documents import item, rss, subtitles, transcript_tag

NAMED = subtitles("<v Ann Lee>The tide is out.", "<v Speaker 2>Then we can walk.").encode()


@pytest.fixture(scope="module")
def speech():
    return decode(DEMO / "lighthouses.opus").clip(0, 8)


def wav(samples):
    with wave.open(buffer := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return buffer.getvalue()


@pytest.fixture(autouse=True)
def whisper_calls(monkeypatch):
    calls = []

    def transcribe(recording, whisper, language, hint, spellings):
        calls.append(spellings)
        return Transcript(language, ())

    monkeypatch.setenv("PODFACTS_DIARIZER", "gmm")
    monkeypatch.setenv("PODFACTS_ASR_MODEL", "a/double")
    monkeypatch.setattr(transcript_asset, "transcribe", transcribe)
    monkeypatch.setattr(transcript_asset, "choose_whisper", lambda archive, model: model)
    monkeypatch.setattr(transcript_asset, "load_whisper", lambda model: None)
    return calls


def only_episode(archive):
    (work,) = Workspace(archive).episodes()
    return work


def hear(archive):
    """The stages that had to be made."""
    work = only_episode(archive)
    due = outstanding(work, [stage.name for stage in BEFORE_ROSTER])
    made = [stage.name for stage in BEFORE_ROSTER if stage.name in due and not stage.materialize(work)["reused"]]
    apply_retention(work)
    return made


def requests(site, path):
    return sum(asked == path for asked, _ in site.requests)


@pytest.fixture
def published(archive, site, speech):
    site.serve("/1.mp3", wav(speech))
    site.serve("/1.vtt", NAMED)
    episode = item(1, description="Bo Lind is away. Joined by Ann Lee.", extra=transcript_tag("1.vtt"))
    subscribe(archive, site.serve("/feed", rss(episode)))
    return archive


def test_transcript_alone_is_read_again_when_edited_and_may_then_go(archive, tmp_path, whisper_calls):
    (path := tmp_path / "talk.vtt").write_bytes(NAMED)
    subscribe(archive, str(path))
    hear(archive)
    work = only_episode(archive)
    anchor = work.read(AUDIO).sha256
    assert (work.read(TRANSCRIPT).language, work.read(DIARIZATION).names) == ("en", {"SPEAKER_00": "Ann Lee"})
    os.utime(path, ns=(1, 1))
    assert hear(archive) == ["audio"]
    path.write_bytes(NAMED.replace(b"tide", b"water"))
    assert hear(archive) == ["audio", "transcript", "diarization"]
    path.unlink()
    assert hear(archive) == whisper_calls == []
    assert (work.read(TRANSCRIPT).text(0, 2), work.read(AUDIO).sha256) == ("The water", anchor)
    with pytest.raises(PodfactsError, match="has no audio"):
        _ = work.recording


@pytest.mark.parametrize(
    ("content", "count"),
    [(NAMED, "given"), (subtitles("The tide is out.").encode(), "found")],
    ids=["speakers", "none"],
)
def test_own_recording_gives_the_voices_and_is_never_touched(
    archive, tmp_path, speech, whisper_calls, monkeypatch, content, count
):
    monkeypatch.setenv("PODFACTS_KEEP_AUDIO", "none")
    (tmp_path / "media.wav").write_bytes(wav(speech))
    (tmp_path / "media.vtt").write_bytes(content)
    subscribe(archive, str(tmp_path / "media.vtt"))
    hear(archive)
    work = only_episode(archive)
    assert (work.read(DIARIZATION).count, whisper_calls) == (count, [])
    assert len(work.read(FRAMES).steps) > 100
    assert kept_recording(work.episode, work.folder).read_bytes() == wav(speech)


def test_publishers_transcript_is_used_only_on_request(published, site, whisper_calls, monkeypatch):
    monkeypatch.setenv("PODFACTS_VOCABULARY", "neap tide")
    hear(published)
    assert (whisper_calls, requests(site, "/1.vtt")) == ([["neap tide", "Ann Lee", "Bo Lind"]], 0)
    monkeypatch.setenv("PODFACTS_VOCABULARY", "spring tide")
    assert hear(published) == []
    monkeypatch.setenv("PODFACTS_TRANSCRIPTS", "publisher")
    assert hear(published) == ["audio", "transcript", "diarization"]
    work = only_episode(published)
    assert (work.read(TRANSCRIPT).text(0, 2), len(work.read(FRAMES).steps)) == ("The tide", 0)
    assert (hear(published), requests(site, "/1.vtt"), requests(site, "/1.mp3"), len(whisper_calls)) == ([], 1, 1, 1)


def test_unusable_publishers_transcript_leaves_it_to_whisper_but_a_passing_fault_does_not(
    published, site, whisper_calls, monkeypatch, caplog
):
    monkeypatch.setenv("PODFACTS_TRANSCRIPTS", "publisher")
    site.serve("/1.vtt", (503, {}, b""))
    with pytest.raises(PodfactsError, match="503"):
        hear(published)
    site.serve("/1.vtt", b"<html>Gone</html>")
    hear(published)
    assert (len(whisper_calls), hear(published)) == (1, [])
    assert "no timed words" in caplog.text


def test_public_feed_leads_to_no_private_transcript(archive, public_site, site, speech, monkeypatch, caplog):
    monkeypatch.setenv("PODFACTS_TRANSCRIPTS", "publisher")
    public_site.serve("/1.mp3", wav(speech))
    subscribe(archive, public_site.serve("/feed", rss(item(1, extra=transcript_tag(site.serve("/1.vtt", NAMED))))))
    BEFORE_ROSTER[1].materialize(only_episode(archive))
    assert not site.requests
    assert "private address" in caplog.text


def test_audio_that_nothing_would_hear_or_keep_is_not_downloaded(published, site, monkeypatch):
    monkeypatch.setenv("PODFACTS_TRANSCRIPTS", "publisher")
    monkeypatch.setenv("PODFACTS_KEEP_AUDIO", "none")
    hear(published)
    with pytest.raises(PodfactsError, match="has no audio"):
        _ = only_episode(published).recording
    assert (hear(published), requests(site, "/1.mp3")) == ([], 0)


def test_compact_copy_keeps_the_timeline_and_redoes_nothing(published, site, speech, monkeypatch):
    hear(published)
    monkeypatch.setenv("PODFACTS_KEEP_AUDIO", "compact")
    assert hear(published) == hear(published) == []
    work = only_episode(published)
    copy = kept_recording(work.episode, work.folder)
    assert copy.stat().st_size < len(wav(speech)) / 8
    assert not list(work.folder.glob("media.*"))
    samples = decode(copy).samples
    lags = range(-200, 200)
    assert abs(max(lags, key=lambda lag: np.roll(samples[: len(speech)], lag) @ speech)) <= 2
    assert abs(len(samples) - len(speech)) < 320
    monkeypatch.setenv("PODFACTS_LANGUAGE", "de")
    assert (hear(published), requests(site, "/1.mp3")) == (["transcript"], 1)


def test_dropped_audio_is_downloaded_again_when_needed(published, site, speech, monkeypatch):
    monkeypatch.setenv("PODFACTS_KEEP_AUDIO", "none")
    hear(published)
    work = only_episode(published)
    first = work.read(AUDIO)
    assert (kept_recording(work.episode, work.folder), hear(published)) == (None, [])
    monkeypatch.setenv("PODFACTS_LANGUAGE", "de")
    assert (hear(published), requests(site, "/1.mp3"), work.read(AUDIO)) == (["audio", "transcript"], 2, first)
    assert only_episode(published).recording.duration_s == 8

    site.serve("/1.mp3", wav(speech[16_000:]))
    with pytest.raises(PodfactsError, match="another copy"):
        _ = only_episode(published).recording
    monkeypatch.setenv("PODFACTS_LANGUAGE", "en")
    assert hear(published) == ["audio", "transcript", "diarization"]
    assert (work.read(AUDIO).duration_s, kept_recording(work.episode, work.folder)) == (7, None)


def test_failed_second_download_loses_no_result(published, site, monkeypatch):
    monkeypatch.setenv("PODFACTS_KEEP_AUDIO", "none")
    hear(published)
    site.serve("/1.mp3", b"ID3 and no sound")
    monkeypatch.setenv("PODFACTS_LANGUAGE", "de")
    with pytest.raises(PodfactsError, match="not audio"):
        hear(published)
    work = only_episode(published)
    assert work.state().finished.keys() == {stage.name for stage in BEFORE_ROSTER}
    assert kept_recording(work.episode, work.folder) is None
