"""Words as rails: a top and a bottom edge in reading direction, joined by rungs.

Coordinates are continuous: pixel (0, 0) covers the square from (0, 0) to (1, 1).
"""

import cv2
import numpy as np

from cfts_jax.arrays import Bands, Points, Quads, Rails, Vector

SUBPIXEL_BITS = 4


def norm(vectors: Points) -> Vector:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def with_even_corners(polygon: Points) -> Points:
    if len(polygon) % 2 == 0:
        return polygon
    following = np.roll(polygon, -1, 0)
    longest = int(norm(following - polygon).argmax())
    return np.insert(polygon, longest + 1, (polygon[longest] + following[longest]) / 2, 0)


def rails_of(polygon: Points) -> Rails:
    polygon = with_even_corners(polygon)
    half = len(polygon) // 2
    return np.array([polygon[:half], polygon[: half - 1 : -1]])


def polygon_of(rails: Rails) -> Points:
    return np.concatenate([rails[0], rails[1, ::-1]])


def quads_of(rails: Rails) -> Quads:
    """The pieces between neighbouring rungs."""
    return np.stack([rails[0, :-1], rails[0, 1:], rails[1, 1:], rails[1, :-1]], 1)


def box_polygon(left: float, top: float, right: float, bottom: float) -> Points:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], np.float32)


def signed_area(polygon: Points) -> float:
    """Positive when the polygon runs clockwise on screen."""
    x, y = polygon.T.astype(np.float64)
    return float(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def enclosing_quad(polygon: Points) -> Points:
    """A quadrilateral as it is; for any other polygon, the least rectangle, from the corner nearest its first."""
    if len(polygon) == 4:
        return polygon
    quad = cv2.boxPoints(cv2.minAreaRect(polygon.astype(np.float32)))
    return np.roll(quad, -int(norm(quad - polygon[0]).argmin()), 0)


def height_of(rails: Rails) -> float:
    return float(norm(rails[1] - rails[0]).sum()) / rails.shape[1]


def distances_along(rails: Rails) -> Vector:
    """How far each rung is from the first, along the centre line."""
    centres = (rails[0] + rails[1]) / 2
    distances = np.zeros(len(centres))
    np.cumsum(np.maximum(norm(centres[1:] - centres[:-1]), 1e-3), out=distances[1:])
    return distances


def rungs_at(rails: Rails, distances: Vector) -> Rails:
    """Rungs at the given distances along the centre line, which goes straight on past its ends."""
    known = distances_along(rails)
    piece = np.searchsorted(known[1:-1], distances)
    share = ((distances - known[piece]) / (known[piece + 1] - known[piece]))[:, None].astype(np.float32)
    return rails[:, piece] * (1 - share) + rails[:, piece + 1] * share


def section(rails: Rails, start: float, end: float) -> Rails:
    """The stretch between two distances, with the bends that lie in it."""
    known = distances_along(rails)[1:-1]
    return rungs_at(rails, np.array([start, *known[(known > start) & (known < end)], end]))


def across(rails: Rails, top: float, bottom: float) -> Rails:
    """New rails at two fractions of the way from the top edge to the bottom edge."""
    rungs = rails[1] - rails[0]
    return np.array([rails[0] + top * rungs, rails[0] + bottom * rungs])


def turned_over(rails: Rails) -> Rails:
    return rails[::-1, ::-1]


def transform(matrix: np.ndarray, points: Points) -> Points:
    """Applies an affine (2 x 3) or a projective (3 x 3) matrix."""
    moved = points @ matrix[:, :2].T + matrix[:, 2]
    return (moved if len(matrix) == 2 else moved[..., :2] / moved[..., 2:]).astype(np.float32)


def on_pixel_centres(matrix: np.ndarray) -> np.ndarray:
    """The same transform for OpenCV, whose integer coordinates are the centres of pixels."""
    shifted = matrix.astype(np.float64)
    shifted[:, 2] += shifted[:, :2].sum(1) / 2
    shifted[:2] -= 0.5 * (shifted[2] if len(matrix) == 3 else np.array([0, 0, 1]))
    return shifted


def are_straight(words: Bands, tolerance: float = 0.12) -> np.ndarray:
    """Whether no corner strays from between its word's end rungs by `tolerance` text heights."""
    distances = norm(np.diff(words.mean(1), axis=1, prepend=words[:, :, :1].mean(1))).cumsum(1)
    shares = (distances / distances[:, -1:].clip(1e-3))[:, None, :, None]
    straight = words[:, :, :1] + (words[:, :, -1:] - words[:, :, :1]) * shares
    return norm(words - straight).max((1, 2)) <= tolerance * norm(words[:, 1] - words[:, 0]).mean(1)


def simplified(rails: Rails) -> Rails:
    return rails[:, [0, -1]] if rails.shape[1] > 2 and are_straight(rails[None])[0] else rails


def with_rungs(rails: Rails, count: int) -> Rails:
    return rails if rails.shape[1] == count else rungs_at(rails, np.linspace(0, distances_along(rails)[-1], count))


def fill(canvas: np.ndarray, polygon: Points, value: int) -> None:
    """Fills a polygon whose corners lie between pixels."""
    fill_each(canvas, polygon[None], value)


def fill_each(canvas: np.ndarray, polygons: np.ndarray, values: int | np.ndarray) -> None:
    """One after another, since OpenCV leaves out where those of one call overlap."""
    all_corners = np.rint((polygons - 0.5) * 2**SUBPIXEL_BITS).astype(np.int32)
    for corners, value in zip(all_corners, np.broadcast_to(values, len(polygons)).tolist(), strict=True):
        cv2.fillPoly(canvas, [corners], (value,), shift=SUBPIXEL_BITS)
