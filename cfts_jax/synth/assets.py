"""What the synthesiser draws with: fonts, texts and background photographs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError
from cfts_jax.inputs.images import images_in, load_image
from cfts_jax.randomness import RandomGenerator
from cfts_jax.resizing import rescaled
from cfts_jax.synth.east_asian_writer import EastAsianWriter
from cfts_jax.synth.fonts import Font, built_in_font, load_fonts, system_font_folders
from cfts_jax.synth.texts import Text, load_texts, system_texts
from cfts_jax.synth.writer import STRANGERS, Writer
from cfts_jax.text.alphabet import ASCII, GATHERED
from cfts_jax.text.east_asian import FULL_WIDTH_FORMS
from cfts_jax.text.scripts import stand_in

BACKGROUND_SIDE = 640


@dataclass(frozen=True, eq=False)
class Assets:
    fonts: Sequence[Font]  # the first draws all of ASCII
    texts: Sequence[Text]
    backgrounds: Sequence[Rgb]
    _writers: dict[str, Writer] = field(default_factory=dict, init=False)

    def writer(self, alphabet: str) -> Writer:
        if alphabet not in self._writers:
            kind = EastAsianWriter if GATHERED in alphabet else Writer
            self._writers[alphabet] = kind(self.fonts, self.texts, alphabet)
        return self._writers[alphabet]

    def pick_background(self, rng: RandomGenerator, height: int, width: int) -> Rgb:
        if not self.backgrounds or rng.happens(0.1):
            return _clutter(rng, height, width)
        photograph = rng.choice(self.backgrounds)
        scale = min(rng.log_uniform(0.4, 1.5), photograph.shape[0] / height, photograph.shape[1] / width)
        rows, columns = max(1, int(height * scale)), max(1, int(width * scale))
        top, left = rng.randint(0, photograph.shape[0] - rows), rng.randint(0, photograph.shape[1] - columns)
        return cv2.resize(photograph[top : top + rows, left : left + columns], (width, height))


def gather_assets(
    alphabet: str,
    font_folders: Sequence[Path] = (),
    background_folders: Sequence[Path] = (),
    text_folders: Sequence[Path] = (),
    system: bool = True,
) -> Assets:
    """The fonts and word lists of this machine, if `system`, and those in the given folders."""
    texts = system_texts() if system else []
    for folder in text_folders:
        if not (written := load_texts(folder)):
            raise InputError(f"{folder}: no .txt files here")
        texts += written
    wanted = {*ASCII, *alphabet, *STRANGERS, *filter(stand_in, set().union(*(text.content for text in texts)))}
    wanted.update(FULL_WIDTH_FORMS.values() if GATHERED in alphabet else ())
    fonts = [built_in_font(wanted), *(load_fonts(system_font_folders(), wanted) if system else [])]
    for folder in font_folders:
        if not (found := load_fonts([folder], wanted)):
            raise InputError(f"{folder}: no TrueType or OpenType font with letters here")
        fonts += found
    backgrounds = []
    for folder in background_folders:
        # A split named "test" is kept back for counting false alarms.
        places = [folder, *(child for child in sorted(folder.glob("*")) if child.name != "test")]
        if not (files := [file for place in places for file in images_in(place)]):
            raise InputError(f"{folder}: no pictures here")
        backgrounds += [rescaled(image, min(1, BACKGROUND_SIDE / max(image.shape))) for image in map(load_image, files)]
    return Assets(fonts, texts, backgrounds)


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
