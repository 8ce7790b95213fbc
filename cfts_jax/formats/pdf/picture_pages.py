"""A PDF with a picture on each page. Pillow's writer puts each on disk at once, where pikepdf's would hold them all."""

import math
from typing import BinaryIO

from PIL.PdfParser import IndirectReference, PdfName, PdfParser

from cfts_jax.formats.pdf.pictures import Embedded
from cfts_jax.inputs.page import Page
from cfts_jax.inputs.pdf import DPI, POINTS_IN_AN_INCH
from cfts_jax.result import Point

LEAST_DPI, MOST_DPI = 20, 10_000  # beyond these, the file's figures are a mere ratio or nonsense
LONGEST_SIDE = 14_400  # the units that viewers allow
# From a stored picture's unit square to that of the page, for each EXIF orientation.
TURNS: dict[object, tuple[int, ...]] = {
    2: (-1, 0, 0, 1, 1, 0),
    3: (-1, 0, 0, -1, 1, 1),
    4: (1, 0, 0, -1, 0, 1),
    5: (0, -1, -1, 0, 1, 1),
    6: (0, -1, 1, 0, 0, 1),
    7: (0, 1, 1, 0, 0, 0),
    8: (0, 1, -1, 0, 1, 0),
}


class PicturePages:
    def __init__(self, file: BinaryIO) -> None:
        self._writer, self._pages = PdfParser(f=file), list[IndirectReference]()
        self._writer.start_writing()
        self._writer.write_header()
        self._tree = self._writer.next_object_id(0)

    def add(self, picture: Embedded, page: Page, pixels: tuple[int, int]) -> tuple[Point, ...]:
        """Takes its width and height as displayed. Returns the page's top left, top right and bottom left."""
        write = self._writer.write_obj
        sides = [count * POINTS_IN_AN_INCH / dpi for count, dpi in zip(pixels, _dpi_of(page), strict=True)]
        unit = math.ceil(max(sides) / LONGEST_SIDE)
        width, height = (round(side / unit, 3) for side in sides)
        profile = picture.profile and write(None, stream=picture.profile, N=picture.channels)
        entries = picture.entries | {"Subtype": PdfName("Image"), "ColorSpace": picture.colour_space(profile)}
        image = write(None, stream=picture.content, Type=PdfName("XObject"), **entries)
        turn = " ".join(map(str, TURNS.get(picture.orientation, (1, 0, 0, 1, 0, 0))))
        contents = write(None, stream=f"q {width} 0 0 {height} 0 0 cm {turn} cm /Picture Do Q".encode())
        entries = {"MediaBox": [0, 0, width, height], "Resources": {"XObject": {"Picture": image}}}
        entries |= {"UserUnit": unit} if unit > 1 else {}
        self._pages.append(self._writer.write_page(None, Parent=self._tree, Contents=contents, **entries))
        return (0, height), (width, height), (0, 0)

    def finish(self) -> None:
        write = self._writer.write_obj
        write(self._tree, Type=PdfName("Pages"), Count=len(self._pages), Kids=self._pages)
        self._writer.write_xref_and_trailer(write(None, Type=PdfName("Catalog"), Pages=self._tree))


def _dpi_of(page: Page) -> tuple[float, float]:
    """Without a believable one, that at which a PDF is read, in the shape in which the picture was read."""
    if page.dpi and all(LEAST_DPI <= each <= MOST_DPI for each in page.dpi):
        return page.dpi
    return DPI, DPI / page.aspect
