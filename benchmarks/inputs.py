"""The benchmark's pictures, other than the photographs as they come."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth.phrases import sign_phrase


def save(image: Image.Image, file: Path) -> Path:
    image.save(file, quality=90)
    return file


def enlarged(photograph: Path, file: Path) -> Path:
    """12 megapixels, with a sensor's noise so that it decodes as slowly as a real one."""
    pixels = np.asarray(Image.open(photograph).resize((4000, 3000), Image.Resampling.BICUBIC))
    noisy = pixels + 3 * RandomGenerator(0).noise((3000, 4000, 1))
    return save(Image.fromarray(noisy.clip(0, 255).astype(np.uint8)), file)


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
