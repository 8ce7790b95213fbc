"""What cameras and scanners do to a picture."""

import cv2
import numpy as np

from cfts_jax.arrays import Grey, Rgb
from cfts_jax.randomness import RandomGenerator


def degrade(rng: RandomGenerator, image: Rgb | Grey, blur: float) -> Rgb | Grey:
    """Blur of up to about `blur` pixels, then noise and compression, each only some of the time."""
    height, width = image.shape[:2]
    kind = rng.random()
    if kind < 0.3:
        image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.3, 1) * blur)
    elif kind < 0.48:
        image = cv2.filter2D(image, -1, _streak(rng, blur))
    coarseness = rng.uniform(1, max(1, 1.7 * blur)) if rng.happens(0.55 if kind > 0.48 else 0.15) else 1
    if coarseness > 1.2:
        image = cv2.resize(image, (max(2, round(width / coarseness)), max(2, round(height / coarseness))))
    if rng.happens(0.5):
        image = cv2.addWeighted(image, 1, rng.noise(image.shape), rng.log_uniform(1, 9), 0, dtype=cv2.CV_8U)
    if rng.happens(0.35):
        image = compressed(image, rng.randint(25, 90))
    return cv2.resize(image, (width, height)) if coarseness > 1.2 else image


def pixelate(rng: RandomGenerator, image: Grey, rows: int) -> Grey:
    """As a screen or a fax shows it in so few rows, enlarged again."""
    height, width = image.shape
    small = cv2.resize(image, (max(2, round(width * rows / height)), rows), interpolation=cv2.INTER_AREA)
    if rng.happens(0.6):
        # Hinted and bitmap type is crisper than a photograph of its size.
        sharpness, (darkest, lightest) = rng.uniform(0.3, 1.5), cv2.minMaxLoc(image)[:2]
        small = cv2.addWeighted(small, 1 + sharpness, cv2.GaussianBlur(small, (0, 0), 0.8), -sharpness, 0)
        small = small.clip(int(darkest), int(lightest))
    if rng.happens(0.35):
        small = compressed(small, rng.randint(55, 95))
    return cv2.resize(small, (width, height))


def recolour(rng: RandomGenerator, image: Rgb) -> Rgb:
    """Changes hue, saturation, contrast and brightness in one pass."""
    mixing = np.eye(3)[rng.sample(range(3), 3)] if rng.happens(0.3) else np.eye(3)
    saturation = 0 if rng.happens(0.08) else rng.uniform(0.5, 1.3)
    mixing = saturation * mixing + (1 - saturation) / 3
    gain = rng.log_uniform(0.55, 1.3) * (-1 if rng.happens(0.12) else 1)
    offsets = 128 * (1 - gain) + rng.uniform(-35, 35) + rng.noise((3,)) * 5
    return cv2.transform(image, np.column_stack([gain * mixing, offsets]))


def shade(rng: RandomGenerator, image: Grey) -> Grey:
    """Uneven light and glare."""
    height, width = image.shape
    light = cv2.resize(rng.noise((rng.randint(1, 3), 2 + width // rng.randint(24, 96))), (width, height))
    strength = cv2.meanStdDev(image)[1].item() * rng.uniform(0.1, 0.9)
    return cv2.addWeighted(image, 0.8, light, strength, 25, dtype=cv2.CV_8U)


def compressed(image: Rgb | Grey, quality: int) -> Rgb | Grey:
    _, encoded = cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, quality))
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_UNCHANGED))


def _streak(rng: RandomGenerator, blur: float) -> np.ndarray:
    reach = max(1, round(rng.uniform(0.8, 2) * blur))
    kernel = np.zeros((2 * reach + 1,) * 2, np.uint8)
    x, y = (reach, rng.randint(-reach, reach))[:: 1 if rng.happens(0.7) else -1]
    cv2.line(kernel, (reach - x, reach - y), (reach + x, reach + y), (1,))
    return kernel.astype(np.float32) / np.count_nonzero(kernel)
