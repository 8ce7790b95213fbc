"""The benchmark's pictures, other than the photographs as they come."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cfts_jax.errors import InputError
from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth.phrases import sign_phrase


def save(image: Image.Image, file: Path) -> Path:
    image.save(file, quality=90)
    return file


def twelve_megapixels(folder: Path, count: int) -> list[Path]:
    """Spread over all those of the tree, since neighbours show one scene."""
    found = [file for file in sorted(folder.rglob("*.jpg")) if Image.open(file).size == (4032, 3024)]
    if len(found) < count:
        raise InputError(f"{folder}: has fewer than {count} photographs of 4032 x 3024 pixels")
    return found[:: len(found) // count][:count]


def empty_screen(file: Path) -> Path:
    return save(Image.new("RGB", (3840, 2160), (240, 240, 244)), file)


def tiled(photograph: Path, file: Path, columns: int, rows: int) -> Path:
    return save(Image.fromarray(np.tile(np.asarray(Image.open(photograph)), (rows, columns, 1))), file)


def page(words: int, file: Path) -> Path:
    """A4 at 150 dots an inch."""
    image, rng, font = Image.new("RGB", (1240, 1754), "white"), RandomGenerator(0), ImageFont.load_default(19)
    for line in range(words // 10):
        text = sign_phrase(rng, 10).encode("ascii", "ignore").decode()
        ImageDraw.Draw(image).text((70, 70 + 32 * line), text, "black", font)
    return save(image, file)


def crop(file: Path) -> Path:
    image = Image.new("RGB", (200, 50), (240, 230, 200))
    ImageDraw.Draw(image).text((100, 25), "Platform", "navy", ImageFont.load_default(40), "mm")
    return save(image, file)


def mixed_sizes(photographs: Sequence[Path], folder: Path, count: int) -> list[Path]:
    rng = RandomGenerator(0)
    return [
        save(Image.open(rng.choice(photographs)).resize((rng.randint(80, 1400), rng.randint(60, 900))), file)
        for file in (folder / f"mixed_{index}.jpg" for index in range(count))
    ]
