"""Single strips for the reader, cut as carelessly as the finder will cut them."""

from dataclasses import dataclass

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import DECOY, Source
from cfts_jax.arrays import Grey, Rails, Rgb
from cfts_jax.data import typesetting
from cfts_jax.data.chance import Chance
from cfts_jax.data.corpus import Corpus, Example
from cfts_jax.data.degrading import degrade, pixelate, shade
from cfts_jax.data.materials import Materials
from cfts_jax.data.phrases import invent_phrase
from cfts_jax.decode.layout import COMFORTABLE_PITCH, FRAME, STRIP_END_MARGIN, STRIP_HEIGHT
from cfts_jax.decode.strips import straighten, strip_width

EXACT = Source("synthetic")
PRINT_SHARE = 0.3  # of synthetic strips: small clean type, as on screens and scans


@dataclass(frozen=True, eq=False)
class Strip:
    pixels: Grey
    text: str
    windows: np.ndarray  # for each character, the first and last column at which it may be spotted
    fit: np.ndarray | None = None  # for each frame, where the text truly lies; see layout.READER_FIT
    source: Source = EXACT
    upside_down: bool = False


@dataclass(frozen=True, eq=False)
class Cut:
    pixels: Rgb | Grey
    start: float  # the distances along the true rails at which it starts and ends
    end: float
    fit: np.ndarray


def text_strip(
    chance: Chance, corpus: Corpus, alphabet: str, real_share: float, hardness: float, most_words: int = 3
) -> Strip:
    if corpus.real and chance.happens(real_share) and (example := corpus.real.pick(chance)).readable:
        return real_strip(chance, example, most_words)
    return synthetic_strip(chance, corpus.materials, alphabet, hardness, most_words)


def real_strip(chance: Chance, example: Example, most_words: int = 3) -> Strip:
    """A word, sometimes with the words that follow it on its line."""
    labels = example.sample.labels
    run = [example.pick_word(chance, example.readable)]
    while len(run) < most_words and example.followers.get(run[-1], run[0]) not in run and chance.happens(0.7):
        run.append(example.followers[run[-1]])
    words = [geometry.rails_of(labels[index].polygon) for index in run]
    rails = words[0] if len(words) == 1 else _joined(words)
    text = " ".join(labels[index].text for index in run)
    cut = _cut(chance, example.sample.image, rails, text)
    # Equal splitting is rough, so a character may be spotted some way from its share of the strip.
    width = cut.pixels.shape[1]
    centres = (np.arange(len(text)) + 1) * width / (len(text) + 1)
    slack = 20 + 0.12 * width
    pixels = _grey(chance, cut.pixels)
    if chance.happens(0.25):
        pixels = shade(chance, pixels)
    if geometry.height_of(rails) > 24 and chance.happens(0.5):
        pixels = (
            degrade(chance, pixels, 1.3) if chance.happens(0.7) else pixelate(chance, pixels, chance.randint(10, 18))
        )
    return Strip(pixels, text, centres[:, None] + (-slack, slack), cut.fit, example.source)


def synthetic_strip(chance: Chance, materials: Materials, alphabet: str, hardness: float, most_words: int = 3) -> Strip:
    printed = chance.happens(PRINT_SHARE * hardness)
    font = materials.pick_plain_font(chance) if printed else materials.pick_font(chance)
    words = min(chance.choice((1, 2, 3) if printed else (1, 1, 1, 2, 2, 3)), most_words)
    text = typesetting.printable(font, invent_phrase(chance, materials.words, alphabet, words))
    if printed:
        block = typesetting.set_line(font, text, chance.uniform(-1, 2.5), chance.log_uniform(0.75, 1.4))
    elif chance.happens(0.015 * hardness):
        text = typesetting.printable(font, text.split()[0].upper())[:8]
        block = typesetting.set_stack(chance, font, text)
    else:
        block = typesetting.set_line(font, text, typesetting.pick_tracking(chance), chance.log_uniform(0.7, 1.9))
    (label,) = block.labels
    assert label.characters is not None
    rails, ink = geometry.rails_of(label.polygon), block.ink if printed else typesetting.reweigh(chance, block.ink)
    if ink.shape[0] < ink.shape[1] and chance.happens(0.35):
        ink = _with_neighbours(chance, ink, geometry.height_of(rails))
    halo = None if printed else typesetting.pick_halo(chance, ink)
    length = geometry.distances_along(rails)[-1]
    stretch = chance.log_uniform(0.8 if printed else 0.55, 1.15)
    cut = _cut(chance, ink if halo is None else cv2.merge([ink, halo]), rails, text, stretch, hardness)
    width = cut.pixels.shape[1]
    direction = (rails[0, -1] - rails[0, 0]) / length
    edges = (label.characters[:, :2] - rails[0, 0]) @ direction
    windows = (edges - cut.start) * width / (cut.end - cut.start) + (-FRAME, FRAME)

    pixels = _as_printed(chance, cut.pixels) if printed else _as_photographed(chance, materials, cut.pixels, hardness)
    return Strip(pixels, text, windows, cut.fit)


def _as_printed(chance: Chance, ink: Grey) -> Grey:
    gain = chance.choice((-1, 1)) * chance.uniform(0.4, 0.9)
    pixels = cv2.convertScaleAbs(ink, alpha=gain, beta=128 - 128 * gain)
    if chance.happens(0.12):
        _rule(chance, pixels)
    return pixelate(chance, pixels, round(chance.log_uniform(8.5, 22)))


def _as_photographed(chance: Chance, materials: Materials, ink: np.ndarray, hardness: float) -> Grey:
    """A second channel of `ink` is its halo."""
    paint = ink.astype(np.float32)
    if paint.ndim == 3:
        tone = chance.uniform(-1, 0.6)
        paint = paint[..., 0] + tone * paint[..., 1] * (1 - paint[..., 0] / 255)
    contrast = chance.log_uniform(40, 140)
    ground = cv2.cvtColor(materials.pick_background(chance, *paint.shape), cv2.COLOR_RGB2GRAY)
    mean, busyness = (value.item() for value in cv2.meanStdDev(ground))
    # Thin strokes vanish under less blur and texture than bold ones.
    hardness *= min(1.0, 0.35 + 2.6 * float(paint[8:24].clip(0).mean()) / 255)
    texture = contrast * 0.33 * hardness * chance.random() ** 2 / (busyness + 4)
    gain = chance.choice((-1, 1)) * contrast / 255
    pixels = cv2.addWeighted(paint, gain, ground, texture, 128 - 100 * gain - texture * mean, dtype=cv2.CV_8U)
    if chance.happens(0.1 * hardness):
        _rule(chance, pixels)
    if chance.happens(0.3 * hardness):
        pixels = shade(chance, pixels)
    return degrade(chance, pixels, 1.7 * hardness)


def blank_strip(chance: Chance, corpus: Corpus) -> Strip:
    """Something that is not Latin text: a word in another script, a decoy, or a busy piece of a photograph."""
    image, labels, bounds = corpus.materials.pick_background(chance, 128, 256), [], np.zeros((0, 4))
    if corpus.real and chance.happens(0.8):
        example = corpus.real.pick(chance)
        image, labels, bounds = example.sample.image, example.sample.labels, example.bounds
    if lookalikes := [label for label in labels if label.foreign or label.text == DECOY]:
        pixels = _cut(chance, image, geometry.rails_of(chance.choice(lookalikes).polygon), "").pixels
        return Strip(_grey(chance, pixels[:, :128]), "", np.zeros((0, 2)))
    pieces: list[Rgb] = [np.zeros((STRIP_HEIGHT, 32, 3), np.uint8)]
    for _ in range(4):
        height = chance.randint(12, 48)
        width, x, y = (
            round(height * chance.uniform(1, 3)),
            chance.randrange(image.shape[1]),
            chance.randrange(image.shape[0]),
        )
        if not ((bounds[:, :2] < (x + width, y + height)) & (bounds[:, 2:] > (x, y))).all(1).any():
            pieces.append(cv2.resize(image[y : y + height, x : x + width], (strip_width(width, height), STRIP_HEIGHT)))
    busiest = max(pieces, key=lambda piece: cv2.absdiff(piece[:, 2:], piece[:, :-2]).mean())
    return Strip(_grey(chance, busiest), "", np.zeros((0, 2)))


def turned_over(strip: Strip) -> Strip:
    return Strip(strip.pixels[::-1, ::-1][:, :128], "", strip.windows[:0], upside_down=True)


def _joined(words: list[Rails]) -> Rails:
    """One pair of rails through several words."""
    rails = np.concatenate([words[0][:, :-1], *(word[:, 1:-1] for word in words[1:-1]), words[-1][:, 1:]], 1)
    tallest = max(geometry.height_of(word) for word in words) / geometry.height_of(rails)
    return geometry.across(rails, (1 - tallest) / 2, (1 + tallest) / 2)


def _cut(
    chance: Chance, image: Rgb | Grey, rails: Rails, text: str, stretch: float = 1.0, sloppiness: float = 1.0
) -> Cut:
    length, height = geometry.distances_along(rails)[-1], geometry.height_of(rails)
    count = 4 if rails.shape[1] == 2 else 7
    rails = geometry.rungs_at(rails, np.arange(count) * (length / (count - 1)))
    along, rungs = np.arange(count)[:, None] * (2 / (count - 1)) - 1, rails[1] - rails[0]
    centres = rails.mean(0)

    def wobble(amount: float) -> float:
        return sloppiness * amount * max(-2, min(2, chance.gauss(0, 1)))

    bow = wobble(0.1) * min(1, length / height / 4) if chance.happens(0.25) else 0
    miss = 2 if chance.happens(0.15) else 1
    shifts = miss * (wobble(0.04) + wobble(0.045) * along) + bow * (along**2 - 0.5)
    scales = np.exp(miss * (0.03 * sloppiness + wobble(0.085)) + wobble(0.04) * along)
    centres = centres + rungs * shifts
    ahead = np.gradient(centres, axis=0)
    ahead /= geometry.norm(ahead).clip(1e-3)[:, None]
    normals = ahead[:, ::-1] * (-1, 1)
    heights = abs((rungs * normals).sum(1, keepdims=True)).clip(1)
    true_slants = (rungs * ahead).sum(1, keepdims=True) / heights
    # A first cut's rungs are square to the line, whatever the text's slant.
    slants = true_slants * chance.happens(0.35) + (miss * wobble(0.16) if chance.happens(0.55) else 0)
    rungs = heights * (normals + slants * ahead)
    rungs = rungs * scales
    rails = np.array([centres - rungs / 2, centres + rungs / 2], np.float32)
    start = -height * (STRIP_END_MARGIN + wobble(0.13))
    end = length + height * (STRIP_END_MARGIN + wobble(0.13))
    width = strip_width((end - start) * stretch * chance.log_uniform(0.85, 1.18), height)
    if len(text) > 2 and chance.happens(0.5):
        # A second reading is stretched to a comfortable pitch.
        pitch = width * length / (end - start) / len(text)
        width = (
            round(width * min(max(pitch, 0.85 * COMFORTABLE_PITCH), 1.3 * COMFORTABLE_PITCH) / pitch / FRAME) * FRAME
        )
    width = min(max(width, FRAME * round(1.5 * len(text) + 2)), 2048)
    misfits = (-shifts / scales, -np.log(scales), (true_slants - slants).clip(-0.8, 0.8))
    places = 2 * (start + (np.arange(width // FRAME) + 0.5) * (end - start) * FRAME / width) / length - 1
    fit = np.stack([np.interp(places, along[:, 0], each[:, 0]) for each in misfits], 1)
    return Cut(straighten(image, rails, start, end, width), start, end, fit)


def _grey(chance: Chance, pixels: Rgb) -> Grey:
    weights = np.array([[chance.uniform(0.15, 0.45), chance.uniform(0.4, 0.75), chance.uniform(0.03, 0.25)]])
    grey = cv2.transform(pixels, weights / weights.sum())
    return 255 - grey if chance.happens(0.5) else grey


def _with_neighbours(chance: Chance, ink: Grey, text_height: float) -> Grey:
    """Adds lines above and below, made of the same letters shifted along."""
    pitch = min(round(text_height * chance.uniform(0.92, 1.25)), len(ink) - 1)
    crowded = ink.copy()
    if chance.happens(0.7):
        crowded[pitch:] |= np.roll(ink[:-pitch], chance.randrange(ink.shape[1]), 1)
    if chance.happens(0.7):
        crowded[:-pitch] |= np.roll(ink[pitch:], chance.randrange(ink.shape[1]), 1)
    return crowded


def _rule(chance: Chance, pixels: Grey) -> None:
    """An underline, the edge of a sign, or a wire across the text."""
    width, row = pixels.shape[1], chance.choice((1, 3, 28, 29, 31))
    x = chance.randrange(width) if chance.happens(0.5) else chance.choice((1, width - 2))
    line = ((0, row), (width, row + chance.randint(-2, 2)))
    ends = line if chance.happens(0.6) else ((x, 0), (x + chance.randint(-4, 4), STRIP_HEIGHT))
    cv2.line(pixels, *ends, (chance.choice((int(pixels.min()), int(pixels.max()))),), chance.randint(1, 2))
