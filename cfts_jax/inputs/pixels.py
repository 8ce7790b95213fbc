"""PIL images and arrays of any kind, as RGB bytes."""

import struct

import cv2
import numpy as np
from PIL import Image

from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError, blame

MAX_PIXELS = 170_000_000  # under the size at which Pillow refuses a file
SLAB_PIXELS = 2**20
ORIENTATION = 0x0112  # its EXIF tag
# Warnings are among them because the host program may have made errors of Pillow's.
DECODING_ERRORS = (
    *(ValueError, SyntaxError, EOFError, RuntimeError, TypeError, LookupError, ArithmeticError, struct.error),
    *(Image.DecompressionBombError, Warning, cv2.error),
)


def upright(pixels: Rgb, orientation: object) -> Rgb:
    if orientation in (5, 6, 7, 8):
        pixels = cv2.transpose(pixels)
    for flip, orientations in ((1, (2, 6)), (-1, (3, 7)), (0, (4, 8))):
        if orientation in orientations:
            return cv2.flip(pixels, flip)
    return pixels


def check_size(height: int, width: int, name: str) -> None:
    if not 0 < height * width <= MAX_PIXELS:
        raise InputError(f"{name}: {width} x {height} pixels; a picture must have from 1 to {MAX_PIXELS:,}")


def from_pillow(image: Image.Image, name: str, as_displayed: bool = True) -> Rgb:
    check_size(image.height, image.width, name)
    with blame(f"{name}: damaged", *DECODING_ERRORS):
        image.load()  # a TIFF turns itself as it loads, and then drops its orientation
    orientation = image.getexif().get(ORIENTATION) if as_displayed else None
    return upright(_as_rgb(image, name), orientation)


def _as_rgb(image: Image.Image, name: str) -> Rgb:
    if image.mode.startswith(("I", "F")):
        # Deep scans seldom use their whole range, and only contrast matters here.
        depths = np.nan_to_num(np.asarray(image, np.float32))
        return from_array(cv2.normalize(depths, depths, 0, 255, cv2.NORM_MINMAX).astype(np.uint8), name)
    # In slabs, so that no second copy of a large scan is ever whole.
    rows = max(1, SLAB_PIXELS // image.width)
    slabs = [(0, top, image.width, min(top + rows, image.height)) for top in range(0, image.height, rows)]
    backdrop = _backdrop(image, slabs) if image.has_transparency_data else None
    pixels = np.empty((image.height, image.width, 3), np.uint8)
    for box in slabs:
        slab = image.crop(box)
        if backdrop:
            slab = Image.alpha_composite(Image.new("RGBA", slab.size, backdrop), slab.convert("RGBA"))
        pixels[box[1] : box[3]] = np.asarray(slab.convert("RGB"))
    return pixels


def _backdrop(image: Image.Image, slabs: list[tuple[int, int, int, int]]) -> str:
    """Black or white, whichever is further from the ink."""
    counts = np.zeros(256)
    for box in slabs:
        slab = image.crop(box).convert("RGBA")
        counts += slab.convert("L").histogram(slab.getchannel("A"))
    return "black" if counts @ (np.arange(256) - 128) > 0 else "white"


def from_array(array: np.ndarray, name: str) -> Rgb:
    if array.ndim == 2:
        array = array[..., None]
    if array.ndim != 3 or array.shape[2] not in (1, 2, 3, 4):
        raise InputError(f"{name}: shape {array.shape} is not height x width, with 1 to 4 channels last")
    check_size(array.shape[0], array.shape[1], name)
    pixels = _as_bytes(array, name)
    if pixels.shape[2] in (2, 4):
        return from_pillow(Image.fromarray(pixels), name)
    return np.ascontiguousarray(pixels) if pixels.shape[2] == 3 else cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB)


def _as_bytes(array: np.ndarray, name: str) -> np.ndarray:
    """Scales from 0 to 1 or, failing that, from the fewest bits from 8 to 16 that hold every value."""
    if array.dtype == np.uint8:
        return array
    if array.dtype.kind not in "buif":
        raise InputError(f"{name}: {array.dtype} values are not pixels")
    lowest, highest = float(array.min()), float(array.max())
    if not (lowest >= -0.01 and highest <= 65535):
        raise InputError(f"{name}: values run from {lowest:g} to {highest:g}; expected 0 to 1, 255 or 65,535")
    white = 1 if highest < 1.5 else 2 ** max(8, int(highest).bit_length()) - 1
    return (array * np.float32(255 / white)).clip(0, 255).round().astype(np.uint8)
