"""Standing the characters of a vertical line up again, so that the reader need know each shape only one way round."""

import cv2
import numpy as np

from cfts_jax.arrays import Grey, Vector
from cfts_jax.strips import FRAME, STRIP_HEIGHT, STRIP_STRETCH

CELL_FRAMES = 9  # odd, so that a character's middle is a frame's
CELL = CELL_FRAMES * FRAME


def stood_up(strip: Grey, middles: Vector) -> Grey:
    """A strip with a cell for the character at each of those columns."""
    along = (np.arange(STRIP_HEIGHT) + 0.5 - STRIP_HEIGHT / 2) * STRIP_STRETCH - 0.5
    across = STRIP_HEIGHT / 2 - (np.arange(CELL) + 0.5 - CELL / 2) / STRIP_STRETCH - 0.5
    columns = (along[:, None] + middles.repeat(CELL)).astype(np.float32)
    rows = np.tile(across, (STRIP_HEIGHT, len(middles))).astype(np.float32)
    return cv2.remap(strip, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
