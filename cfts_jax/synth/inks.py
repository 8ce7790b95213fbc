"""What becomes of the ink of set type: bolder, hollow, outlined, dotted or worn."""

import cv2
import numpy as np

from cfts_jax.arrays import Grey
from cfts_jax.randomness import RandomGenerator

DOTS_IN_AN_EM = (9.5, 15)


def reweigh(rng: RandomGenerator, ink: Grey) -> Grey:
    """Sometimes makes the strokes of a sign bolder, or hollow."""
    kind = rng.random()
    if kind < 0.3:
        return cv2.dilate(ink, np.ones((rng.randint(1, 3), rng.randint(2, 3)), np.uint8))
    return cv2.subtract(cv2.dilate(ink, np.ones((5, 5), np.uint8)), ink) if kind < 0.32 else ink


def pick_halo(rng: RandomGenerator, ink: Grey) -> Grey | None:
    """Sometimes an outline or a shadow to paint under the ink."""
    kind = rng.random()
    if kind < 0.1:
        return cv2.dilate(ink, np.ones((rng.choice((3, 5, 7)),) * 2, np.uint8))
    return np.roll(ink, (rng.randint(-3, 4), rng.randint(-4, 4)), (0, 1)) if kind < 0.2 else None


def dotted(rng: RandomGenerator, ink: Grey, size: float) -> Grey:
    """As a dot-matrix printer or a board of lamps shows type of that size."""
    pitch = size / rng.uniform(*DOTS_IN_AN_EM)
    height, width = ink.shape
    grid = (max(1, round(width / pitch)), max(1, round(height / pitch)))
    coarse = cv2.resize(ink, grid, interpolation=cv2.INTER_AREA)
    lit = cv2.resize(
        (coarse > 0.38 * coarse.max()).astype(np.float32), (width, height), interpolation=cv2.INTER_NEAREST
    )
    across, down = (
        ((np.arange(side) * cells / side) % 1 - 0.5) ** 2 for side, cells in zip((width, height), grid, strict=True)
    )
    dots = ((rng.uniform(0.36, 0.58) - np.sqrt(across + down[:, None])) * pitch + 0.5).clip(0, 1)
    return (255 * lit * dots).astype(np.uint8)


def worn(rng: RandomGenerator, ink: Grey, size: float) -> Grey:
    """Paler in patches, as from a dry ribbon or on old paint."""
    height, width = ink.shape
    grain = size * rng.log_uniform(0.06, 0.5)
    patches = cv2.resize(rng.noise((2 + int(height / grain), 2 + int(width / grain))), (width, height))
    return cv2.multiply(ink, (0.85 + rng.uniform(0.15, 0.4) * patches).clip(0.1, 1), dtype=cv2.CV_8U)


def with_gamma(ink: Grey, gamma: float) -> Grey:
    """Renderers differ in how dark they make a partly covered pixel."""
    return cv2.LUT(ink, (255 * np.linspace(0, 1, 256) ** gamma).astype(np.uint8))


def spread(rng: RandomGenerator, ink: Grey, size: float) -> Grey:
    """Printed and scanned: the strokes swell or thin, and their edges grow ragged."""
    soft = cv2.GaussianBlur(ink, (0, 0), size * rng.uniform(0.012, 0.035))
    _, darkest, _, _ = cv2.minMaxLoc(soft)
    ragged = soft * (1 + rng.uniform(0.02, 0.2) * rng.noise(ink.shape)) / max(darkest, 1)
    return (255 * (0.5 + (ragged - rng.uniform(0.22, 0.48)) * rng.log_uniform(2, 20)).clip(0, 1)).astype(np.uint8)
