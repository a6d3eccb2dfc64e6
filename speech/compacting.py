"""A small copy of a recording that browsers play, with every sound at its time."""

from math import ceil
from pathlib import Path

import av
import numpy as np

from .features import SAMPLE_RATE
from .recording import Recording

_BITS_PER_S = 24_000
_BLOCK_S = 10


def write_compact(recording: Recording, path: Path) -> None:
    """Mono Opus of the very samples that the stages heard, so that damage and spliced ads shift nothing."""
    starts_s = range(0, ceil(recording.duration_s), _BLOCK_S)
    peak = max(1.0, *(float(np.abs(recording.clip(start_s, start_s + _BLOCK_S)).max()) for start_s in starts_s))
    with av.open(str(path), "w", format="ogg") as container:
        stream = container.add_stream("libopus", SAMPLE_RATE, {"compression_level": "5"}, layout="mono")
        stream.bit_rate = _BITS_PER_S
        for start_s in starts_s:
            block = recording.clip(start_s, start_s + _BLOCK_S)
            frame = av.AudioFrame.from_ndarray((block / peak)[None], format="flt", layout="mono")
            frame.sample_rate, frame.pts = SAMPLE_RATE, start_s * SAMPLE_RATE
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
