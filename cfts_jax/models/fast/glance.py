"""Where a glance at a reduced picture calls for a closer look: wherever it shows text too small to judge."""

import cv2
import numpy as np

from cfts_jax.activations import logit
from cfts_jax.models.fast import layout

FAINT = 0.1  # the region value from which a cell may hold text
SURROUNDINGS = 3  # cells


def places_to_look(outputs: np.ndarray, legible_height: float) -> np.ndarray:
    """Boxes that do not touch, as left, top, right and bottom in the finder's cells. No box cuts through a line."""
    marked = outputs[..., layout.REGION].max(2) > logit(FAINT)
    small = marked & (outputs[..., layout.SHAPE.start] < np.log(legible_height / layout.USUAL_HEIGHT))
    mask = cv2.dilate(marked.view(np.uint8), np.ones((2 * SURROUNDINGS + 1,) * 2, np.uint8))
    while True:
        _, owners, measures, _ = cv2.connectedComponentsWithStats(mask)
        left, top, width, height, area = measures[np.unique(owners[small])].T
        boxes = np.stack([left, top, left + width, top + height], 1)
        if (area == width * height).all():
            return boxes
        # A filled box may reach other text, which then joins it.
        for left, top, right, bottom in boxes.tolist():
            mask[top:bottom, left:right] = 1
