"""Circles through curved text lines. Points are complex numbers, so that a product turns them."""

from dataclasses import dataclass

import numpy as np

from cfts_jax.arrays import Vector

FARTHEST_CENTRE = 2  # radii from the text's own centre
MOST_SCATTER = 0.45  # of the points about the circle, in text heights


@dataclass(frozen=True)
class Arc:
    """Polar coordinates in which the arc lies along the real axis."""

    centre: complex
    middle: complex  # from the centre to the middle of the arc

    @staticmethod
    def through(points: np.ndarray, weights: Vector, height: float) -> "Arc | None":
        """The best circle, if that is a plausible path for a line of text."""
        basis = np.stack([2 * points.real, 2 * points.imag, np.ones(len(points))])
        x, y, _ = np.linalg.solve(basis * weights @ basis.T + 1e-6 * np.eye(3), basis * weights @ abs(points) ** 2)
        offsets = points - complex(x, y)
        radius = float(weights @ abs(offsets))
        if radius < height or np.hypot(x, y) > FARTHEST_CENTRE * radius or abs(offsets).std() > MOST_SCATTER * height:
            return None
        # The cut in the angle goes through the widest opening of the ring.
        angles = np.sort(np.angle(offsets))
        openings = np.diff(angles, append=angles[0] + 2 * np.pi)
        return Arc(complex(x, y), -radius * np.exp(1j * (angles[openings.argmax()] + openings.max() / 2)))

    def unroll(self, points: np.ndarray) -> np.ndarray:
        relative = (points - self.centre) / self.middle
        return abs(self.middle) * (np.angle(relative) + 1j * (abs(relative) - 1))

    def roll(self, unrolled: np.ndarray) -> np.ndarray:
        relative = unrolled / abs(self.middle)
        return self.centre + self.middle * (1 + relative.imag) * np.exp(1j * relative.real)
