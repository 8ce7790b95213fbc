"""The part of a picture that is to be read."""

import math
from collections.abc import Sequence

from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError

Region = Sequence[float]  # left, top, right and bottom, in pixels of the picture as displayed


def check_region(region: Region | None) -> None:
    if region is None:
        return
    if len(region) != 4 or not all(0 <= start < end < math.inf for start, end in (region[::2], region[1::2])):
        raise InputError(f"a region is left, top, right and bottom, in pixels from the top left, not {_named(region)}")
    if max(region) <= 1:
        raise InputError(f"a region is in pixels, not in shares of the picture as {_named(region)} is")


def part_of(image: Rgb, region: Region | None, name: str) -> tuple[Rgb, tuple[int, int]]:
    """With the place of its top left corner. A region may reach beyond the picture."""
    if region is None:
        return image, (0, 0)
    (left, top), (right, bottom) = map(math.floor, region[:2]), map(math.ceil, region[2:])
    if not (part := image[top:bottom, left:right]).size:
        size = f"{image.shape[1]} x {image.shape[0]}"
        raise InputError(f"{name}: the region {_named(region)} lies outside its {size} pixels")
    return part, (left, top)


def _named(region: Region) -> str:
    return ",".join(f"{edge:g}" for edge in region)
