"""Connected components as lists of cells, so that no later step touches a whole map."""

import itertools

import cv2
import numpy as np

Cells = tuple[np.ndarray, np.ndarray]  # rows and columns


def components(mask: np.ndarray, least_area: int = 1) -> list[Cells]:
    """The 4-connected components of a boolean map."""
    count, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)
    places = np.flatnonzero(mask)
    owners = labels.ravel()[places]
    order = np.argsort(owners, kind="stable")
    rows, columns = np.divmod(places[order], mask.shape[1])
    bounds = np.searchsorted(owners[order], np.arange(1, count + 1)).tolist()
    spans = itertools.pairwise(bounds)
    return [(rows[start:end], columns[start:end]) for start, end in spans if end - start >= least_area]


def subcomponents(cells: Cells, keep: np.ndarray) -> list[Cells]:
    """What a component falls into when only some of its cells are kept."""
    rows, columns = cells
    top, left = rows.min(), columns.min()
    mask = np.zeros((rows.max() - top + 1, columns.max() - left + 1), bool)
    mask[rows[keep] - top, columns[keep] - left] = True
    return [(rows + top, columns + left) for rows, columns in components(mask)]
