"""The pictures of a HEIC file. Pillow is not given the plugin, which would change it for the host program."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError, blame
from cfts_jax.inputs.page import Page, check_count
from cfts_jax.inputs.pixels import DECODING_ERRORS, check_size, from_pillow

if TYPE_CHECKING:
    from pillow_heif import HeifImage

BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1")


def is_heic(head: bytes) -> bool:
    """An AVIF may have the same general brand, and then lists its own after it."""
    brands = head[8 : int.from_bytes(head[:4])] if head[4:8] == b"ftyp" else b""
    return brands[:4] in BRANDS and b"avif" not in brands


def pages(content: bytes, name: str) -> Iterator[Page]:
    try:
        from pillow_heif import open_heif
    except ModuleNotFoundError:
        raise InputError(f"{name}: reading HEIC needs the `heic` extra: pip install '.[heic]'") from None
    file = open_heif(content)
    check_count(count := len(file), name)
    for number in range(1, count + 1):
        width, height = file[0].size
        yield Page(partial(_decode, file[0], name), width * height, number=number if count > 1 else None)
        del file[0]  # it keeps its pixels


def _decode(image: "HeifImage", name: str) -> Rgb:
    check_size(image.size[1], image.size[0], name)
    with blame(name, *DECODING_ERRORS):
        return from_pillow(image.to_pillow(), name, as_displayed=False)  # libheif has turned it already
