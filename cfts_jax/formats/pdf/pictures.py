"""A picture as a PDF's image: a JPEG's or PNG's own bytes where PDF takes them, and otherwise without loss."""

import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from PIL import Image
from PIL.PdfParser import PdfBinary, PdfName

from cfts_jax.arrays import Rgb
from cfts_jax.inputs.page import Stored
from cfts_jax.inputs.pixels import ORIENTATION

DEVICE_SPACES = {1: "DeviceGray", 3: "DeviceRGB", 4: "DeviceCMYK"}
PNG_MODES = ("L", "P", "RGB", "I;16", "I;16B")
STRIP_OFFSETS, STRIP_SIZES = 273, 279  # TIFF's tags


@dataclass(frozen=True)
class Embedded:
    content: bytes
    entries: dict[str, Any] = field(repr=False)  # of its dictionary
    channels: int
    palette: bytes | None = None
    profile: bytes | None = None
    orientation: object = None  # as in EXIF; the page turns the picture, so that its bytes stay as they are

    def colour_space(self, profile: object) -> object:
        """Takes the reference to the profile, if there is one."""
        space = [PdfName("ICCBased"), profile] if profile else PdfName(DEVICE_SPACES[self.channels])
        return (
            [PdfName("Indexed"), space, len(self.palette) // 3 - 1, PdfBinary(self.palette)] if self.palette else space
        )


def embedded(stored: Stored | None, displayed: Rgb) -> Embedded:
    """What PDF has no colours for, such as transparency, goes in as it was read."""
    if stored is None or stored.image.has_transparency_data or stored.image.mode not in ("1", "CMYK", *PNG_MODES):
        stored = Stored(Image.fromarray(displayed))
    image, content = stored.image, stored.content
    entries: dict[str, Any] = {"Width": image.width, "Height": image.height, "BitsPerComponent": 8}
    channels, palette = 3 if image.mode == "P" else len(image.getbands()), None
    if content and image.format in ("JPEG", "MPO"):
        entries["Filter"] = PdfName("DCTDecode")
        if image.mode == "CMYK":
            entries["Decode"] = [1, 0] * 4  # Adobe's inks are inverted, and Pillow reads all such files so
    elif image.mode == "CMYK":
        content, entries["Filter"] = zlib.compress(image.tobytes()), PdfName("FlateDecode")
    else:
        if not content or image.format != "PNG" or image.info.get("interlace"):
            content = _saved(image, "PNG")
        chunks = list(_png_chunks(content))
        palette = dict(chunks)[b"PLTE"] if image.mode == "P" else None
        depth, content = content[24], b"".join(body for kind, body in chunks if kind == b"IDAT")
        rows = {"Predictor": 15, "Colors": len(image.getbands()), "BitsPerComponent": depth, "Columns": image.width}
        entries |= {"Filter": PdfName("FlateDecode"), "BitsPerComponent": depth, "DecodeParms": rows}
        # Fax coding is best for print, and far worse for a dithered photograph.
        if image.mode == "1" and len(fax := _fax_coded(image)) < len(content):
            rows = {"K": -1, "BlackIs1": True, "Columns": image.width, "Rows": image.height}
            content, entries = fax, entries | {"Filter": PdfName("CCITTFaxDecode"), "DecodeParms": rows}
    profile = image.info.get("icc_profile") or b""
    fits = profile[16:20] == {1: b"GRAY", 3: b"RGB ", 4: b"CMYK"}[channels]
    return Embedded(content, entries, channels, palette, profile if fits else None, image.getexif().get(ORIENTATION))


def _saved(image: Image.Image, image_format: str, **options: Any) -> bytes:
    image.save(file := io.BytesIO(), image_format, **options)
    return file.getvalue()


def _png_chunks(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    place, kind = 8, b""
    while place < len(content) and kind != b"IEND":
        size, kind = int.from_bytes(content[place : place + 4]), content[place + 4 : place + 8]
        yield kind, content[place + 8 : place + 8 + size]
        place += 12 + size


def _fax_coded(image: Image.Image) -> bytes:
    content = _saved(image, "TIFF", compression="group4", strip_size=(image.width + 7) // 8 * image.height)
    tags = Image.open(io.BytesIO(content)).getexif()
    return content[tags[STRIP_OFFSETS] :][: tags[STRIP_SIZES]]
