"""A film that Chromium can show as its camera."""

from collections.abc import Iterable
from pathlib import Path

import cv2

from cfts_jax.arrays import Rgb

WIDTH, HEIGHT, RATE = 640, 480, 30


def write_camera(file: Path, frames: Iterable[Rgb]) -> Path:
    """Each frame fills the film's, losing its sides or its top and bottom."""
    with file.open("wb") as film:
        film.write(f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F{RATE}:1 Ip A1:1 C420jpeg\n".encode())
        for frame in frames:
            scale = max(WIDTH / frame.shape[1], HEIGHT / frame.shape[0])
            scaled = cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            top, left = (scaled.shape[0] - HEIGHT) // 2, (scaled.shape[1] - WIDTH) // 2
            planes = cv2.cvtColor(scaled[top : top + HEIGHT, left : left + WIDTH], cv2.COLOR_RGB2YUV_I420)
            film.write(b"FRAME\n" + planes.tobytes())
    return file
