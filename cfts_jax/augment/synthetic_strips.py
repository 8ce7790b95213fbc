"""Strips of synthetic text, as printed or as photographed."""

from dataclasses import dataclass

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import Label
from cfts_jax.arrays import Grey
from cfts_jax.augment.cutting import Cut, Strip, cut_strip
from cfts_jax.augment.degrading import degrade, pixelate, shade
from cfts_jax.randomness import RandomGenerator
from cfts_jax.strips import FRAME, STRIP_HEIGHT
from cfts_jax.synth import typesetting
from cfts_jax.synth.assets import Assets
from cfts_jax.synth.phrases import invent_phrase

PRINT_SHARE = 0.3  # small clean type, as on screens and scans
STACKED_SHARE, CROWDED_SHARE = 0.015, 0.35
MOST_STACKED = 8  # letters
PRINT_ROWS = (8.5, 22)  # the pixels in which a printed strip's height is shown
CONTRASTS = (40, 140)  # of photographed ink, in grey levels


@dataclass(frozen=True)
class Style:
    word_counts: tuple[int, ...]
    word_gaps: tuple[float, float]  # in the font's own spaces
    stretches: tuple[float, float]
    ruled_share: float


PRINTED = Style((1, 2, 3), (0.75, 1.4), (0.8, 1.15), 0.12)
PHOTOGRAPHED = Style((1, 1, 1, 2, 2, 3), (0.7, 1.9), (0.55, 1.15), 0.1)


def synthetic_strip(rng: RandomGenerator, assets: Assets, alphabet: str, hardness: float, most_words: int) -> Strip:
    printed = rng.happens(PRINT_SHARE * hardness)
    style = PRINTED if printed else PHOTOGRAPHED
    font = assets.pick_plain_font(rng) if printed else assets.pick_font(rng)
    phrase = invent_phrase(rng, assets.words, alphabet, min(rng.choice(style.word_counts), most_words))
    text = typesetting.printable(font, phrase)
    if not printed and rng.happens(STACKED_SHARE * hardness):
        text = typesetting.printable(font, text.split()[0].upper())[:MOST_STACKED]
        block = typesetting.set_stack(rng, font, text)
    else:
        tracking = rng.uniform(-1, 2.5) if printed else typesetting.pick_tracking(rng)
        block = typesetting.set_line(font, text, tracking, rng.log_uniform(*style.word_gaps))
    (label,) = block.labels
    rails = geometry.rails_of(label.polygon)

    ink = block.ink if printed else typesetting.reweigh(rng, block.ink)
    if ink.shape[0] < ink.shape[1] and rng.happens(CROWDED_SHARE):
        ink = _with_neighbours(rng, ink, geometry.height_of(rails))
    if not printed and (halo := typesetting.pick_halo(rng, ink)) is not None:
        ink = cv2.merge([ink, halo])

    cut = cut_strip(rng, ink, rails, text, rng.log_uniform(*style.stretches), hardness)
    pixels = _as_printed(rng, cut.pixels) if printed else _as_photographed(rng, assets, cut.pixels, hardness)
    return Strip(pixels, text, _windows(label, cut), cut.fit)


def _windows(label: Label, cut: Cut) -> np.ndarray:
    """The columns that each character covers, and a frame more on each side."""
    assert label.characters is not None
    rails = geometry.rails_of(label.polygon)
    direction = (rails[0, -1] - rails[0, 0]) / geometry.distances_along(rails)[-1]
    edges = (label.characters[:, :2] - rails[0, 0]) @ direction
    return (edges - cut.start) * cut.pixels.shape[1] / (cut.end - cut.start) + (-FRAME, FRAME)


def _as_printed(rng: RandomGenerator, ink: Grey) -> Grey:
    gain = rng.choice((-1, 1)) * rng.uniform(0.4, 0.9)
    pixels = cv2.convertScaleAbs(ink, alpha=gain, beta=128 - 128 * gain)
    if rng.happens(PRINTED.ruled_share):
        _rule(rng, pixels)
    return pixelate(rng, pixels, round(rng.log_uniform(*PRINT_ROWS)))


def _as_photographed(rng: RandomGenerator, assets: Assets, ink: np.ndarray, hardness: float) -> Grey:
    """A second channel of `ink` is its halo."""
    paint = ink.astype(np.float32)
    if paint.ndim == 3:
        tone = rng.uniform(-1, 0.6)
        paint = paint[..., 0] + tone * paint[..., 1] * (1 - paint[..., 0] / 255)
    contrast = rng.log_uniform(*CONTRASTS)
    ground = cv2.cvtColor(assets.pick_background(rng, *paint.shape), cv2.COLOR_RGB2GRAY)
    mean, busyness = (value.item() for value in cv2.meanStdDev(ground))
    # Thin strokes vanish under less blur and texture than bold ones.
    hardness *= min(1.0, 0.35 + 2.6 * float(paint[8:24].clip(0).mean()) / 255)
    texture = contrast * 0.33 * hardness * rng.random() ** 2 / (busyness + 4)
    gain = rng.choice((-1, 1)) * contrast / 255
    pixels = cv2.addWeighted(paint, gain, ground, texture, 128 - 100 * gain - texture * mean, dtype=cv2.CV_8U)
    if rng.happens(PHOTOGRAPHED.ruled_share * hardness):
        _rule(rng, pixels)
    if rng.happens(0.3 * hardness):
        pixels = shade(rng, pixels)
    return degrade(rng, pixels, 1.7 * hardness)


def _with_neighbours(rng: RandomGenerator, ink: Grey, text_height: float) -> Grey:
    """Adds lines above and below, made of the same letters shifted along."""
    pitch = min(round(text_height * rng.uniform(0.92, 1.25)), len(ink) - 1)
    crowded = ink.copy()
    if rng.happens(0.7):
        crowded[pitch:] |= np.roll(ink[:-pitch], rng.randrange(ink.shape[1]), 1)
    if rng.happens(0.7):
        crowded[:-pitch] |= np.roll(ink[pitch:], rng.randrange(ink.shape[1]), 1)
    return crowded


def _rule(rng: RandomGenerator, pixels: Grey) -> None:
    """An underline, the edge of a sign, or a wire across the text."""
    width, row = pixels.shape[1], rng.choice((1, 3, 28, 29, 31))
    x = rng.randrange(width) if rng.happens(0.5) else rng.choice((1, width - 2))
    line = ((0, row), (width, row + rng.randint(-2, 2)))
    ends = line if rng.happens(0.6) else ((x, 0), (x + rng.randint(-4, 4), STRIP_HEIGHT))
    cv2.line(pixels, *ends, (rng.choice((int(pixels.min()), int(pixels.max()))),), rng.randint(1, 2))
