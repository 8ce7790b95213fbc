"""Draws labelled seven-segment displays for the fine-tuning tutorial: draw_displays.py FOLDER COUNT.

With `captions` after those, each picture also has words that are not labelled.
"""

import sys
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw

from cfts_jax import geometry
from cfts_jax.augment.degrading import degrade
from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth.phrases import sign_phrase

# Each segment's ends, on a digit 1 wide and 2 high, and the digits that light it.
SEGMENTS = [
    ((0, 0), (1, 0), "02356789"),
    ((1, 0), (1, 1), "01234789"),
    ((1, 1), (1, 2), "013456789"),
    ((0, 2), (1, 2), "0235689"),
    ((0, 1), (0, 2), "0268"),
    ((0, 0), (0, 1), "045689"),
    ((0, 1), (1, 1), "2345689"),
]
PITCH = 1.55


def draw_display(rng: RandomGenerator, image: np.ndarray, row: int) -> str:
    """Draws one display and returns its line of the label file."""
    text = "".join(rng.choices("0123456789", k=rng.randint(3, 6)))
    size, tilt = rng.uniform(12, 26), rng.gauss(0, 0.05)
    place = (rng.uniform(30, 370 - size * PITCH * len(text)), rng.uniform(30, 55) + 130 * row)
    matrix = np.column_stack([size * np.array([[1, -rng.uniform(0, 0.2)], [tilt, 1]]), place])

    def pixels(points: np.ndarray) -> list[np.ndarray]:
        return [geometry.transform(matrix, points).round().astype(np.int32)]

    right = PITCH * (len(text) - 1) + 1
    lit, panel = rng.choice(
        [((255, 50, 30), (30, 8, 8)), ((80, 255, 120), (8, 25, 15)), ((25, 30, 25), (160, 175, 150))]
    )
    unlit = np.add(panel, np.subtract(lit, panel) * rng.uniform(0.05, 0.25)).tolist()
    cv2.fillPoly(image, pixels(geometry.box_polygon(-0.8, -0.6, right + 0.8, 2.6)), panel, cv2.LINE_AA)
    thickness = max(2, round(size * rng.uniform(0.1, 0.2)))
    for index, digit in enumerate(text):
        for start, end, digits in SEGMENTS:
            ends = np.linspace(start, end, 6)[[1, -2]] + (PITCH * index, 0)
            cv2.polylines(image, pixels(ends), False, lit if digit in digits else unlit, thickness, cv2.LINE_AA)
    (outline,) = pixels(geometry.box_polygon(-0.2, -0.2, right + 0.2, 2.2))
    return ",".join([*map(str, outline.ravel()), text]) + "\n"


def with_captions(rng: RandomGenerator, image: np.ndarray) -> np.ndarray:
    canvas, ink = Image.fromarray(image), "black" if image[0, 0].mean() > 128 else "white"
    for top in (122, 252):
        caption = sign_phrase(rng, 3).encode("ascii", "ignore").decode()
        ImageDraw.Draw(canvas).text((rng.uniform(10, 90), top), caption, ink, font_size=rng.uniform(14, 22))
    return np.asarray(canvas)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True)
    for number in range(int(sys.argv[2])):
        rng = RandomGenerator(number)
        image = np.full((280, 400, 3), rng.colour(), np.uint8)
        (folder / f"display{number}.txt").write_text("".join(draw_display(rng, image, row) for row in range(2)))
        if sys.argv[3:] == ["captions"]:
            image = with_captions(rng, image)
        Image.fromarray(degrade(rng, image, 1.0)).save(folder / f"display{number}.jpg")
