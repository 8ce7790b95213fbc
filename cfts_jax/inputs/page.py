"""A picture that is known but not yet decoded, so that room can be made for it first."""

from collections.abc import Callable
from dataclasses import dataclass

from PIL import Image

from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError
from cfts_jax.inputs.pixels import ORIENTATION

MAX_PAGES = 5000
# Nearer to square, a pixel's shape does not hinder reading. Further from it, the file's figures are nonsense.
LEAST_ELONGATION, MOST_ELONGATION = 1.15, 4.5


@dataclass(frozen=True)
class Page:
    load: Callable[[], Rgb]
    pixels: int = 0
    aspect: float = 1.0  # a pixel's height over its width, in the picture as displayed
    shares_file: bool = False  # so it must be loaded before the next page is asked for
    source: str | None = None
    number: int | None = None  # from 1, in a file that can hold several pictures
    seconds: float | None = None  # into a video


def failing(error: InputError) -> Page:
    """An input that cannot be opened becomes a page that fails to load, so that its error keeps its place."""

    def load() -> Rgb:
        raise error

    return Page(load)


def check_count(pages: int, name: str) -> None:
    if not 0 < pages <= MAX_PAGES:
        raise InputError(f"{name}: has {'no' if not pages else 'too many'} pages; a file may have up to {MAX_PAGES:,}")


def aspect_of(image: Image.Image) -> float:
    """From its dots an inch, across and down. A fax has half as many down."""
    across, down = image.info.get("dpi") or (1, 1)
    aspect = plausible_aspect(float(across) / float(down)) if down else 1.0
    return 1 / aspect if aspect != 1 and image.getexif().get(ORIENTATION) in (5, 6, 7, 8) else aspect


def plausible_aspect(aspect: float) -> float:
    return aspect if aspect > 0 and LEAST_ELONGATION < max(aspect, 1 / aspect) < MOST_ELONGATION else 1.0
