"""Single strips for a recogniser: of real words, and of what is no text."""

from dataclasses import replace

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import Label
from cfts_jax.arrays import Grey, Rails, Rgb
from cfts_jax.augment.cutting import Strip, Word, cut_strip, cut_words
from cfts_jax.augment.degrading import degrade, pixelate, shade
from cfts_jax.augment.restyling import over_a_texture, restyled
from cfts_jax.data.corpus import Corpus, Example
from cfts_jax.randomness import RandomGenerator
from cfts_jax.strips import STRIP_HEIGHT, strip_width
from cfts_jax.synth.assets import Assets
from cfts_jax.synth.ornaments import draw_icon
from cfts_jax.text.alphabet import OTHER_SCRIPT

# Of real strips, the shares that take in the next word, that are shaded, and if their text is tall, made coarser.
LENGTHENED, SHADED, COARSENED = 0.7, 0.25, 0.5
TEXTURED = 0.2  # the share of the photographed ones
LENGTHENED_PRINT, SCANNED = 0.87, 0.3
TALL = 24  # pixels
STRETCHES = (0.85, 1.15)
# Equal splitting is rough, so a character may be spotted this far from its place: pixels, and a share of its label.
SLACK, SLACK_SHARE = 16, 0.12
SHORT = 128  # pixels; the most of a strip that has no characters to teach
BLANKS_FROM_REAL_PICTURES, BLANK_TRIES, ICONS = 0.8, 4, 0.15


def real_strip(rng: RandomGenerator, example: Example, assets: Assets, most_characters: int) -> Strip:
    """A word, sometimes with the words that follow it on its line."""
    labels, tight = example.sample.labels, example.source.tight
    chosen = [example.pick_word(rng, example.readable)]
    while (following := example.followers.get(chosen[-1], chosen[0])) not in chosen:
        length = sum(len(labels[index].text) + 1 for index in (*chosen, following))
        if length > most_characters or not rng.happens(LENGTHENED if tight else LENGTHENED_PRINT):
            break
        chosen.append(following)
    strip = _cut_labels(rng, example.sample.image, [labels[index] for index in chosen], 1 if tight else 0.65)
    pixels = _grey(rng, strip.pixels)
    if tight:
        pixels = restyled(rng, pixels)
    if rng.happens(TEXTURED * tight):
        pixels = over_a_texture(rng, pixels, _grey(rng, assets.pick_background(rng, *pixels.shape)))
    if rng.happens(SHADED * tight):
        pixels = shade(rng, pixels)
    if geometry.height_of(geometry.rails_of(labels[chosen[0]].polygon)) > TALL and rng.happens(COARSENED):
        pixels = degrade(rng, pixels, 1.3) if rng.happens(0.7) else pixelate(rng, pixels, rng.randint(12, 20))
    elif not tight and rng.happens(SCANNED):
        pixels = degrade(rng, pixels, 1.0)
    return replace(strip, pixels=pixels, fit=strip.fit if tight else None, source=example.source)


def foreign_strip(rng: RandomGenerator, example: Example) -> Strip:
    """A word that is known only to be in another script."""
    label = replace(rng.choice(example.foreign), text=OTHER_SCRIPT)
    strip = _cut_labels(rng, example.sample.image, [label], 1)
    return replace(strip, pixels=_grey(rng, strip.pixels))


def _cut_labels(rng: RandomGenerator, image: Rgb, labels: list[Label], sloppiness: float) -> Strip:
    outlines = [geometry.rails_of(label.polygon) for label in labels]
    rails, words = _joined(outlines)
    starts = [
        word.start + np.arange(len(label.text) + 1) * (word.end - word.start) / len(label.text)
        for word, label in zip(words, labels, strict=True)
    ]
    edges = np.concatenate(starts)
    text, spans = " ".join(label.text for label in labels), np.stack([edges[:-1], edges[1:]], 1)
    strip = cut_words(rng, image, rails, text, spans, words, 0, rng.log_uniform(*STRETCHES), sloppiness)
    longest = max(word.end - word.start for word in words) / words[-1].end
    return replace(strip, slack=SLACK + SLACK_SHARE * longest * strip.pixels.shape[1])


def blank_strip(rng: RandomGenerator, corpus: Corpus, alphabet: str) -> Strip:
    """Something that is not text: a hard negative, an icon, or a busy piece of a photograph."""
    if rng.happens(ICONS):
        icon = np.pad(
            draw_icon(rng, corpus.assets.writer(alphabet).icon_fonts, side := rng.randint(10, 40)),
            rng.randint(1, side // 4),
        )
        return Strip(cv2.resize(icon if rng.happens(0.5) else 255 - icon, (STRIP_HEIGHT + 8, STRIP_HEIGHT)))
    image, negatives, bounds = corpus.assets.pick_background(rng, 128, 256), [], np.zeros((0, 4))
    if corpus.real and rng.happens(BLANKS_FROM_REAL_PICTURES):
        example = corpus.real.pick(rng)
        image, negatives, bounds = example.sample.image, example.hard_negatives, example.bounds
    if negatives:
        pixels = cut_strip(rng, image, geometry.rails_of(rng.choice(negatives).polygon), "").pixels
        return Strip(_grey(rng, pixels[:, :SHORT]))
    pieces: list[Rgb] = [np.zeros((STRIP_HEIGHT, 32, 3), np.uint8)]
    for _ in range(BLANK_TRIES):
        height = rng.randint(12, 48)
        width = round(height * rng.uniform(1, 3))
        x, y = rng.randrange(image.shape[1]), rng.randrange(image.shape[0])
        if not ((bounds[:, :2] < (x + width, y + height)) & (bounds[:, 2:] > (x, y))).all(1).any():
            pieces.append(cv2.resize(image[y : y + height, x : x + width], (strip_width(width, height), STRIP_HEIGHT)))
    busiest = max(pieces, key=lambda piece: cv2.absdiff(piece[:, 2:], piece[:, :-2]).mean())
    return Strip(_grey(rng, busiest))


def turned_over(strip: Strip) -> Strip:
    return Strip(strip.pixels[::-1, ::-1][:, :SHORT], upside_down=True)


def _joined(outlines: list[Rails]) -> tuple[Rails, list[Word]]:
    """One pair of rails through several words, and where each lies on them."""
    rails = outlines[0]
    if len(outlines) == 1:
        return rails, [Word(0, geometry.distances_along(rails)[-1], 0, 1)]
    rails = np.concatenate([rails[:, :-1], *(each[:, 1:-1] for each in outlines[1:-1]), outlines[-1][:, 1:]], 1)
    heights = np.array([geometry.height_of(each) for each in outlines])
    growth = heights.max() / geometry.height_of(rails)
    rails = geometry.across(rails, (1 - growth) / 2, (1 + growth) / 2)

    reached = geometry.distances_along(np.concatenate(outlines, 1))
    reached *= geometry.distances_along(rails)[-1] / reached[-1]
    last_rungs = np.cumsum([each.shape[1] for each in outlines]) - 1
    starts, ends = reached[np.append(0, last_rungs[:-1] + 1)], reached[last_rungs]
    top, bottom = geometry.rungs_at(rails, (starts + ends) / 2)
    centres = np.array(
        [geometry.rungs_at(each, geometry.distances_along(each)[-1:] / 2).mean((0, 1)) for each in outlines]
    )
    spans = geometry.norm(bottom - top).clip(1)
    shifts = ((centres - top) * (bottom - top)).sum(1) / spans**2 - 0.5
    return rails, list(map(Word, starts, ends, shifts, heights.clip(1) / spans, strict=True))


def _grey(rng: RandomGenerator, pixels: Rgb) -> Grey:
    weights = np.array([[rng.uniform(0.15, 0.45), rng.uniform(0.4, 0.75), rng.uniform(0.03, 0.25)]])
    grey = cv2.transform(pixels, weights / weights.sum())
    return 255 - grey if rng.happens(0.5) else grey
