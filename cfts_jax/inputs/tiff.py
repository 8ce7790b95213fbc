"""The pages of a TIFF."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from typing import BinaryIO, cast

from PIL.TiffImagePlugin import TiffImageFile

from cfts_jax.errors import InputError
from cfts_jax.inputs import images, page
from cfts_jax.inputs.page import Page, Stored

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
SUBFILE_TYPE, SUB_DIRECTORIES = 254, 330
THUMBNAIL_OR_MASK = 0b101


def pages(file: BinaryIO, name: str) -> Iterator[Page]:
    @cache
    def content() -> bytes:
        file.seek(0)
        return images.whole(file)

    image = cast(TiffImageFile, images.open_image(file, name))
    for number, index in enumerate(_true_pages(image, name), 1):
        image.seek(index)
        load = partial(images.decode, image, content, name)
        yield page.page_of(image, load, shares_file=True, number=number, stored=lambda: Stored(image.copy()))


def _true_pages(image: TiffImageFile, name: str) -> list[int]:
    lesser: list[bool] = []
    with suppress(EOFError):
        while len(lesser) <= 2 * page.MAX_PAGES:  # each may have a thumbnail
            image.seek(len(lesser))
            lesser.append(bool(image.tag_v2.get(SUBFILE_TYPE, 0) & THUMBNAIL_OR_MASK))
    if all(lesser) and SUB_DIRECTORIES in image.tag_v2:
        raise InputError(f"{name}: only its thumbnail can be read, as in a camera's raw file")
    indices = [index for index, is_lesser in enumerate(lesser) if not is_lesser] or list(range(len(lesser)))
    page.check_count(len(indices) if len(lesser) <= 2 * page.MAX_PAGES else len(lesser), name)
    return indices
