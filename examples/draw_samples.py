"""Draws the pictures in data/samples, and their labels, with the project's synthesiser."""

import sys
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from cfts_jax import geometry
from cfts_jax.annotation import Label
from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth.blocks import bend, set_paragraph
from cfts_jax.synth.fonts import built_in_font
from cfts_jax.synth.scenes import paint_block
from cfts_jax.synth.typesetting import Run
from cfts_jax.text.alphabet import ASCII

# Lines, the arc they lie on, the corners that they fill, and the colour of their board.
Sign = tuple[list[str], float, list[int], tuple[int, int, int] | None]

STREET: list[Sign] = [
    (["CORNER BAKERY"], 0, [60, 70, 560, 95, 560, 185, 60, 185], (24, 70, 60)),
    (["Fresh bread daily"], 1.7, [105, 222, 435, 222, 435, 362, 105, 362], None),
    (["Open 7:30"], 0, [185, 345, 365, 345, 365, 400, 185, 400], None),
    (["Harbour Road", "Station 250m"], 0, [640, 120, 900, 85, 900, 215, 640, 232], (20, 60, 150)),
    (["Coffee", "$2.50"], 0, [640, 340, 770, 315, 795, 445, 665, 470], (40, 38, 40)),
    (["BOOKS"], 0, [850, 480, 850, 270, 915, 270, 915, 480], (240, 215, 110)),
]
NOTICE: list[Sign] = [
    (["Library notice"], 0, [60, 30, 560, 30, 560, 130, 60, 130], None),
    (
        ["Please return your books", "before the end of March.", "Late fees start from Monday."],
        0,
        [70, 150, 640, 150, 640, 340, 70, 340],
        None,
    ),
    (["Room 214"], 0, [640, 400, 880, 370, 890, 445, 650, 475], (150, 30, 40)),
]


def shop_front(rng: RandomGenerator) -> np.ndarray:
    image = np.full((540, 960, 3), (150, 95, 75), np.uint8)
    for row, top in enumerate(range(0, 540, 22)):
        for left in range(-30 * (row % 2), 960, 60):
            brick = np.array([165, 100, 78]) * rng.uniform(0.8, 1.1)
            cv2.rectangle(image, (left + 2, top + 2), (left + 58, top + 20), brick.tolist(), -1)
    cv2.rectangle(image, (70, 205), (470, 500), (235, 230, 215), -1)
    cv2.rectangle(image, (84, 219), (456, 486), (35, 50, 62), -1)
    cv2.rectangle(image, (490, 205), (600, 540), (24, 70, 60), -1)
    return image


def draw(file: Path, image: np.ndarray, signs: list[Sign], rng: RandomGenerator) -> None:
    labels: list[Label] = []
    font = built_in_font(ASCII)
    for lines, arc, numbers, board in signs:
        block = set_paragraph(rng, [[Run(line, font)] for line in lines])
        block = bend(block, arc) if arc else block
        corners = np.array(numbers, np.float32).reshape(4, 2)
        matrix = cv2.getPerspectiveTransform(geometry.box_polygon(0, 0, *block.ink.shape[::-1]), corners)
        if board:
            cv2.fillPoly(image, [corners.astype(np.int32)], board, cv2.LINE_AA)
        paint_block(rng, image, block, matrix, plate=False)
        labels += [Label(label.text, geometry.transform(matrix, label.polygon)) for label in block.labels]
    light = cv2.resize(1 + 0.06 * rng.noise((3, 4, 3)), image.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    photograph = cv2.GaussianBlur(image, (0, 0), 0.6) * light + 2 * rng.noise(image.shape)
    Image.fromarray(photograph.clip(0, 255).astype(np.uint8)).save(file, quality=85)
    rows = [",".join([*(f"{value:.0f}" for value in label.polygon.ravel()), label.text]) + "\n" for label in labels]
    (file.parent / "truth" / f"{file.stem}.txt").write_text("".join(rows))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    (folder / "truth").mkdir(parents=True, exist_ok=True)
    draw(folder / "street.jpg", shop_front(RandomGenerator(0)), STREET, RandomGenerator(4))
    draw(folder / "notice.jpg", np.full((540, 960, 3), (232, 228, 215), np.uint8), NOTICE, RandomGenerator(2))
