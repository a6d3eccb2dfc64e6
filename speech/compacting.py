"""A small copy of a recording that browsers play, with every sound at its time."""

from pathlib import Path

import av
import numpy as np

from .features import SAMPLE_RATE
from .recording import Recording

_BITS_PER_S = 24_000
_BLOCK = 10 * SAMPLE_RATE


def write_compact(recording: Recording, path: Path) -> None:
    """Mono Opus of the very samples that the stages heard, so that damage and spliced ads shift nothing."""
    blocks = [recording.samples[start : start + _BLOCK] for start in range(0, len(recording.samples), _BLOCK)]
    peak = max(1.0, *(float(np.abs(block).max()) for block in blocks))
    with av.open(str(path), "w", format="ogg") as container:
        stream = container.add_stream("libopus", SAMPLE_RATE, {"compression_level": "5"}, layout="mono")
        stream.bit_rate = _BITS_PER_S
        for number, block in enumerate(blocks):
            frame = av.AudioFrame.from_ndarray((block / peak)[None], format="flt", layout="mono")
            frame.sample_rate, frame.pts = SAMPLE_RATE, number * _BLOCK
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
