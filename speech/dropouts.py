"""A file's decoded frames, with silence wherever audio is damaged or lost, so that what follows keeps its time."""

from collections.abc import Iterator
from pathlib import Path

import av
from av.container import InputContainer
from av.error import FFmpegError

from ..core.errors import PodfactsError

_MAX_LOST_SHARE = 0.25
_WITHOUT_TIMES = {"mp3", "aac"}
_LARGEST_FRAME_BYTES = 2_000
_SHORTEST_DROPOUT_S = 0.05  # Containers round their timestamps.
_LONGEST_DROPOUT_S = 600  # A longer leap is a new clock, as where two streams were joined.
_SILENCE_SAMPLES = 100_000

_Piece = av.AudioFrame | float  # A frame, or so many seconds that were lost.


def whole_frames(container: InputContainer, name: str) -> Iterator[av.AudioFrame]:
    """Fails at the end if too much was lost."""
    counted = container.format.name in _WITHOUT_TIMES
    heard_s = lost_s = pending_s = 0.0
    try:
        for piece in _by_size(container) if counted else _by_time(container):
            if not isinstance(piece, av.AudioFrame):
                lost_s, pending_s = lost_s + piece, pending_s + piece
                continue
            if pending_s:
                yield from _silence(piece, pending_s)
            heard_s, pending_s = heard_s + _seconds(piece), 0.0
            yield piece
    except FFmpegError as error:
        raise PodfactsError(f"{name} is damaged: it cannot be read past second {heard_s + lost_s:.0f}.") from error
    if lost_s > _MAX_LOST_SHARE * (heard_s + lost_s):
        raise PodfactsError(f"{name} is damaged: {lost_s / (heard_s + lost_s):.0%} of its audio cannot be read.")


def _by_time(container: InputContainer) -> Iterator[_Piece]:
    stream = container.streams.audio[0]
    start_s = due_s = (container.start_time or 0) / av.time_base
    for packet in container.demux(stream):
        for frame in _decoded(packet):
            late_s = 0.0 if frame.time is None else frame.time - due_s
            if _SHORTEST_DROPOUT_S < late_s < _LONGEST_DROPOUT_S:
                yield late_s
            due_s += _seconds(frame) + (late_s if abs(late_s) > _SHORTEST_DROPOUT_S else 0)
            yield frame
    if stream.duration and stream.time_base:
        yield max(0.0, float(((stream.start_time or 0) + stream.duration) * stream.time_base) - due_s)
    elif len(container.streams) == 1:  # Another track may go on after this one has ended.
        yield max(0.0, start_s + (container.duration or 0) / av.time_base - due_s)


def _by_size(container: InputContainer) -> Iterator[_Piece]:
    """Frames with damaged headers end up inside one packet or in none, and only bytes tell how many they were."""
    heard_s, heard_bytes, lost_bytes, read_bytes, tag_bytes = 0.0, 0, 0, 0, 0
    tick_s = container.streams.audio[0].time_base or 0
    for packet in container.demux(container.streams.audio[0]):
        read_bytes += packet.size
        is_tag, tag_bytes = tag_bytes > packet.size / 2, max(0, tag_bytes - packet.size)
        frames = [] if is_tag else _decoded(packet)
        if frames and (packet.size <= _LARGEST_FRAME_BYTES or container.format.name == "aac"):
            heard_s, heard_bytes = heard_s + float((packet.duration or 0) * tick_s), heard_bytes + packet.size
            if lost_bytes:
                yield lost_bytes * heard_s / heard_bytes
            lost_bytes = 0
            yield from frames
        elif not is_tag:
            sound_bytes, tag_bytes = _without_tag(bytes(packet))
            lost_bytes += sound_bytes
    with Path(container.name).open("rb") as file:
        opening_tag_bytes = _without_tag(file.read(10))[1]
    # What the demuxer skipped counts as lost, but takes no time, as in a player.
    skipped_bytes = max(0, Path(container.name).stat().st_size - read_bytes - opening_tag_bytes)
    yield (lost_bytes + skipped_bytes) * heard_s / max(1, heard_bytes)


def _without_tag(content: bytes) -> tuple[int, int]:
    """The bytes of a packet outside a tag, as between joined files, and those of the tag that are yet to come."""
    if (start := content.find(b"APETAGEX")) >= 0:
        return start, int.from_bytes(content[start + 12 : start + 16], "little") + start + 32 - len(content)
    start = content.find(b"ID3")
    if start < 0 or content[start + 3 : start + 5] not in (b"\2\0", b"\3\0", b"\4\0"):
        return len(content), 0
    size = 10 + sum(byte << shift for byte, shift in zip(content[start + 6 :], (21, 14, 7, 0), strict=False))
    return max(start, len(content) - size), max(0, start + size - len(content))


def _decoded(packet: av.Packet) -> list[av.AudioFrame]:
    try:
        return [frame for frame in packet.decode() if isinstance(frame, av.AudioFrame)]
    except FFmpegError:
        return []


def _seconds(frame: av.AudioFrame) -> float:
    return frame.samples / frame.sample_rate


def _silence(like: av.AudioFrame, duration_s: float) -> Iterator[av.AudioFrame]:
    total = round(duration_s * like.sample_rate)
    for start in range(0, total, _SILENCE_SAMPLES):
        silence = av.AudioFrame(like.format.name, like.layout.name, min(_SILENCE_SAMPLES, total - start))
        silence.sample_rate = like.sample_rate
        for plane in silence.planes:
            plane.update(bytes(plane.buffer_size))
        yield silence
