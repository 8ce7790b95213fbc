"""Where a glance at a reduced picture calls for a closer look: wherever it shows text too small to judge."""

import cv2
import numpy as np

from cfts_jax.activations import logit
from cfts_jax.arrays import PIXEL_ZERO, Rgb
from cfts_jax.models.fast import layout
from cfts_jax.models.fast.text_lines import TextLines

FAINT = 0.1  # the region value from which a cell may hold text
TEXT, SMALL_TEXT = 1, 2
SURROUNDINGS = 3  # cells
GRID = 8  # pixels
WIDTHS = (1, 1.5, 2, 3, 5)  # that a collage may have, in its widest part's


def marks_of(outputs: np.ndarray, legible_height: float) -> np.ndarray:
    """For each of the finder's cells: 0, TEXT or SMALL_TEXT."""
    marked = (outputs > logit(FAINT))[..., layout.REGION].view(np.uint32)[..., 0] > 0  # any of four booleans
    small = marked & (outputs[..., layout.SHAPE.start] < np.log(legible_height / layout.USUAL_HEIGHT))
    return marked.view(np.uint8) + small


def places_to_look(marks: np.ndarray) -> np.ndarray:
    """Boxes that do not touch, as left, top, right and bottom in the finder's cells. No box cuts through a line."""
    mask, small = cv2.dilate(marks, np.ones((2 * SURROUNDINGS + 1,) * 2, np.uint8)), marks == SMALL_TEXT
    while True:
        _, owners, measures, _ = cv2.connectedComponentsWithStats(mask)
        left, top, width, height, area = measures[np.unique(owners[small])].T
        boxes = np.stack([left, top, left + width, top + height], 1)
        if (area == width * height).all():
            return boxes
        # A filled box may reach other text, which then joins it.
        for left, top, right, bottom in boxes.tolist():
            mask[top:bottom, left:right] = 1


class Collage:
    """Parts of a picture on shelves in one smaller picture, so that the finder and its decoding run once."""

    def __init__(self, image: Rgb, boxes: np.ndarray) -> None:
        sizes = boxes[:, 2:] - boxes[:, :2]
        # Each part keeps its place within the finder's cells, and is extended by its own edge.
        rooms = -(-sizes // GRID) * GRID
        widest = int(rooms[:, 0].max())
        corners = min(
            (_shelved(rooms, int(widest * share)) for share in WIDTHS), key=lambda at: (at + rooms).max(0).prod()
        )
        width, height = (corners + rooms).max(0)
        self.pixels = np.full((height, width, 3), PIXEL_ZERO, np.uint8)
        for (left, top, right, bottom), (x, y), (across, down) in zip(boxes, corners, rooms, strict=True):
            borders = (0, down - (bottom - top), 0, across - (right - left))
            self.pixels[y : y + down, x : x + across] = cv2.copyMakeBorder(
                image[top:bottom, left:right], *borders, cv2.BORDER_REPLICATE
            )
        self._cells = -(-np.array(image.shape[:2]) // layout.CELL)
        self._places, self._shifts = np.hstack([corners, corners + sizes]), (boxes[:, :2] - corners).astype(np.float32)

    def spread(self, marks: np.ndarray) -> np.ndarray:
        """From the collage's cells to the picture's."""
        spread = np.zeros(self._cells, np.uint8)
        corners = (self._places[:, :2] + self._shifts).astype(int) // layout.CELL
        for (left, top, right, bottom), (x, y) in zip(-(-self._places // layout.CELL), corners, strict=True):
            spread[y : y + bottom - top, x : x + right - left] = marks[top:bottom, left:right]
        return spread

    def in_the_picture(self, lines: TextLines) -> TextLines:
        inside = are_inside(lines, self._places)
        return TextLines(lines.bands + self._shifts[inside.argmax(1), None, None], lines.scores)[inside.sum(1) > 0]


def are_inside(lines: TextLines, boxes: np.ndarray) -> np.ndarray:
    """For each line and each box, whether the line's centre is in it."""
    centres = lines.bands.mean((1, 2))[:, None]
    return ((centres >= boxes[:, :2]) & (centres < boxes[:, 2:])).all(2)


def _shelved(rooms: np.ndarray, width: int) -> np.ndarray:
    """The top left corner of each, the tallest first."""
    corners, x, y, shelf = np.zeros_like(rooms), 0, 0, 0
    for index in np.argsort(-rooms[:, 1], kind="stable").tolist():
        across, down = rooms[index].tolist()
        if x + across > width:
            x, y, shelf = 0, y + shelf, 0
        corners[index], x, shelf = (x, y), x + across, max(shelf, down)
    return corners
