"""Media files to 16 kHz mono with PyAV, keeping every sound at its time."""

import mmap
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.error import FFmpegError

from ..core.errors import PodfactsError
from ..core.models import cache_folder
from ..core.records.speech import MAX_HOURS
from .dropouts import whole_frames
from .features import FRAMES_PER_S, SAMPLE_RATE
from .recording import Floats, Recording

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
    cache_folder().mkdir(parents=True, exist_ok=True)  # The system's temporary folder may be held in memory.
    with _opened(path, name) as container, tempfile.TemporaryFile(dir=cache_folder()) as scratch:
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
        mapping = mmap.mmap(scratch.fileno(), 0, access=mmap.ACCESS_READ)
    power = np.concatenate(powers)
    is_mono = np.array_equal(power[:, 0], power[:, 1])
    return Recording(np.frombuffer(mapping, np.float32), None if is_mono else power, mapping)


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
    """(2, sample) blocks."""
    for block in _in_blocks(_resampled(whole_frames(container, name))):
        yield np.nan_to_num(block.to_ndarray().astype(np.float32), posinf=0, neginf=0)


def _resampled(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """A spliced-in advert may have another rate or layout, and a resampler takes only one."""
    for _, alike in groupby(frames, lambda frame: (frame.sample_rate, frame.layout.name, frame.format.name)):
        resampler = av.AudioResampler("fltp", "stereo", SAMPLE_RATE)
        for frame in _in_blocks(alike):
            yield from resampler.resample(_summed(frame) if frame.layout.nb_channels > 2 else frame)
        yield from resampler.resample(None)


def _summed(frame: av.AudioFrame) -> av.AudioFrame:
    """FFmpeg's downmix would take one microphone of a multitrack recording for the subwoofer, and drop it."""
    (floats,) = av.AudioResampler("flt").resample(frame)
    tracks = np.frombuffer(bytes(floats.planes[0]), np.float32, floats.samples * floats.layout.nb_channels)
    mono = av.AudioFrame.from_ndarray(tracks.reshape(floats.samples, -1).sum(axis=1)[None], "flt", "mono")
    mono.sample_rate = frame.sample_rate
    return mono


def _in_blocks(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Frames of `_BLOCK` samples, and a shorter one at the end."""
    fifo = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        fifo.write(frame)
        while block := fifo.read(_BLOCK):
            yield block
    if rest := fifo.read():
        yield rest


def _mono(block: Floats) -> Floats:
    """Adding channels in opposite phase would cancel the speech, so those are subtracted."""
    together, opposed = block[0] + block[1], block[0] - block[1]
    chosen = opposed if np.square(opposed).sum() > 4 * np.square(together).sum() else together
    return chosen * np.float32(0.5**0.5)
