"""What Pelee-Text's detector trains on: words as quadrilaterals, matched to its priors."""

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import HARD_NEGATIVE, ILLEGIBLE, Label
from cfts_jax.arrays import Points, Quads
from cfts_jax.augment.mosaics import Tile
from cfts_jax.models.pelee_text import priors

IGNORED, BACKGROUND, TEXT = -1, 0, 1
MATCH = 0.5  # the intersection over union of upright boxes
NEAR_IGNORED = 0.3
LEAST_HEIGHT = 7  # pixels; smaller words are ignored
LEAST_SHOWN = 0.85  # of a word's height


def within(tile: Tile, labels: list[Label]) -> list[Label]:
    """A view's labels as quadrilaterals in its mosaic. A word cut short stays a word; a sliver is ignored."""
    size, origin = np.array(tile.size[::-1], np.float32), np.array([tile.left, tile.top], np.float32)
    kept = []
    for label in labels:
        if label.text != HARD_NEGATIVE and (label.polygon.max(0) > 0).all() and (label.polygon.min(0) < size).all():
            quad = geometry.enclosing_quad(label.polygon)
            shown = _shown_piece(quad, size) if label.legible else None
            text, quad = (ILLEGIBLE, quad.clip(0, size)) if shown is None else (label.text, shown)
            kept.append(Label(text, quad + origin))
    return kept


def _shown_piece(quad: Points, size: Points) -> Points | None:
    rails = geometry.rails_of(quad)
    length, height = geometry.distances_along(rails)[-1], geometry.height_of(rails)
    distances = np.linspace(0, length, 33)
    centres = geometry.rungs_at(rails, distances).mean(0)
    inside = distances[((centres >= 0) & (centres <= size)).all(1)]
    if height < LEAST_HEIGHT or len(inside) < 2 or inside[-1] - inside[0] < min(0.8 * length, 1.2 * height):
        return None
    piece = geometry.polygon_of(geometry.section(rails, inside[0], inside[-1]))
    shown, _ = cv2.intersectConvexConvex(piece, geometry.box_polygon(0, 0, *size))
    return piece if shown > LEAST_SHOWN * max(geometry.signed_area(piece), 4) else None


def box_targets(labels: list[Label], side: int) -> dict[str, np.ndarray]:
    """A prior is text if it overlaps a word by half, or is the best that a word has. Labels are quadrilaterals."""
    boxes = priors.prior_boxes(side, side)
    kinds, offsets = np.full(len(boxes), BACKGROUND, np.int8), np.zeros((len(boxes), 12), np.float16)
    low, high = (np.ascontiguousarray(boxes[:, :2].T + sign * boxes[:, 2:].T / 2) for sign in (-1, 1))
    areas, fits, owners = boxes[:, 2] * boxes[:, 3], np.zeros(len(boxes)), np.zeros(len(boxes), int)
    quads: Quads = np.array([label.polygon for label in labels], np.float32).reshape(-1, 4, 2)
    for index, (label, quad) in enumerate(zip(labels, quads, strict=True)):
        shared = _shared_areas(low, high, quad)
        overlaps = shared / (areas + np.ptp(quad, 0).prod() - shared)
        if label.legible:
            # A word's best prior outranks any other word's claim on it.
            overlaps[np.where(fits > 1, 0, overlaps).argmax()] += 1
            owners[overlaps > fits] = index
            fits = np.maximum(fits, overlaps)
        else:
            kinds[(overlaps > NEAR_IGNORED) | (shared > 0.5 * areas)] = IGNORED
    matched = fits >= MATCH
    kinds[matched], offsets[matched] = TEXT, priors.encode(quads[owners[matched]], boxes[matched])
    return {"kinds": kinds, "offsets": offsets}


def _shared_areas(low: np.ndarray, high: np.ndarray, quad: Points) -> np.ndarray:
    width, height = (np.minimum(high, quad.max(0)[:, None]) - np.maximum(low, quad.min(0)[:, None])).clip(0)
    return width * height
