"""Single strips for a recogniser: of real words, of synthetic ones, and of what is no text."""

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import HARD_NEGATIVE
from cfts_jax.arrays import Grey, Rails, Rgb
from cfts_jax.augment.cutting import Strip, cut_strip
from cfts_jax.augment.degrading import degrade, pixelate, shade
from cfts_jax.augment.synthetic_strips import synthetic_strip
from cfts_jax.data.corpus import Corpus, Example
from cfts_jax.randomness import RandomGenerator
from cfts_jax.strips import STRIP_HEIGHT, strip_width

# Of real strips, the shares that take in the next word, that are shaded, and if their text is tall, made coarser.
LENGTHENED, SHADED, COARSENED = 0.7, 0.25, 0.5
TALL = 24  # pixels
# Equal splitting is rough, so a character may be spotted this far from its place: pixels, and a share of the width.
SLACK, SLACK_SHARE = 20, 0.12
SHORT = 128  # pixels; the most of a strip that has no characters to teach
BLANKS_FROM_REAL_PICTURES, BLANK_TRIES = 0.8, 4


def text_strip(
    rng: RandomGenerator, corpus: Corpus, alphabet: str, real_share: float, hardness: float, most_words: int = 3
) -> Strip:
    if corpus.real and rng.happens(real_share) and (example := corpus.real.pick(rng)).readable:
        return real_strip(rng, example, most_words)
    return synthetic_strip(rng, corpus.assets, alphabet, hardness, most_words)


def real_strip(rng: RandomGenerator, example: Example, most_words: int) -> Strip:
    """A word, sometimes with the words that follow it on its line."""
    labels = example.sample.labels
    chosen = [example.pick_word(rng, example.readable)]
    while (
        len(chosen) < most_words
        and example.followers.get(chosen[-1], chosen[0]) not in chosen
        and rng.happens(LENGTHENED)
    ):
        chosen.append(example.followers[chosen[-1]])
    words = [geometry.rails_of(labels[index].polygon) for index in chosen]
    rails = words[0] if len(words) == 1 else _joined(words)
    text = " ".join(labels[index].text for index in chosen)
    cut = cut_strip(rng, example.sample.image, rails, text)
    width = cut.pixels.shape[1]
    centres = (np.arange(len(text)) + 1) * width / (len(text) + 1)
    slack = SLACK + SLACK_SHARE * width
    pixels = _grey(rng, cut.pixels)
    if rng.happens(SHADED):
        pixels = shade(rng, pixels)
    if geometry.height_of(rails) > TALL and rng.happens(COARSENED):
        pixels = degrade(rng, pixels, 1.3) if rng.happens(0.7) else pixelate(rng, pixels, rng.randint(10, 18))
    return Strip(pixels, text, centres[:, None] + (-slack, slack), cut.fit, example.source)


def blank_strip(rng: RandomGenerator, corpus: Corpus) -> Strip:
    """Something that is not Latin text: a word in another script, a hard negative, or a busy piece of a photograph."""
    image, labels, bounds = corpus.assets.pick_background(rng, 128, 256), [], np.zeros((0, 4))
    if corpus.real and rng.happens(BLANKS_FROM_REAL_PICTURES):
        example = corpus.real.pick(rng)
        image, labels, bounds = example.sample.image, example.sample.labels, example.bounds
    if lookalikes := [label for label in labels if label.foreign or label.text == HARD_NEGATIVE]:
        pixels = cut_strip(rng, image, geometry.rails_of(rng.choice(lookalikes).polygon), "").pixels
        return Strip(_grey(rng, pixels[:, :SHORT]), "", np.zeros((0, 2)))
    pieces: list[Rgb] = [np.zeros((STRIP_HEIGHT, 32, 3), np.uint8)]
    for _ in range(BLANK_TRIES):
        height = rng.randint(12, 48)
        width = round(height * rng.uniform(1, 3))
        x, y = rng.randrange(image.shape[1]), rng.randrange(image.shape[0])
        if not ((bounds[:, :2] < (x + width, y + height)) & (bounds[:, 2:] > (x, y))).all(1).any():
            pieces.append(cv2.resize(image[y : y + height, x : x + width], (strip_width(width, height), STRIP_HEIGHT)))
    busiest = max(pieces, key=lambda piece: cv2.absdiff(piece[:, 2:], piece[:, :-2]).mean())
    return Strip(_grey(rng, busiest), "", np.zeros((0, 2)))


def turned_over(strip: Strip) -> Strip:
    return Strip(strip.pixels[::-1, ::-1][:, :SHORT], "", strip.windows[:0], upside_down=True)


def _joined(words: list[Rails]) -> Rails:
    """One pair of rails through several words."""
    rails = np.concatenate([words[0][:, :-1], *(word[:, 1:-1] for word in words[1:-1]), words[-1][:, 1:]], 1)
    tallest = max(geometry.height_of(word) for word in words) / geometry.height_of(rails)
    return geometry.across(rails, (1 - tallest) / 2, (1 + tallest) / 2)


def _grey(rng: RandomGenerator, pixels: Rgb) -> Grey:
    weights = np.array([[rng.uniform(0.15, 0.45), rng.uniform(0.4, 0.75), rng.uniform(0.03, 0.25)]])
    grey = cv2.transform(pixels, weights / weights.sum())
    return 255 - grey if rng.happens(0.5) else grey
