"""A picture that is known but not yet decoded, so that room can be made for it first."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from PIL import Image

from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError
from cfts_jax.inputs.pixels import ORIENTATION

if TYPE_CHECKING:
    from cfts_jax.inputs.stills import Still

MAX_PAGES = 5000
# Nearer to square, a pixel's shape does not hinder reading. Further from it, the file's figures are nonsense.
LEAST_ELONGATION, MOST_ELONGATION = 1.15, 4.5


class WrongKindError(InputError):
    """A good file that the job has no use for, as a photograph has no subtitles."""


@dataclass(frozen=True)
class Stored:
    """A picture as its file has it."""

    image: Image.Image
    content: bytes | None = None  # the file, if it holds this picture alone


@dataclass(frozen=True)
class PdfPage:
    has_text: bool
    corners: tuple[tuple[float, float], ...]  # top left, top right and bottom left as displayed, in its own units


@dataclass(frozen=True)
class Page:
    load: Callable[[], Rgb]
    pixels: int = 0
    aspect: float = 1.0  # a pixel's height over its width, in the picture as displayed
    shares_file: bool = False  # so it must be loaded before the next page is asked for
    source: str | None = None
    number: int | None = None  # from 1, in a file that can hold several pictures
    seconds: float | None = None  # into a video
    name: str = ""  # of its file, for errors
    dpi: tuple[float, float] | None = None  # across and down, as displayed
    # These two hold only until the next page is asked for, if the file is shared. `stored` comes after `load`.
    stored: Callable[[], Stored] | None = None
    in_pdf: Callable[[], PdfPage] | None = None
    still: "Still | None" = None
    note: Any = None  # the caller's own


def failing(error: InputError) -> Page:
    """An input that cannot be opened becomes a page that fails to load, so that its error keeps its place."""

    def load() -> Rgb:
        raise error

    return Page(load)


def check_count(pages: int, name: str) -> None:
    if not 0 < pages <= MAX_PAGES:
        raise InputError(f"{name}: has {'no' if not pages else 'too many'} pages; a file may have up to {MAX_PAGES:,}")


def page_of(image: Image.Image, load: Callable[[], Rgb], **fields: Any) -> Page:
    """From the header. A pixel's shape follows from the dots an inch: a fax has half as many down as across."""
    across, down = map(float, image.info.get("dpi") or (1, 1))
    if across != down and image.getexif().get(ORIENTATION) in (5, 6, 7, 8):
        across, down = down, across
    aspect = plausible_aspect(across / down) if down else 1.0
    return Page(load, image.width * image.height, aspect, dpi=(across, down), **fields)


def plausible_aspect(aspect: float) -> float:
    return aspect if aspect > 0 and LEAST_ELONGATION < max(aspect, 1 / aspect) < MOST_ELONGATION else 1.0
