"""From a PDF or pictures to the same pages with a text layer."""

import logging
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np
import pikepdf
from PIL import Image

from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError, blame
from cfts_jax.files import write_new
from cfts_jax.formats.pdf.font import InvisibleFont
from cfts_jax.formats.pdf.picture_pages import PicturePages
from cfts_jax.formats.pdf.pictures import Embedded, embedded
from cfts_jax.formats.pdf.text_layer import text_layer
from cfts_jax.inputs.images import Picture, name_of, opened
from cfts_jax.inputs.page import Page, Stored, WrongKindError, failing
from cfts_jax.inputs.pages import pages_of
from cfts_jax.inputs.pixels import DECODING_ERRORS
from cfts_jax.inputs.streaming import OnError, ReadPages
from cfts_jax.result import Point, Result

log = logging.getLogger("cfts_jax")


class _Layers:
    """The text of a document's pages, compressed, so that a long one takes little memory."""

    def __init__(self) -> None:
        self._font, self._font_name, self.by_page = InvisibleFont(), pikepdf.Name.random(), dict[int, bytes]()

    def add(self, result: Result, corners: tuple[Point, ...]) -> None:
        if result.words:
            layer = text_layer(result, corners, self._font, str(self._font_name))
            self.by_page[result.page or 1] = zlib.compress(layer)

    def write(self, source: BinaryIO, name: str, target: BinaryIO) -> None:
        """A layer goes under the page's own content, whose graphics state then cannot reach it."""
        source.seek(0)
        with blame(name, pikepdf.PdfError, IndexError), pikepdf.open(source) as document:
            font = self._font.add_to(document)
            for number, layer in self.by_page.items():
                page = document.pages[number - 1]
                page.add_resource(font, pikepdf.Name.Font, self._font_name)
                page.contents_add(document.make_stream(layer, Filter=pikepdf.Name.FlateDecode), prepend=True)
            if (form := document.Root.get("/AcroForm")) and form.get("/SigFlags"):
                log.warning("%s: its digital signatures do not hold for the searchable copy", name)
            document.save(target, encryption=document.is_encrypted, fix_metadata_version=False, min_version="1.6")


def write_searchable(read: ReadPages, picture: Picture, path: Path, on_error: OnError, first_number: int = 1) -> Path:
    """A PDF's page that cannot be read stays as it is, if there is `on_error`. Pictures go in all or not at all."""
    name, layers = name_of(picture), _Layers()
    with ExitStack() as stack:
        if not isinstance(picture, np.ndarray | Image.Image):
            with blame(name, ValueError):
                picture = stack.enter_context(opened(picture))  # once, for it may be a pipe
        pages = stack.enter_context(closing(pages_of(picture, name=name)))
        if (first := next(pages)).seconds is not None:
            raise WrongKindError(f"{name}: a video cannot become a PDF")
        if first.in_pdf:
            source = cast(BinaryIO, picture)
            for result, corners in read(_with_note, [_without_text(chain([first], pages))], on_error=on_error):
                layers.add(result, corners)
            if not layers.by_page:
                source.seek(0)
                return write_new(path, lambda file: shutil.copyfileobj(source, file), first_number)
        else:
            with blame(path):
                path.parent.mkdir(parents=True, exist_ok=True)  # the system's temporary folder may be memory
                source = stack.enter_context(tempfile.TemporaryFile(dir=path.parent))
                _write_pictures(read, chain([first], pages), source, layers)
        return write_new(path, lambda file: layers.write(source, name, file), first_number)


def _with_note(page: Page, result: Result, _image: Rgb) -> tuple[Result, Any]:
    return result, page.note


def _without_text(pages: Iterable[Page]) -> Iterator[Page]:
    """Each with its corners as its note."""
    left = 0
    for page in pages:
        assert page.in_pdf
        try:
            if (described := page.in_pdf()).has_text:
                left += 1
            else:
                yield replace(page, note=described.corners)
        except InputError as error:
            yield failing(error)
    if left:
        log.warning("%s: passed over %s page%s with text already", page.name, f"{left:,}", "s" * (left > 1))


def _write_pictures(read: ReadPages, pages: Iterable[Page], file: BinaryIO, layers: _Layers) -> None:
    def finish(page: Page, result: Result, image: Rgb) -> tuple[Embedded, Page, Result]:
        with blame(page.name, *DECODING_ERRORS):
            return embedded(page.note.pop(), image), page, result

    document = PicturePages(file)
    for picture, page, result in read(finish, [map(_keeping_stored, pages)]):
        layers.add(result, document.add(picture, page, (result.width, result.height)))
    document.finish()


def _keeping_stored(page: Page) -> Page:
    """Loading it also puts the picture as stored in its note, before the file moves on to the next page."""
    kept: list[Stored | None] = []

    def load() -> Rgb:
        image = page.load()
        kept.append(page.stored and page.stored())
        return image

    return replace(page, load=load, note=kept)
