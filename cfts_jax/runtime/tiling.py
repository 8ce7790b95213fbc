"""Running a network over a picture of any size, in bounded memory."""

from collections.abc import Callable, Iterator
from itertools import product

import cv2
import numpy as np

from cfts_jax.arrays import Rgb


def run_tiled(
    network: Callable[[np.ndarray], np.ndarray],
    image: np.ndarray,
    cell: tuple[int, int],
    multiple: tuple[int, int],
    tile: int,
    overlap: int,
) -> np.ndarray:
    """The network has one output for each `cell` of pixels, and takes sides that are a `multiple`."""
    height, width = image.shape[:2]
    rows, columns = -(-height // cell[0]), -(-width // cell[1])
    if height <= tile and width <= tile:
        return np.asarray(network(padded(image, multiple)[None]))[0, :rows, :columns]
    outputs = None
    for (top, row, end_row), (left, column, end_column) in product(
        _spans(height, tile, overlap), _spans(width, tile, overlap)
    ):
        part = np.asarray(network(padded(image[top : top + tile, left : left + tile], multiple)[None]))[0]
        if outputs is None:
            outputs = np.empty((rows, columns, part.shape[2]), part.dtype)
        window = outputs[row // cell[0] : end_row // cell[0], column // cell[1] : end_column // cell[1]]
        window[:] = part[(row - top) // cell[0] :, (column - left) // cell[1] :][: len(window), : window.shape[1]]
    assert outputs is not None
    return outputs


def _spans(length: int, tile: int, overlap: int) -> Iterator[tuple[int, int, int]]:
    """Where each tile begins, and the stretch for which its outputs are used."""
    starts = range(0, max(length - 2 * overlap, 1), tile - 2 * overlap)
    for start in starts:
        yield start, start + overlap if start else 0, start + tile - (overlap if start != starts[-1] else 0)


def padded(image: Rgb, multiple: tuple[int, int]) -> Rgb:
    below, right = -image.shape[0] % multiple[0], -image.shape[1] % multiple[1]
    if not below and not right:
        return np.ascontiguousarray(image)
    grown = cv2.copyMakeBorder(image, 0, below, 0, right, cv2.BORDER_REPLICATE)
    return grown.reshape(*grown.shape[:2], -1)


def rescaled(image: Rgb, scale: float) -> Rgb:
    if scale == 1:
        return image
    size = (max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale)))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
