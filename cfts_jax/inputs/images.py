"""Pictures from wherever users have them, as RGB arrays."""

import io
import os
import warnings
from pathlib import Path
from typing import IO, Any

import cv2
import numpy as np
import simplejpeg
from PIL import Image, ImageOps, UnidentifiedImageError

from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError, blame

Picture = str | os.PathLike[str] | bytes | Image.Image | np.ndarray

MAX_PIXELS = 170_000_000  # under the size at which Pillow refuses a file
FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM")
IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif", ".ppm", ".pgm", ".heic", ".heif")
SLAB_PIXELS = 2**20
ORIENTATION = 0x0112  # its EXIF tag
HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"mif1", b"msf1")
DECODING_ERRORS = (ValueError, SyntaxError, EOFError, RuntimeError, TypeError, Image.DecompressionBombError)

# Pillow warns from half its limit on; ours is checked before anything is decoded.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
# Odd metadata does no harm, and where it comes with damage, our error says so in one line.
warnings.filterwarnings("ignore", category=UserWarning, module="PIL.TiffImagePlugin")


def images_in(folder: Path, suffixes: tuple[str, ...] = IMAGE_SUFFIXES) -> list[Path]:
    return sorted(
        file for file in folder.glob("*") if file.suffix.lower() in suffixes and not file.name.startswith(".")
    )


def encode_image(image: np.ndarray, image_format: str, **options: Any) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(image).save(buffer, image_format, **options)
    return buffer.getvalue()


def name_of(picture: Picture) -> str:
    if isinstance(picture, str | os.PathLike):
        return os.fspath(picture)
    if isinstance(picture, bytes):
        return "the image bytes"
    return "the array" if isinstance(picture, np.ndarray) else "the PIL image"


def opened(source: str | os.PathLike[str] | bytes) -> IO[bytes]:
    return io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb")


def load_image(picture: Picture, as_displayed: bool = True, name: str | None = None) -> Rgb:
    """`as_displayed` applies the EXIF orientation, which the labels of public data sets do not follow."""
    name = name or name_of(picture)
    if isinstance(picture, np.ndarray):
        return _from_array(picture, name)
    if not isinstance(picture, str | os.PathLike | bytes | Image.Image):
        raise TypeError(f"expected a path, bytes, a PIL image or an array, not {type(picture).__name__}")
    with blame(name, *DECODING_ERRORS):
        if isinstance(picture, Image.Image):
            return from_pillow(picture, name, as_displayed)
        with opened(picture) as file:
            image = open_image(file, name)
            if image.format in ("JPEG", "MPO") and image.mode in ("RGB", "L"):
                check_size(image.height, image.width, name)
                file.seek(0)
                try:
                    pixels = simplejpeg.decode_jpeg(file.read())  # nearly twice Pillow's speed on a large photograph
                    return _upright(pixels, image.getexif().get(ORIENTATION)) if as_displayed else pixels
                except ValueError as error:
                    # Pillow would fill lost data with grey in silence. The harmless quirks of cameras are left to it.
                    if "Corrupt JPEG data" in str(error) and "extraneous bytes" not in str(error):
                        raise
            return from_pillow(image, name, as_displayed)


def _upright(pixels: Rgb, orientation: object) -> Rgb:
    if orientation in (5, 6, 7, 8):
        pixels = cv2.transpose(pixels)
    for flip, orientations in ((1, (2, 6)), (-1, (3, 7)), (0, (4, 8))):
        if orientation in orientations:
            return cv2.flip(pixels, flip)
    return pixels


def open_image(file: IO[bytes], name: str) -> Image.Image:
    """Reads the header alone."""
    header = file.read(12)
    file.seek(0)
    formats = ("HEIF",) if header[4:8] == b"ftyp" and header[8:] in HEIC_BRANDS and _register_heic(name) else FORMATS
    try:
        return Image.open(file, formats=formats)
    except Image.DecompressionBombError:
        raise InputError(f"{name}: has too many pixels; a picture may have up to {MAX_PIXELS:,}") from None
    except UnidentifiedImageError:
        cause = f"damaged, or not an image in a known format ({', '.join(FORMATS)})" if header else "the file is empty"
        raise InputError(f"{name}: {cause}") from None


def _register_heic(name: str) -> bool:
    try:
        from pillow_heif import register_heif_opener
    except ModuleNotFoundError:
        raise InputError(f"{name}: reading HEIC needs the `heic` extra: pip install '.[heic]'") from None
    register_heif_opener()
    return True


def check_size(height: int, width: int, name: str) -> None:
    if not 0 < height * width <= MAX_PIXELS:
        raise InputError(f"{name}: {width} x {height} pixels; a picture must have from 1 to {MAX_PIXELS:,}")


def from_pillow(image: Image.Image, name: str, as_displayed: bool = True) -> Rgb:
    check_size(image.height, image.width, name)
    with blame(f"{name}: damaged", *DECODING_ERRORS):
        image.load()  # a TIFF turns itself as it loads, and then drops its orientation
    if as_displayed and image.getexif().get(ORIENTATION, 1) != 1:
        image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        # Deep scans seldom use their whole range, and only contrast matters here.
        depths = np.nan_to_num(np.asarray(image, np.float32))
        return _from_array(cv2.normalize(depths, depths, 0, 255, cv2.NORM_MINMAX).astype(np.uint8), name)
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


def _from_array(array: np.ndarray, name: str) -> Rgb:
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
    """Scales from the first of the ranges 0 to 1, 0 to 255 and 0 to 65,535 that holds every value."""
    if array.dtype == np.uint8:
        return array
    if array.dtype.kind not in "buif":
        raise InputError(f"{name}: {array.dtype} values are not pixels")
    lowest, highest = float(array.min()), float(array.max())
    if not (lowest >= -0.01 and highest <= 65535):
        raise InputError(f"{name}: values run from {lowest:g} to {highest:g}; expected 0 to 1, 255 or 65,535")
    white = 1 if highest < 1.5 else 255 if highest < 256 else 65535
    return (array * np.float32(255 / white)).clip(0, 255).round().astype(np.uint8)
