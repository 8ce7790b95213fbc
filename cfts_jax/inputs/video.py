"""The frames of a video. A damaged one gives what it can, and then an error."""

import io
import threading
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

import av
import av.logging
import numpy as np
from av.container import InputContainer

from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError, blame
from cfts_jax.inputs.images import UnknownFormatError
from cfts_jax.inputs.page import Page, plausible_aspect
from cfts_jax.inputs.pixels import DECODING_ERRORS, MAX_PIXELS, check_size
from cfts_jax.machine import usable_cores

# Real containers only: FFmpeg's playlists and scripts would open other files.
CONTAINERS = {"format_whitelist": "mov,avi,matroska,mpegts,mpeg,flv,asf,ogg", "protocol_whitelist": "none"}
DECODING = {"err_detect": "explode", "max_pixels": str(MAX_PIXELS)}  # the default is to paint over damage
ROUNDING = 1e-6  # seconds
UNKNOWN_LENGTH = 2**32 - 1  # as in an AVI that was written to a pipe
_LOG_LOCK = threading.Lock()


def pages(file: BinaryIO, name: str, every: float) -> Iterator[Page]:
    """One frame in `every` seconds."""
    damage: list[str] = []
    with _open(file, name) as video, blame(name, av.FFmpegError):
        stream, due = video.streams.video[0], 0.0
        check_size(max(stream.cctx.height, 1), max(stream.cctx.width, 1), name)  # some learn theirs from a frame
        aspect = plausible_aspect(1 / float(stream.sample_aspect_ratio or 1))
        number = 0
        for number, (seconds, frame) in enumerate(_timed(video, _frames(video, damage)), 1):
            if not every or seconds >= due - ROUNDING:
                due = (int(seconds / every + ROUNDING) + 1) * every if every else 0
                turns = round(frame.rotation / 90)
                load, pixels = partial(_as_displayed, frame, turns, name), frame.width * frame.height
                yield Page(load, pixels, aspect ** (-1 if turns % 2 else 1), number=number, seconds=round(seconds, 3))
        container = video.format.name
    if not number:
        raise InputError(f"{name}: not a video that can be decoded")
    if container == "avi":
        damage += _riff_damage(file)
    elif container.startswith("matroska") and not damage:
        damage += _logged_damage(file, name)
    if damage:
        raise InputError(f"{name}: damaged or cut short ({damage[0]}); {number:,} frames could be decoded")


def _open(file: BinaryIO, name: str) -> InputContainer:
    file.seek(0)
    try:
        video = av.open(_Unnamed(file), "r", container_options=CONTAINERS)
    except av.FFmpegError, OSError:
        raise UnknownFormatError(f"{name}: damaged, or not a video in a known container") from None
    if not video.streams.video or video.streams.video[0].cctx is None:
        video.close()
        raise UnknownFormatError(f"{name}: holds no video that can be decoded")
    return video


class _Unnamed:
    """A file without its name, from which FFmpeg would guess a format. A seek that fails is FFmpeg's to deal with."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.read, self.tell = file, file.read, file.tell

    def seek(self, offset: int, whence: int = 0) -> int:
        try:
            return self._file.seek(offset, whence)
        except OSError, ValueError, OverflowError:
            return -1


def _frames(video: InputContainer, damage: list[str]) -> Iterator[av.VideoFrame]:
    stream = video.streams.video[0]
    decoder = stream.cctx
    decoder.options, decoder.thread_type, decoder.thread_count = dict(DECODING), "AUTO", min(usable_cores(), 8)
    packets, listed = 0, len(stream.index_entries) if video.format.name.startswith(("avi", "mov")) else 0
    awaits_key_frame = "mpeg" in video.format.name  # a recorded broadcast starts anywhere
    for packet in video.demux(stream):
        packets += packet.dts is not None or packet.size > 0
        if awaits_key_frame := awaits_key_frame and not packet.is_keyframe:
            continue
        if packet.is_corrupt:
            damage.append("a frame is incomplete")
        try:
            yield from decoder.decode(packet)
        except av.FFmpegError:
            damage.append("a frame cannot be decoded")
            decoder.flush_buffers()
            awaits_key_frame = True
    if packets < listed:
        damage.append(f"its index lists {listed:,} frames")


def _riff_damage(file: BinaryIO) -> list[str]:
    """An AVI's index comes last, so one that is cut short has none. But each of its sections begins with its size."""
    place, size = 0, file.seek(0, io.SEEK_END)
    while file.seek(place) < size and (head := file.read(8)).startswith(b"RIFF"):
        if (length := int.from_bytes(head[4:], "little")) == UNKNOWN_LENGTH:
            break
        place += 8 + length
    return [f"it should have {place:,} bytes"] if place > size else []


def _timed(video: InputContainer, frames: Iterator[av.VideoFrame]) -> Iterator[tuple[float, av.VideoFrame]]:
    """Seconds from the first frame. An AVI has only decoding times, and none for the frames that come out last."""
    stream = video.streams.video[0]
    first, seconds, interval = None, None, 1 / float(stream.guessed_rate or 25)
    for frame in frames:
        if (ticks := frame.dts if video.format.name == "avi" else frame.pts) is None:
            seconds = 0.0 if seconds is None else seconds + interval
        else:
            first = ticks if first is None else first
            seconds = float((ticks - first) * (stream.time_base or 0))
        yield seconds, frame


def _as_displayed(frame: av.VideoFrame, turns: int, name: str) -> Rgb:
    with blame(name, av.FFmpegError, *DECODING_ERRORS):
        return np.ascontiguousarray(np.rot90(frame.to_ndarray(format="rgb24"), turns), np.uint8)


def _logged_damage(file: BinaryIO, name: str) -> list[str]:
    """FFmpeg steps over holes in Matroska and WebM, and tells only its log. That is the host's, so it is put back."""
    with _open(file, name) as video, _LOG_LOCK, av.logging.Capture() as log:
        level, skipping = av.logging.get_level(), av.logging.get_skip_repeated()
        av.logging.set_level(av.logging.ERROR)
        av.logging.set_skip_repeated(False)
        try:
            with blame(name, av.FFmpegError):
                for _ in video.demux():
                    pass
        finally:
            av.logging.set_level(level)
            av.logging.set_skip_repeated(skipping)
    return [message.strip() for _, author, message in log if "matroska" in author]
