"""Every picture in an input: the files of a folder, the pages of a TIFF or PDF, the frames of a video."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

import cv2
import numpy as np

from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError, blame
from cfts_jax.inputs import images
from cfts_jax.inputs.images import Picture

MAX_PAGES = 5000
PDF_DPI = 200
VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm")
SUFFIXES = (*images.IMAGE_SUFFIXES, ".pdf", *VIDEO_SUFFIXES)


@dataclass(frozen=True)
class Page:
    load: Callable[[], Rgb]
    source: str | None = None
    number: int | None = None  # from 1, in a file that can hold several pictures
    seconds: float | None = None  # into a video


def files_of(picture: Picture, suffixes: tuple[str, ...] = SUFFIXES) -> list[Picture]:
    """The readable files in a folder, by name; anything else stands for itself."""
    if not isinstance(picture, str | os.PathLike) or not Path(picture).is_dir() or picture == "":
        return [picture]
    if not (files := images.images_in(Path(picture), suffixes)):
        raise InputError(f"{picture}: no pictures in this folder")
    return list(files)


def pages_of(picture: Picture, every: float = 0.0) -> Iterator[Page]:
    """Of a video, one frame in `every` seconds. A lone picture is decoded only when it is loaded."""
    if not isinstance(picture, str | os.PathLike | bytes):
        yield Page(partial(images.load_image, picture))
        return
    name = images.name_of(picture)
    source = None if isinstance(picture, bytes) else name
    if name.lower().endswith(VIDEO_SUFFIXES):
        yield from _frames(name, every)
        return
    with blame(name, *images.DECODING_ERRORS), images.opened(picture) as file:
        signature = file.read(4)
        file.seek(0)
        if signature in (b"%PDF", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"):
            for number, image in enumerate((_pdf_pages if signature == b"%PDF" else _tiff_pages)(file, name), 1):
                yield Page(partial(np.asarray, image), source, number)
            return
    yield Page(partial(images.load_image, picture), source)


def only_page(picture: Picture) -> Rgb:
    """Refuses a file of several pages, whose other pages would be lost in silence."""
    pages = pages_of(picture)
    first = next(pages)
    if first.number is not None and next(pages, None):
        raise InputError(f"{images.name_of(picture)}: holds several pages or frames; read_many reads them all")
    return first.load()


def _check_count(pages: int, name: str) -> None:
    if not 0 < pages <= MAX_PAGES:
        raise InputError(f"{name}: has {'no' if not pages else 'too many'} pages; a file may have up to {MAX_PAGES:,}")


def _tiff_pages(file: IO[bytes], name: str) -> Iterator[Rgb]:
    image, count = images.open_image(file, name), 0
    try:
        while count <= MAX_PAGES:
            image.seek(count)
            count += 1
    except EOFError:
        pass
    _check_count(count, name)
    for index in range(count):
        image.seek(index)
        yield images.from_pillow(image, name)


def _pdf_pages(file: IO[bytes], name: str) -> Iterator[Rgb]:
    try:
        import pypdfium2
    except ModuleNotFoundError:
        raise InputError(f"{name}: reading PDF needs the `pdf` extra: pip install '.[pdf]'") from None
    with blame(name, pypdfium2.PdfiumError):
        document = pypdfium2.PdfDocument(file)
        try:
            document.init_forms()
            _check_count(len(document), name)
            for page in document:
                width, height = (round(points * PDF_DPI / 72) for points in page.get_size())
                images.check_size(height, width, name)
                yield images.from_pillow(page.render(PDF_DPI / 72).to_pil(), name)
                page.close()
        finally:
            document.close()


def _frames(name: str, every: float) -> Iterator[Page]:
    with blame(name):
        # Absolute, so that FFmpeg cannot take the name for a URL.
        path = Path(name).resolve(strict=True)
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # our own error names the file
    level = cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
    video = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG)
    cv2.utils.logging.setLogLevel(level)
    try:
        if video.isOpened():
            images.check_size(int(video.get(cv2.CAP_PROP_FRAME_HEIGHT)), int(video.get(cv2.CAP_PROP_FRAME_WIDTH)), name)
        number, due = 0, 0.0
        while video.grab():
            number += 1
            if (seconds := video.get(cv2.CAP_PROP_POS_MSEC) / 1000) >= due - 1e-6:
                due = (int(seconds / every + 1e-6) + 1) * every if every else 0
                yield Page(
                    partial(cv2.cvtColor, video.retrieve()[1], cv2.COLOR_BGR2RGB), name, number, round(seconds, 3)
                )
        if not number:
            raise InputError(f"{name}: not a video that can be decoded")
    finally:
        video.release()
