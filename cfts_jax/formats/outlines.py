"""Whether numbers from a file can be an outline."""

import re
from typing import Any

import numpy as np

from cfts_jax import geometry
from cfts_jax.arrays import Points

FARTHEST = 10_000_000  # pixels
QUAD = 4  # corners
MOST_TEXT_PAIRS = 4  # of the groups of digits in a number
MOST_TAPER = 3  # how many times taller one end of a word may be than the other
LEAST_PARALLEL = 0.7  # the cosine between a piece's top and bottom edges
_GROUPED_NUMBER = re.compile(r"\s*[-+]?\d{1,3}(,\d{2,3})*,\d{3}(?![\d,])")


def checked_points(points: Any) -> Points:
    array = np.array(points, float)
    if array.ndim != 2 or array.shape[1] != 2:
        raise ValueError("the outline is not a list of [x, y] points")
    if not (abs(array) <= FARTHEST).all():
        raise ValueError(f"a coordinate is not a number from -{FARTHEST:,} to {FARTHEST:,}")
    return array.astype(np.float32)


def corner_count(points: Points, texts: list[str], polygons_expected: bool) -> int:
    """How many of a line's leading pairs of numbers are corners. `texts` has the rest of the line after each pair.

    A text such as "12,345,678 EUR" begins with what could be a corner, so the outline's shape has to decide.
    """
    if (most := len(points)) <= QUAD or is_surely_polygon(points, texts[-1]):
        return most
    takes_all = most % 2 == 0 and _has_rails(points)
    if polygons_expected and takes_all:
        return most
    shorter = range(max(QUAD, most - MOST_TEXT_PAIRS + most % 2), most, 2)
    before_numbers = [
        count for count in shorter if _GROUPED_NUMBER.match(texts[count - 1]) and _has_rails(points[:count])
    ]
    if len(fitting := before_numbers + [most] * takes_all) == 1:
        return fitting[0]
    if (
        not fitting
        and (most == QUAD + 1 or not polygons_expected)
        and not _is_near(points[QUAD], points[:QUAD])
        and _has_rails(points[:QUAD])
    ):
        return QUAD
    if not fitting and polygons_expected:
        return most
    raise ValueError("it is not clear where the corners end and the text begins; put the text in quotes")


def is_surely_polygon(points: Points, text: str) -> bool:
    """Its text carries on no number, and its fifth corner does not lie far outside a quadrilateral."""
    if len(points) <= QUAD or not text.strip() or text.strip()[0].isdigit():
        return False
    return text.lstrip().startswith('"') or not _has_rails(points[:QUAD]) or _is_near(points[QUAD], points[:QUAD])


def _has_rails(polygon: Points) -> bool:
    """A top and a bottom edge that run side by side."""
    top, bottom = geometry.rails_of(polygon)
    along_top, along_bottom, heights = np.diff(top, axis=0), np.diff(bottom, axis=0), geometry.norm(bottom - top)
    lengths = geometry.norm(along_top) * geometry.norm(along_bottom)
    parallel = (along_top * along_bottom).sum(1) >= LEAST_PARALLEL * lengths
    return bool(parallel.all() and heights.max() <= MOST_TAPER * heights.min())


def _is_near(point: Points, quad: Points) -> bool:
    reach = geometry.norm(quad[0] - quad[-1])
    return bool(((point >= quad.min(0) - reach) & (point <= quad.max(0) + reach)).all())
