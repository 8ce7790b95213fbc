"""Filling polygons whose corners lie between pixels."""

import cv2
import numpy as np

from cfts_jax.arrays import Points

SUBPIXEL_BITS = 4


def fill(canvas: np.ndarray, polygon: Points, value: int) -> None:
    corners = np.rint((polygon - 0.5) * 2**SUBPIXEL_BITS).astype(np.int32)
    cv2.fillPoly(canvas, [corners], (value,), shift=SUBPIXEL_BITS)
