"""The pages of a PDF, drawn by PDFium."""

import math
import os
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError, blame
from cfts_jax.inputs.page import Page, PdfPage, check_count
from cfts_jax.inputs.pixels import DECODING_ERRORS, MAX_PIXELS, check_size

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument
    from pypdfium2 import PdfPage as PdfiumPage

DPI, POINTS_IN_AN_INCH = 200, 72
HEADER_REACH = 1024  # viewers allow so many bytes before the header
PAGES_FOR_AN_OPENING = 20  # PDFium keeps the pictures of every page that it has seen until the document is closed

# PDFium allows one call at a time in a process, even on different documents.
# Re-entrant, because the garbage collector may close an abandoned document in the middle of a call.
_PDFIUM = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_PDFIUM.acquire, after_in_parent=_PDFIUM.release, after_in_child=_PDFIUM.release)


def is_pdf(head: bytes) -> bool:
    return b"%PDF-" in head[:HEADER_REACH]


def pages(file: BinaryIO, name: str) -> Iterator[Page]:
    try:
        import pikepdf  # noqa: F401
        import pypdfium2  # noqa: F401
    except ModuleNotFoundError:
        raise InputError(f"{name}: reading PDF needs the `pdf` extra: pip install '.[pdf]'") from None
    with _opened_document(file) as document, _PDFIUM:
        check_count(len(document), name)
        sizes = [document.get_page_size(index) for index in range(len(document))]
    units = _user_units(file, name)
    for first in range(0, len(sizes), PAGES_FOR_AN_OPENING):
        with _opened_document(file) as document:
            for index, (width, height) in enumerate(sizes[first : first + PAGES_FOR_AN_OPENING], first):
                scale = _scale(width * height, units.get(index, 1))
                size = (math.ceil(height * scale), math.ceil(width * scale))
                load = partial(_draw, document, index, scale, size, name)
                describe = partial(_describe, document, index, name)
                yield Page(load, math.prod(size), shares_file=True, number=index + 1, in_pdf=describe)


@contextmanager
def _opened_document(file: BinaryIO) -> Iterator["PdfDocument"]:
    import pypdfium2

    with _PDFIUM:
        document = pypdfium2.PdfDocument(file)
    try:
        with _PDFIUM:
            document.init_forms()
        yield document
    finally:
        with _PDFIUM:
            document.close()


def _user_units(file: BinaryIO, name: str) -> dict[int, float]:
    """A page may give its sizes in a multiple of the point, which PDFium neither heeds nor tells."""
    import pikepdf

    file.seek(0)
    with blame(name, pikepdf.PdfError, pikepdf.PasswordError), pikepdf.open(file) as document:
        return {index: float(page.obj.get("/UserUnit", 1)) for index, page in enumerate(document.pages)}


def _scale(area: float, unit: float) -> float:
    """A large unit enlarges a page only as far as the limit on pixels."""
    usual = DPI / POINTS_IN_AN_INCH
    room = 0.99 * math.sqrt(MAX_PIXELS / max(area, 1)) / usual
    return usual * (min(unit, max(room, 1)) if unit > 0 else 1)


@contextmanager
def _opened_page(document: "PdfDocument", index: int, name: str) -> Iterator["PdfiumPage"]:
    with _PDFIUM, blame(f"{name}, page {index + 1}", *DECODING_ERRORS), closing(document[index]) as page:
        yield page


def _draw(document: "PdfDocument", index: int, scale: float, size: tuple[int, int], name: str) -> Rgb:
    check_size(*size, f"{name}, page {index + 1}")
    with _opened_page(document, index, name) as page, closing(page.render(scale, rev_byteorder=True)) as bitmap:
        return np.array(bitmap.to_numpy()[..., :3])


def _describe(document: "PdfDocument", index: int, name: str) -> PdfPage:
    """The corners are those that PDFium draws, whatever the page's boxes and rotation."""
    with _opened_page(document, index, name) as page, closing(page.get_textpage()) as text:
        left, bottom, right, top = page.get_bbox()
        clockwise, turns = [(left, top), (right, top), (right, bottom), (left, bottom)], page.get_rotation() // 90
        corners = tuple(clockwise[(corner - turns) % 4] for corner in (0, 1, 3))
        return PdfPage(bool(text.get_text_range().strip()), corners)
