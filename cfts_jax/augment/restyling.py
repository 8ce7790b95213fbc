"""Changes that make a photographed word look like another of the same spelling, so that none is learnt by heart."""

import cv2
import numpy as np

from cfts_jax.arrays import Grey
from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth.inks import with_gamma

# The shares of strips that get each change.
WARPED, REWEIGHED, TONED, GHOSTED, SHARPENED = 0.5, 0.25, 0.4, 0.08, 0.2
WARP_REACH, WARP_PITCH = (0.4, 1.3), (9, 22)  # in pixels


def warped(rng: RandomGenerator, strip: Grey) -> Grey:
    """Bends the strokes a little, each its own way."""
    height, width = strip.shape
    pitch = rng.uniform(*WARP_PITCH)
    knots = rng.noise((2 + int(height / pitch), 2 + int(width / pitch), 2)) * rng.uniform(*WARP_REACH)
    places = cv2.resize(knots, (width, height), interpolation=cv2.INTER_CUBIC)
    places[..., 0] += np.arange(width, dtype=np.float32)
    places[..., 1] += np.arange(height, dtype=np.float32)[:, None]
    return cv2.remap(strip, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def restyled(rng: RandomGenerator, strip: Grey) -> Grey:
    if rng.happens(WARPED):
        strip = warped(rng, strip)
    if rng.happens(REWEIGHED):
        change, share = rng.choice((cv2.erode, cv2.dilate)), rng.uniform(0.4, 1)
        kernel = np.ones(rng.choice(((2, 2), (1, 2), (2, 1))), np.uint8)
        strip = cv2.addWeighted(strip, 1 - share, change(strip, kernel), share, 0)
    return developed(rng, strip)


def developed(rng: RandomGenerator, strip: Grey) -> Grey:
    """What a camera adds: a second image from shake, a tone curve, and the halos of sharpening."""
    if rng.happens(GHOSTED):
        ghost, share = np.roll(strip, (rng.randint(-2, 2), rng.randint(-3, 3)), (0, 1)), rng.uniform(0.2, 0.45)
        strip = cv2.addWeighted(strip, 1 - share, ghost, share, 0)
    if rng.happens(TONED):
        darkest, lightest = cv2.minMaxLoc(strip)[:2]
        gain = 200 / max(lightest - darkest, 20)
        strip = with_gamma(cv2.addWeighted(strip, gain, strip, 0, 28 - gain * darkest), rng.log_uniform(0.5, 2))
    if rng.happens(SHARPENED):
        strength = rng.uniform(0.5, 2)
        strip = cv2.addWeighted(strip, 1 + strength, cv2.GaussianBlur(strip, (0, 0), rng.uniform(1, 3)), -strength, 0)
    return strip


def over_a_texture(rng: RandomGenerator, strip: Grey, texture: Grey) -> Grey:
    """As behind glass that mirrors something else. `texture` has the strip's size."""
    (_, contrast), (mean, busyness) = cv2.meanStdDev(strip), cv2.meanStdDev(texture)
    gain = rng.uniform(0.15, 0.55) * contrast.item() / (busyness.item() + 4)
    return cv2.addWeighted(strip, 0.8, texture, gain, 25 - gain * mean.item())
