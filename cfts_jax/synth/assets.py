"""What the synthesiser draws with: fonts, words and background photographs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import cv2
import numpy as np

from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError
from cfts_jax.inputs.images import images_in, load_image
from cfts_jax.randomness import RandomGenerator
from cfts_jax.resizing import rescaled
from cfts_jax.synth.fonts import Font, built_in_font, load_fonts, system_font_folders
from cfts_jax.synth.phrases import system_words

BACKGROUND_SIDE = 640


@dataclass(frozen=True, eq=False)
class Assets:
    fonts: Sequence[Font]
    words: Sequence[str]
    backgrounds: Sequence[Rgb]

    @cached_property
    def _font_weights(self) -> list[float]:
        return list(accumulate(font.likeness**3 for font in self.fonts))

    def pick_font(self, rng: RandomGenerator) -> Font:
        """Plain faces more often than fancy ones, as in the street."""
        return self.fonts[rng.weighted(self._font_weights)]

    def pick_plain_font(self, rng: RandomGenerator) -> Font:
        return max(self.pick_font(rng), self.pick_font(rng), key=lambda font: min(font.likeness, 0.85))

    def pick_background(self, rng: RandomGenerator, height: int, width: int) -> Rgb:
        if not self.backgrounds or rng.happens(0.1):
            return _clutter(rng, height, width)
        photograph = rng.choice(self.backgrounds)
        scale = min(rng.log_uniform(0.4, 1.5), photograph.shape[0] / height, photograph.shape[1] / width)
        rows, columns = max(1, int(height * scale)), max(1, int(width * scale))
        top, left = rng.randint(0, photograph.shape[0] - rows), rng.randint(0, photograph.shape[1] - columns)
        return cv2.resize(photograph[top : top + rows, left : left + columns], (width, height))


def gather_assets(
    alphabet: str, font_folders: Sequence[Path] = (), background_folders: Sequence[Path] = (), system: bool = True
) -> Assets:
    """The fonts and word lists of this machine, if `system`, and those in the given folders."""
    fonts = [built_in_font(alphabet), *(load_fonts(system_font_folders(), alphabet) if system else [])]
    for folder in font_folders:
        if not (found := load_fonts([folder], alphabet)):
            raise InputError(f"{folder}: no TrueType or OpenType font with Latin letters here")
        fonts += found
    backgrounds = []
    for folder in background_folders:
        # A split named "test" is kept back for counting false alarms.
        places = [folder, *(child for child in sorted(folder.glob("*")) if child.name != "test")]
        if not (files := [file for place in places for file in images_in(place)]):
            raise InputError(f"{folder}: no pictures here")
        backgrounds += [rescaled(image, min(1, BACKGROUND_SIDE / max(image.shape))) for image in map(load_image, files)]
    return Assets(fonts, system_words() if system else [], backgrounds)


def _clutter(rng: RandomGenerator, height: int, width: int) -> Rgb:
    """Colour washes under rings, lines and rows of blocks: shapes that a finder might take for text."""
    wash = rng.colour() + rng.noise((rng.randint(1, 8), rng.randint(1, 8), 3)) * rng.uniform(0, 50)
    image = cv2.resize(wash.clip(0, 255).astype(np.uint8), (width, height))
    for _ in range(rng.randint(0, 8)):
        x, y, size = rng.randrange(width), rng.randrange(height), round(rng.log_uniform(3, 60))
        colour, thickness, kind = rng.colour().tolist(), rng.choice((-1, 1, 2, 3)), rng.random()
        if kind < 0.15:
            cv2.circle(image, (x, y), size, colour, -1, cv2.LINE_AA)
        elif kind < 0.6:
            cv2.line(image, (x, y), (rng.randrange(width), rng.randrange(height)), colour, abs(thickness))
        else:
            for left in range(x, width, size + rng.randint(2, 12)):
                cv2.rectangle(image, (left, y), (left + size, y + size), colour, thickness)
    return image
