import struct
import wave

import av
import numpy as np
import pytest

from podfacts.core.errors import PodfactsError
from podfacts.speech.decoding import decode, probe_duration_s
from podfacts.speech.features import mfcc


def tone(seconds, rate):
    return (0.5 * np.sin(2 * np.pi * 440 * np.arange(round(seconds * rate)) / rate)).astype(np.float32)


def write(path, channels, rate, container="wav", codec="pcm_s16le"):
    layout = "mono" if len(channels) == 1 else "stereo"
    with av.open(str(path), "w", format=container) as file:
        stream = file.add_stream(codec, rate=rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(np.stack(channels), format="fltp", layout=layout)
        frame.sample_rate = rate
        file.mux(stream.encode(frame) + stream.encode(None))
    return path


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * 16_000 / len(samples)


@pytest.mark.parametrize("rate", [8_000, 44_100, 96_000])
def test_any_rate_under_any_name_keeps_its_length_pitch_and_level(tmp_path, rate):
    path = write(tmp_path / "http:wrong name.mp3", [tone(12, rate)], rate)
    recording = decode(path)
    assert recording.duration_s == pytest.approx(12, abs=0.01) == probe_duration_s(path, "it")
    assert pitch(recording.samples) == pytest.approx(440, abs=1)
    assert recording.samples.max() == pytest.approx(0.5, abs=0.02)
    assert recording.channel_power is None


def test_channels_in_opposite_phase_do_not_cancel(tmp_path):
    recording = decode(write(tmp_path / "a.wav", [tone(1, 16_000), -tone(1, 16_000)], 16_000))
    assert recording.samples.max() > 0.4


def test_a_rate_that_changes_where_an_advert_was_spliced_in_keeps_time(tmp_path):
    parts = [
        write(tmp_path / f"{rate}", [tone(3, rate)], rate, "adts", "aac").read_bytes() for rate in (44_100, 22_050)
    ]
    (tmp_path / "spliced.aac").write_bytes(b"".join(parts))
    recording = decode(tmp_path / "spliced.aac")
    assert recording.duration_s == pytest.approx(6, abs=0.2)
    assert pitch(recording.clip(4, 5)) == pytest.approx(440, abs=2)


@pytest.mark.parametrize("content", [b"", b"<html><body>Not found</body></html>", b"#EXTM3U\n#EXTINF:1,\na.wav\n"])
def test_what_is_not_audio_is_refused_by_name(tmp_path, content):
    write(tmp_path / "a.wav", [tone(1, 16_000)], 16_000)
    (tmp_path / "episode.mp3").write_bytes(content)
    with pytest.raises(PodfactsError, match=r"episode\.mp3 (is not|holds no|has no) audio"):
        decode(tmp_path / "episode.mp3")


def test_a_missing_file_is_called_missing(tmp_path):
    with pytest.raises(PodfactsError, match="does not exist"):
        decode(tmp_path / "gone.mp3")


def test_mfccs_do_not_depend_on_where_their_blocks_begin():
    noise = np.random.default_rng(0).normal(0, 0.1, 30 * 16_000).astype(np.float32)
    whole, later = mfcc(noise), mfcc(noise[16_000:])
    assert whole.shape == (3_000, 30)
    np.testing.assert_allclose(whole[102:], later[2:], atol=1e-3)


FORMATS = {"mp3": "libmp3lame", "ogg": "libopus", "adts": "aac", "matroska": "libopus", "flac": "flac"}


def noise_then_tone(tmp_path, container):
    noise = np.random.default_rng(0).normal(0, 0.02, 30 * 48_000).astype(np.float32)
    sound = np.concatenate([noise, tone(5, 48_000)])
    return write(tmp_path / "episode", [sound], 48_000, container, FORMATS[container])


def onset_s(recording):
    frames = recording.samples[: len(recording.samples) // 160 * 160].reshape(-1, 160)[:-50]
    return np.flatnonzero(np.abs(frames).max(axis=1) < 0.3)[-1] / 100


def overwrite(path, start, end):
    content = bytearray(path.read_bytes())
    first, stop = round(start * len(content)), round(end * len(content))
    content[first:stop] = np.random.default_rng(1).integers(0, 255, stop - first, np.uint8).tobytes()
    path.write_bytes(content)


@pytest.mark.parametrize("container", ["mp3", "ogg", "matroska", "flac"])
def test_what_follows_damaged_frames_keeps_its_time(tmp_path, container):
    path = noise_then_tone(tmp_path, container)
    whole_s = onset_s(decode(path))
    overwrite(path, 0.3, 0.35)
    assert onset_s(decode(path)) == pytest.approx(whole_s, abs=0.1)


@pytest.mark.parametrize("container", FORMATS)
@pytest.mark.parametrize("end", [0.9, 1.0])
def test_a_mostly_unreadable_file_is_called_damaged(tmp_path, container, end):
    path = noise_then_tone(tmp_path, container)
    overwrite(path, 0.2, end)
    with pytest.raises(PodfactsError, match="is damaged"):
        decode(path)


def test_a_tag_with_a_picture_between_joined_files_adds_no_time(tmp_path):
    part = write(tmp_path / "part", [tone(3, 44_100)], 44_100, "mp3", "libmp3lame").read_bytes()
    picture = np.random.default_rng(0).integers(0, 256, 60_000, np.uint8).tobytes()
    size = bytes(len(picture) >> shift & 127 for shift in (21, 14, 7, 0))
    (tmp_path / "joined.mp3").write_bytes(part + b"ID3\x03\x00\x00" + size + picture + part)
    assert decode(tmp_path / "joined.mp3").duration_s == pytest.approx(6, abs=0.5)


def test_a_variable_bit_rate_mp3_without_a_header_does_not_drift(tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.05, 30 * 44_100).astype(np.float32)
    sound = np.concatenate([np.zeros(30 * 44_100, np.float32), noise, tone(2, 44_100)])
    with av.open(str(tmp_path / "a.mp3"), "w", options={"write_xing": "0"}) as file:
        stream = file.add_stream("libmp3lame", rate=44_100, layout="mono", options={"abr": "1", "b": "160k"})
        frame = av.AudioFrame.from_ndarray(sound[None], format="fltp", layout="mono")
        frame.sample_rate = 44_100
        file.mux(stream.encode(frame) + stream.encode(None))
    assert probe_duration_s(tmp_path / "a.mp3", "it") != pytest.approx(62, abs=5)
    assert onset_s(decode(tmp_path / "a.mp3")) == pytest.approx(60, abs=0.05)


@pytest.mark.parametrize(("tracks", "speaking"), [(3, 2), (6, 3), (14, 13)])
def test_every_microphone_of_a_multitrack_recording_is_heard(tmp_path, tracks, speaking):
    samples = np.zeros((48_000, tracks), "<i2")
    samples[:, speaking] = tone(1, 48_000) * 32_767
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((tracks, 2, 48_000, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    assert decode(tmp_path / "a.wav").samples.max() == pytest.approx(0.5, abs=0.02)


def test_an_mp3_that_is_unreadable_from_its_start_is_called_damaged(tmp_path):
    path = noise_then_tone(tmp_path, "mp3").rename(tmp_path / "episode.mp3")
    overwrite(path, 0.001, 0.8)
    with pytest.raises(PodfactsError, match="is damaged"):
        decode(path)


def test_a_closing_tag_with_a_cover_is_no_lost_audio(tmp_path):
    path = write(tmp_path / "a.mp3", [tone(3, 44_100)], 44_100, "mp3", "libmp3lame")
    cover = np.random.default_rng(0).bytes(60_000)
    edge = b"APETAGEX" + struct.pack("<4I", 2000, len(cover) + 32, 1, 0) + bytes(8)
    path.write_bytes(path.read_bytes() + edge + cover + edge)
    assert decode(path).duration_s == pytest.approx(3, abs=0.1)
