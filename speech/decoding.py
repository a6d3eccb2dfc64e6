"""Media files to 16 kHz mono with PyAV, keeping every sound at its time."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.error import FFmpegError

from ..core.errors import PodfactsError
from .features import FRAMES_PER_S, SAMPLE_RATE
from .recording import Floats, Recording

MAX_HOURS = 24
_MAX_DAMAGED_SHARE = 0.25
_FRAME = SAMPLE_RATE // FRAMES_PER_S
_BLOCK = 10 * SAMPLE_RATE
# Playlist formats (hls, concat) are left out: they would let a download name other files to read.
_FORMATS = "aac,ac3,aiff,amr,asf,avi,caf,flac,flv,matroska,mov,mp3,mpeg,mpegts,ogg,w64,wav,wv"


def probe_duration_s(path: Path, name: str) -> float:
    """The length that the file states. Fails, calling the file `name`, unless it starts as audio."""
    with _opened(path, name) as container:
        if next(_stereo_blocks(container, name), None) is None:
            raise PodfactsError(f"{name} holds no audio.")
        duration_s = (container.duration or 0) / av.time_base
    return round(duration_s, 3)


def decode(path: Path, name: str | None = None) -> Recording:
    name = name or str(path)
    powers, sample_count = [], 0
    with _opened(path, name) as container, tempfile.TemporaryFile() as scratch:
        for block in _stereo_blocks(container, name):
            sample_count += block.shape[1]
            if sample_count > MAX_HOURS * 3600 * SAMPLE_RATE:
                raise PodfactsError(f"{name} is longer than the limit of {MAX_HOURS} hours.")
            scratch.write(_mono(block).tobytes())
            frames = block[:, : block.shape[1] // _FRAME * _FRAME].reshape(2, -1, _FRAME)
            powers.append(np.einsum("cfs,cfs->fc", frames, frames) / _FRAME)
        if not sample_count:
            raise PodfactsError(f"{name} holds no audio.")
        scratch.flush()
        samples = np.asarray(np.memmap(scratch, np.float32, "r"))
    power = np.concatenate(powers)
    return Recording(samples, None if np.array_equal(power[:, 0], power[:, 1]) else power)


@contextmanager
def _opened(path: Path, name: str) -> Iterator[InputContainer]:
    if not path.is_file():
        raise PodfactsError(f"{name} does not exist.")
    try:
        with av.open(str(path.resolve()), metadata_errors="ignore", options={"format_whitelist": _FORMATS}) as media:
            if not media.streams.audio:
                raise PodfactsError(f"{name} has no audio track.")
            yield media
    except FFmpegError as error:
        raise PodfactsError(f"{name} is not audio in a format that podfacts reads.") from error


def _stereo_blocks(container: InputContainer, name: str) -> Iterator[Floats]:
    """(2, sample) blocks of `_BLOCK` samples, and a shorter one at the end."""
    fifo = av.AudioFifo()
    for frame in _resampled(_frames(container, name)):
        frame.pts = None
        fifo.write(frame)
        while block := fifo.read(_BLOCK):
            yield np.nan_to_num(block.to_ndarray().astype(np.float32), posinf=0, neginf=0)
    if rest := fifo.read():
        yield np.nan_to_num(rest.to_ndarray().astype(np.float32), posinf=0, neginf=0)


def _frames(container: InputContainer, name: str) -> Iterator[av.AudioFrame]:
    """Decoded frames, with silence of the same length in place of a damaged one."""
    packets = damaged = 0
    last = None
    for packet in container.demux(container.streams.audio[0]):
        packets += 1
        try:
            for last in packet.decode():
                yield last
        except FFmpegError:
            damaged += 1
            if last is not None:
                silence = av.AudioFrame(last.format.name, last.layout.name, last.samples)
                silence.sample_rate = last.sample_rate
                for plane in silence.planes:
                    plane.update(bytes(plane.buffer_size))
                yield silence
    if damaged > _MAX_DAMAGED_SHARE * packets:
        raise PodfactsError(f"{name} is damaged: {damaged} of its {packets} audio frames cannot be read.")


def _resampled(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """A spliced-in advert may have another rate or layout, and a resampler takes only one."""
    resampler, form = av.AudioResampler(), None
    for frame in frames:
        if form != (current := (frame.sample_rate, frame.layout.name, frame.format.name)):
            yield from resampler.resample(None)
            resampler, form = av.AudioResampler("fltp", "stereo", SAMPLE_RATE), current
        frame.pts = None
        yield from resampler.resample(frame)
    yield from resampler.resample(None)


def _mono(block: Floats) -> Floats:
    """Adding channels in opposite phase would cancel the speech, so those are subtracted."""
    together, opposed = block[0] + block[1], block[0] - block[1]
    chosen = opposed if np.square(opposed).sum() > 4 * np.square(together).sum() else together
    return chosen * np.float32(0.5**0.5)
