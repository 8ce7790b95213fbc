"""Running a network over a picture of any size, in bounded memory."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from cfts_jax.resizing import padded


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
        piece = np.asarray(network(padded(image[top : top + tile, left : left + tile], multiple)[None]))[0]
        if outputs is None:
            outputs = np.empty((rows, columns, piece.shape[2]), piece.dtype)
        window = outputs[row // cell[0] : end_row // cell[0], column // cell[1] : end_column // cell[1]]
        window[:] = piece[(row - top) // cell[0] :, (column - left) // cell[1] :][: len(window), : window.shape[1]]
    assert outputs is not None
    return outputs


def _spans(length: int, tile: int, overlap: int) -> Iterator[tuple[int, int, int]]:
    """Where each tile begins, and the stretch for which its outputs are used."""
    starts = range(0, max(length - 2 * overlap, 1), tile - 2 * overlap)
    for start in starts:
        yield start, start + overlap if start else 0, start + tile - (overlap if start != starts[-1] else 0)
