"""One picture from a file, from bytes or from memory, as an RGB array."""

import io
import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

import cv2
import numpy as np
import simplejpeg
from PIL import Image, UnidentifiedImageError

from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError, blame
from cfts_jax.inputs import heic
from cfts_jax.inputs.pixels import (
    DECODING_ERRORS,
    MAX_PIXELS,
    ORIENTATION,
    check_size,
    from_array,
    from_pillow,
    upright,
)

Encoded = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO
Picture = Encoded | Image.Image | np.ndarray

# The common ones first, since Pillow loads every plugin that it has when it is asked for any other.
FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "TIFF", "WEBP", "AVIF", "JPEG2000")
IMAGE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jfif", ".jpe", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif", ".ppm", ".pgm", ".pbm"),
    *(".pnm", ".heic", ".heif", ".avif", ".jp2", ".j2k", ".jpx"),
)
MAX_BYTES = 2**31  # of an input that has to be held whole
DIM = 128  # a 16-bit picture whose upper bytes all lie under this has its detail in the lower ones


class UnknownFormatError(InputError):
    """Nothing that we read begins as this file does."""


def images_in(folder: Path) -> list[Path]:
    with blame(folder):
        files = [file for file in folder.glob("*") if file.suffix.lower() in IMAGE_SUFFIXES]
    return sorted(file for file in files if not file.name.startswith("."))


def encode_image(image: np.ndarray, image_format: str, **options: Any) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(image).save(buffer, image_format, **options)
    return buffer.getvalue()


def is_picture(value: object) -> bool:
    """As against a collection of them."""
    if isinstance(value, np.ndarray):
        return value.ndim < 4
    return isinstance(value, str | os.PathLike | bytes | bytearray | memoryview | Image.Image) or hasattr(value, "read")


def path_of(picture: Picture) -> str | None:
    """As it was given, or as an open file knows it."""
    path = picture if isinstance(picture, str | os.PathLike) else getattr(picture, "name", None)
    return os.fsdecode(path) if isinstance(path, str | os.PathLike) else None


def name_of(picture: Picture) -> str:
    if isinstance(picture, np.ndarray | Image.Image):
        return "the array" if isinstance(picture, np.ndarray) else "the PIL image"
    return "the image bytes" if (path := path_of(picture)) is None else path


def opened(source: Encoded) -> AbstractContextManager[BinaryIO]:
    """At its start, and able to seek. A caller's file stays open."""
    if isinstance(source, bytes | bytearray | memoryview):
        return io.BytesIO(source)
    if isinstance(source, str | os.PathLike):
        if (file := Path(source).open("rb")).seekable():  # noqa: SIM115
            return file
        with file:
            return io.BytesIO(whole(file))
    if not (hasattr(source, "seekable") and source.seekable()):
        return io.BytesIO(whole(source))
    source.seek(0)
    return nullcontext(source)


def whole(file: BinaryIO) -> bytes:
    pieces, size = [], 0
    while piece := file.read(2**24):
        pieces.append(piece)
        if (size := size + len(piece)) > MAX_BYTES:
            raise ValueError(f"a picture's file, or what comes through a pipe, may have up to {MAX_BYTES:,} bytes")
    return b"".join(pieces)


def load_image(picture: Picture, as_displayed: bool = True, name: str | None = None) -> Rgb:
    """`as_displayed` applies the EXIF orientation, which the labels of public data sets do not follow."""
    name = name or name_of(picture)
    if isinstance(picture, np.ndarray):
        return from_array(picture, name)
    with blame(name, *DECODING_ERRORS):
        if isinstance(picture, Image.Image):
            return decode(picture, None, name, as_displayed)
        with opened(picture) as file:
            content = whole(file)
        if heic.is_heic(content):
            return next(heic.pages(content, name)).load()
        return decode(open_image(io.BytesIO(content), name), lambda: content, name, as_displayed)


def open_image(file: BinaryIO, name: str) -> Image.Image:
    """Reads the header alone."""
    try:
        return Image.open(file, formats=FORMATS)
    except Image.DecompressionBombError as error:
        limit = min(MAX_PIXELS, 2 * (Image.MAX_IMAGE_PIXELS or MAX_PIXELS))
        raise InputError(f"{name}: has too many pixels; a picture may have up to {limit:,}") from error
    except UnidentifiedImageError:
        file.seek(0)
        known = ", ".join((*FORMATS, "HEIC"))
        cause = f"damaged, or not an image in a known format ({known})" if file.read(1) else "the file is empty"
        raise UnknownFormatError(f"{name}: {cause}") from None


def decode(image: Image.Image, content: Callable[[], bytes] | None, name: str, as_displayed: bool = True) -> Rgb:
    """`content` gives the image's file, for the cases that another decoder does better."""
    with blame(name, *DECODING_ERRORS):
        check_size(image.height, image.width, name)
        is_jpeg = image.format in ("JPEG", "MPO") and image.mode in ("RGB", "L")
        if content and is_jpeg and (pixels := _decode_jpeg(content())) is not None:
            return upright(pixels, image.getexif().get(ORIENTATION) if as_displayed else None)
        is_deep_colour = image.mode.startswith("RGB") and ";16" in str(getattr(image, "tile", ())[:1])
        pixels = from_pillow(image, name, as_displayed)
        if not is_deep_colour or pixels.max() >= DIM:
            return pixels
        if not content:
            return cv2.normalize(pixels, pixels, 0, 255, cv2.NORM_MINMAX)
        orientation = image.getexif().get(ORIENTATION) if as_displayed else None
        return upright(_decode_deep_colour(content(), image.tell(), name), orientation)


def _decode_jpeg(content: bytes) -> Rgb | None:
    """At nearly twice Pillow's speed on a large photograph. The harmless quirks of cameras are left to Pillow."""
    try:
        return simplejpeg.decode_jpeg(content)
    except ValueError as error:
        if "Corrupt JPEG data" in str(error) and "extraneous bytes" not in str(error):
            raise  # Pillow would fill lost data with grey in silence
        return None


def _decode_deep_colour(content: bytes, page: int, name: str) -> Rgb:
    """Pillow keeps the upper 8 of 16 bits, which a 10-bit scan leaves almost black."""
    _, (deep,) = cv2.imdecodemulti(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED, None, (page, page + 1))
    colours = deep[..., 2::-1]
    return from_array(cv2.convertScaleAbs(colours, alpha=255 / max(int(colours.max()), 1)), name)
