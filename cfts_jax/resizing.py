"""Scaling and padding pictures."""

import cv2
import numpy as np

from cfts_jax.arrays import Rgb


def padded(image: Rgb, multiple: tuple[int, int]) -> Rgb:
    below, right = -image.shape[0] % multiple[0], -image.shape[1] % multiple[1]
    if not below and not right:
        return np.ascontiguousarray(image)
    grown = cv2.copyMakeBorder(image, 0, below, 0, right, cv2.BORDER_REPLICATE)
    return grown.reshape(*grown.shape[:2], -1)


def rescaled(image: Rgb, scale: float) -> Rgb:
    if scale == 1:
        return image
    size = (max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale)))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)


def with_square_pixels(image: Rgb, aspect: float) -> Rgb:
    """`aspect` is a pixel's height over its width. The coarser direction is stretched, so that nothing is lost."""
    return image if aspect == 1 else cv2.resize(image, None, fx=max(1, 1 / aspect), fy=max(1, aspect))
