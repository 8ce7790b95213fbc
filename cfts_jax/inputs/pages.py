"""Every picture in an input, which is known by its content: the pages of a TIFF or PDF, the frames of a video."""

import io
import math
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import BinaryIO

import numpy as np
from PIL import Image

from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError, blame
from cfts_jax.inputs import heic, images, joined, pdf, tiff
from cfts_jax.inputs.images import Picture, UnknownFormatError
from cfts_jax.inputs.page import Page, Stored, failing, page_of
from cfts_jax.inputs.pixels import DECODING_ERRORS

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".m2ts")


def pages_of(picture: Picture, every: float = 0.0, name: str | None = None) -> Generator[Page]:
    """Of a video, one frame in `every` seconds."""
    if not (images.is_picture(picture) or isinstance(picture, np.ndarray)) or isinstance(picture, io.TextIOBase):
        raise TypeError(f"expected a path, bytes, a binary file, a PIL image or an array, not {type(picture).__name__}")
    name, source = name or images.name_of(picture), images.path_of(picture)
    if isinstance(picture, np.ndarray):
        yield Page(partial(images.load_image, picture), math.prod(picture.shape[:2]), name=name)
        return
    with blame(name, *DECODING_ERRORS):
        if isinstance(picture, Image.Image):
            yield page_of(picture, partial(images.load_image, picture), name=name)
            return
        with images.opened(picture) as file, closing(_pages_in(file, name, every)) as pages:
            yield from (replace(page, source=source, name=name) for page in pages)


def only_page(picture: Picture) -> tuple[Rgb, float]:
    """The pixels and their aspect. Refuses a file of several pages, whose others would be lost in silence."""
    with closing(pages_of(picture)) as pages:
        first = next(pages)
        image = first.load()
        if first.number is not None and next(pages, None):
            raise InputError(f"{images.name_of(picture)}: holds several pages or frames; read_many reads them all")
    return image, first.aspect


def _pages_in(file: BinaryIO, name: str, every: float) -> Generator[Page]:
    head = file.read(pdf.HEADER_REACH)
    file.seek(0)
    if head.startswith(tiff.SIGNATURES):
        yield from tiff.pages(file, name)
    elif heic.is_heic(head):
        yield from heic.pages(images.whole(file), name)
    elif (unknown := _why_no_image(file, name)) is None:
        file.seek(0)
        yield from _joined_pages(images.whole(file), name)
    elif pdf.is_pdf(head):
        yield from pdf.pages(file, name)
    elif b"\0" in head or name.lower().endswith(VIDEO_SUFFIXES):  # text is not worth loading FFmpeg for
        from cfts_jax.inputs import video

        try:
            yield from video.pages(file, name, every)
        except UnknownFormatError:
            if name.lower().endswith(VIDEO_SUFFIXES) or head[4:8] == b"ftyp":
                raise
            raise unknown from None
    else:
        raise unknown


def _why_no_image(file: BinaryIO, name: str) -> UnknownFormatError | None:
    try:
        images.open_image(file, name)
    except UnknownFormatError as error:
        return error
    return None


def _joined_pages(content: bytes, name: str) -> Iterator[Page]:
    pictures = joined.split_pictures(content)
    first = list(islice(pictures, 2))
    if len(first) == 1:
        yield _page(content, name)
        return
    for number, picture in enumerate(chain(first, pictures), 1):
        try:
            yield replace(_page(picture, f"{name}, picture {number}"), number=number)
        except InputError as error:
            yield failing(error)


def _page(content: bytes, name: str) -> Page:
    def load() -> Rgb:
        # Opened anew, so that Pillow's copy of the pixels is freed as soon as ours is made.
        return images.load_image(content, name=name)

    with blame(name, *DECODING_ERRORS):
        image = images.open_image(io.BytesIO(content), name)
        return page_of(image, load, stored=lambda: Stored(images.open_image(io.BytesIO(content), name), content))
