"""The scene synthesiser: signs, plates and notices, with exact character positions."""

import math
from functools import partial

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import ILLEGIBLE, Label, Sample
from cfts_jax.arrays import Grey, Rgb
from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth import blocks, inks
from cfts_jax.synth.assets import Assets
from cfts_jax.synth.blocks import Block
from cfts_jax.synth.phrases import lone_mark
from cfts_jax.synth.plates import set_plate
from cfts_jax.synth.typesetting import Run
from cfts_jax.synth.writer import Writer
from cfts_jax.text.scripts import CJK

SET_HEIGHT = 34  # of a usual word's box, as typeset
PIXELS_FOR_EACH_BLOCK = 7000


def draw_scene(
    rng: RandomGenerator, assets: Assets, alphabet: str, size: tuple[int, int], text_heights: tuple[float, float]
) -> Sample:
    """A picture of (height, width) `size`. Words may run off its edges."""
    height, width = size
    page = rng.happens(0.25)
    if page:
        paper = rng.uniform(200, 255) if rng.happens(0.7) else rng.colour()
        image = np.full((height, width, 3), paper, np.uint8)
    else:
        image = assets.pick_background(rng, height, width)
    taken = np.zeros((height, width), np.uint8)
    labels: list[Label] = []
    low, high = text_heights
    for _ in range(2 + round(height * width / PIXELS_FOR_EACH_BLOCK)):
        text_height = rng.log_uniform(low, min(high, 3.5 * low) if page or rng.happens(0.4) else high)
        x, y = rng.randrange(width), rng.randrange(height)
        if taken[y, x]:
            continue
        block = _compose(rng, assets.writer(alphabet), page)
        matrix = _pose(rng, block, text_height / SET_HEIGHT, (x, y), page)
        placed = [label.moved(partial(geometry.transform, matrix)) for label in block.labels]
        if _claim(taken, placed):
            paint_block(rng, image, block, matrix, plate=not page and not labels and rng.happens(0.5))
            labels += placed
    if page:
        _rule(rng, image, taken)
    return Sample(image, labels)


def draw_scored_scene(
    rng: RandomGenerator, assets: Assets, alphabet: str, size: tuple[int, int], text_heights: tuple[float, float]
) -> Sample:
    """A scene to score a model on: words that run off its edges are ignored regions."""
    scene = draw_scene(rng, assets, alphabet, size, text_heights)
    whole = [((label.polygon >= 0) & (label.polygon <= size[::-1])).all() for label in scene.labels]
    return Sample(
        scene.image,
        [each if fits else Label(ILLEGIBLE, each.polygon) for each, fits in zip(scene.labels, whole, strict=True)],
    )


def _compose(rng: RandomGenerator, writer: Writer, page: bool) -> Block:
    text = writer.pick_text(rng, printed=False)
    font = writer.sign_font(rng, text)

    def line(words: int) -> list[Run]:
        return writer.runs(rng, writer.sign_phrase(rng, text, words), font)

    kind = rng.random()
    if kind < 0.14:
        return blocks.set_paragraph(rng, [writer.runs(rng, lone_mark(rng), font)])
    if page:
        return blocks.set_paragraph(rng, [line(rng.randint(1, 4)) for _ in range(rng.randint(1, 5))])
    if kind < (0.45 if text.script == CJK else 0.19):
        return blocks.upright(blocks.set_stack(rng, writer.runs(rng, writer.stack_word(rng, text), font)))
    if kind > 0.96:
        plate = set_plate(rng, writer)
        return Block(plate.ink, plate.words(tight=True))
    block = blocks.set_paragraph(rng, [line(rng.randint(1, 2)) for _ in range(rng.choice((1, 1, 2, 3)))])
    if kind > 0.94:
        return Block(inks.dotted(rng, block.ink, blocks.EM), block.labels)
    return blocks.bend(block, rng.choice((-1, 1)) * rng.uniform(0.5, 2.5)) if kind < 0.26 else block


def _pose(rng: RandomGenerator, block: Block, scale: float, centre: tuple[int, int], page: bool) -> np.ndarray:
    """The projection from the block to the picture."""
    height, width = block.ink.shape
    angle = 0 if page and rng.happens(0.8) else rng.text_angle()
    stretch, shear = (rng.log_uniform(0.8, 1.2), 0.0) if page else (rng.log_uniform(0.55, 1.3), rng.gauss(0, 0.1))
    depth = 0 if page else rng.uniform(-0.4, 0.4) / width
    view = np.array([[stretch, shear, 0], [0, 1, 0], [depth, 0, 1]]) @ np.array(
        [[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]]
    )
    cos, sin = scale * math.cos(angle), scale * math.sin(angle)
    return np.array([[cos, -sin, centre[0]], [sin, cos, centre[1]], [0, 0, 1]]) @ view


def _claim(taken: Grey, labels: list[Label]) -> bool:
    """Marks the words' area as taken, unless some of it is already."""
    hull = cv2.convexHull(np.concatenate([label.polygon for label in labels]).round().astype(np.int32))
    x, y, width, height = cv2.boundingRect(hull)
    left, top = max(x, 0), max(y, 0)
    window = taken[top : max(y + height, 0), left : max(x + width, 0)]
    if not window.size:
        return False
    wanted = cv2.fillConvexPoly(np.zeros_like(window), hull - (left, top), (1,))
    if (window & wanted).any():
        return False
    cv2.fillConvexPoly(taken, hull, (1,))
    cv2.polylines(taken, [hull], True, (1,), 5)
    return True


def paint_block(rng: RandomGenerator, image: Rgb, block: Block, matrix: np.ndarray, plate: bool) -> None:
    """Paints the block in a colour that shows, perhaps on a plate of its own."""
    rows, columns = block.ink.shape
    corners = geometry.transform(matrix, geometry.box_polygon(0, 0, columns, rows))
    left, top = np.maximum(corners.min(0), 0).astype(int)
    right, bottom = np.maximum(corners.max(0) + 1, 0).astype(int)
    window = image[top:bottom, left:right]
    if not window.size:
        return
    local = geometry.on_pixel_centres(np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ matrix)
    shrinkage = math.sqrt(rows * columns / max(abs(geometry.signed_area(corners)), 1))

    def lay(mask: Grey, colour: np.ndarray) -> None:
        if shrinkage > 1.5:
            mask = cv2.GaussianBlur(mask, (0, 0), 0.38 * shrinkage)
        cover = cv2.warpPerspective(mask, local, window.shape[1::-1]).astype(np.float32) / 255
        paint = cv2.merge([np.full(window.shape[:2], value, np.uint8) for value in colour])
        window[:] = cv2.blendLinear(paint, window, cover, 1 - cover)

    if plate:
        lay(np.full_like(block.ink, rng.randint(200, 255)), rng.colour())
    ink = inks.reweigh(rng, block.ink)
    ground, busyness = (values.ravel() for values in cv2.meanStdDev(window))
    colour = _showing_on(rng, ground, min(110, 35 + 1.5 * float(busyness.mean())))
    if (halo := inks.pick_halo(rng, ink)) is not None:
        lay(halo, _showing_on(rng, colour, 70))
    lay(ink, colour)


def _showing_on(rng: RandomGenerator, ground: np.ndarray, contrast: float) -> np.ndarray:
    for _ in range(6):
        colour = rng.colour()
        if abs((colour - ground) @ (0.3, 0.59, 0.11)) > contrast:
            return colour
    return np.full(3, 10.0 if ground.mean() > 128 else 245.0)


def _rule(rng: RandomGenerator, image: Rgb, taken: Grey) -> None:
    """The lines of forms and tables, where there is no text."""
    for _ in range(rng.randint(0, 4)):
        turned = rng.happens(0.3)
        canvas, used = (image.swapaxes(0, 1), taken.T) if turned else (image, taken)
        row = rng.randrange(len(canvas))
        canvas[row, used[row] == 0] = rng.randint(0, 180)
