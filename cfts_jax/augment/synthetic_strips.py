"""Strips of synthetic text, as printed or as photographed."""

from dataclasses import replace

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.arrays import Grey
from cfts_jax.augment.cutting import Strip, Word, cut_words
from cfts_jax.augment.degrading import compressed, degrade, shade
from cfts_jax.augment.restyling import developed, warped
from cfts_jax.randomness import RandomGenerator
from cfts_jax.strips import COMFORTABLE_PITCH, STRIP_HEIGHT
from cfts_jax.synth import blocks, inks
from cfts_jax.synth.assets import Assets
from cfts_jax.synth.plates import set_plate
from cfts_jax.synth.printing import WITH_ICON, Press
from cfts_jax.synth.typesetting import Line, set_line, stamp
from cfts_jax.synth.writer import Writer
from cfts_jax.text.scripts import CJK

SMALL_TYPE, LARGE_TYPE, LARGE_SHARE = (9, 24), (20, 44), 0.27  # pixels to the em
PRINT_SLOPPINESS, PRINT_STRETCHES = 0.65, (0.88, 1.14)
SHORT_LINES, SHORT_LENGTH = 0.3, 9  # a share of the printed lines, and their most characters
BY_THE_INK, CLOSELY_CROPPED, CROWDED, RULED = 0.15, 0.04, 0.45, 0.12  # shares of the printed lines

WORD_COUNTS, SIGN_STRETCHES = (1, 1, 1, 1, 2, 2, 3), (0.55, 1.15)
PLATES, STACKS, SENTENCES, DOTTED, WORN, WARPED = 0.09, 0.02, 0.07, 0.025, 0.07, 0.3  # shares of the signs
STACKS_OF_CJK = 0.3
CONTRASTS = (40, 140)  # of photographed ink, in grey levels
SLACK = 5  # pixels beside its ink within which a character may be spotted


def printed_strip(rng: RandomGenerator, writer: Writer, most_characters: int, hardness: float) -> Strip:
    size = rng.log_uniform(*(LARGE_TYPE if rng.happens(LARGE_SHARE / hardness) else SMALL_TYPE))
    press = Press.pick(rng, writer, size)
    line = press.line(rng, rng.randint(1, min(most_characters, SHORT_LENGTH if rng.happens(SHORT_LINES) else 999)))
    return cut_from_print(rng, press, line, hardness)


def cut_from_print(
    rng: RandomGenerator, press: Press, line: Line, hardness: float, room: tuple[float, float] = (0, 0)
) -> Strip:
    """`room` is added to the line's box at its ends, and above and below, in ems."""
    if rng.happens(CROWDED):
        line = _with_neighbours(rng, line, line.size * rng.uniform(1.0, 1.35))
    left, top, right, bottom = line.box(0, len(line.text), tight=rng.happens(BY_THE_INK))
    if rng.happens(WITH_ICON):
        line, (left, right) = _after_an_icon(rng, press, line)
    if rng.happens(RULED):
        _frame(rng, line, (left, top, right, bottom))
    pixels = _on_a_screen(rng, line.ink) if press.on_screen else _on_paper(rng, line, hardness)
    if rng.happens(CLOSELY_CROPPED):
        pixels = _cropped(rng, pixels, line)
    along, across = (each * line.size for each in room)
    box, stretch = (left - along, top - across, right + along, bottom + across), rng.log_uniform(*PRINT_STRETCHES)
    return _cut(rng, pixels, line, box, stretch, PRINT_SLOPPINESS * hardness)


def sign_strip(rng: RandomGenerator, assets: Assets, alphabet: str, most_words: int, hardness: float) -> Strip:
    line = _sign(rng, assets.writer(alphabet), most_words, hardness)
    return cut_from_a_sign(rng, assets, line, SIGN_STRETCHES, hardness)


def cut_from_a_sign(
    rng: RandomGenerator, assets: Assets, line: Line, stretches: tuple[float, float], hardness: float
) -> Strip:
    ink = inks.reweigh(rng, line.ink)
    if rng.happens(DOTTED * hardness):
        ink = inks.dotted(rng, ink, line.size)
    elif rng.happens(WORN * hardness):
        ink = inks.worn(rng, ink, line.size)
    if (halo := inks.pick_halo(rng, ink)) is not None:
        ink = cv2.merge([ink, halo])
    box = line.box(0, len(line.text), tight=rng.happens(0.9))
    strip = _cut(rng, ink, line, box, rng.log_uniform(*stretches), hardness)
    hardness *= min(1, strip.pixels.shape[1] / len(strip.text) / COMFORTABLE_PITCH)  # narrow letters blur sooner
    return replace(strip, pixels=_as_photographed(rng, assets, strip.pixels, hardness))


def _sign(rng: RandomGenerator, writer: Writer, most_words: int, hardness: float) -> Line:
    if most_words > 1 and rng.happens(PLATES * hardness):
        plate = set_plate(rng, writer, small_print=True)
        # The cut narrows a sign again.
        return replace(plate, ink=cv2.resize(plate.ink, None, fx=1.25, fy=1), boxes=plate.boxes * (1.25, 1, 1.25, 1))
    text = writer.pick_text(rng, printed=False)
    font = writer.sign_font(rng, text)
    if rng.happens(STACKS_OF_CJK if text.script == CJK else STACKS * hardness):
        return blocks.set_stack(rng, writer.runs(rng, writer.stack_word(rng, text), font))
    if most_words > 1 and rng.happens(SENTENCES):
        phrase = writer.print_line(rng, text, rng.randint(5, 8 * most_words))
    else:
        phrase = writer.sign_phrase(rng, text, min(rng.choice(WORD_COUNTS), most_words))
    line = set_line(writer.runs(rng, phrase, font), blocks.sign_setting(rng))
    _, top, _, bottom = line.box(0, len(line.text), tight=True)
    return _with_neighbours(rng, line, (bottom - top) * rng.uniform(0.92, 1.25)) if rng.happens(0.35) else line


def _cut(
    rng: RandomGenerator, image: np.ndarray, line: Line, box: tuple[float, ...], stretch: float, sloppiness: float
) -> Strip:
    left, top, _, bottom = box
    words = []
    for start, end in line.spans():
        word_left, word_top, word_right, word_bottom = line.box(start, end, tight=True)
        shift = (word_top + word_bottom - top - bottom) / 2 / (bottom - top)
        words.append(Word(word_left - left, word_right - left, shift, (word_bottom - word_top) / (bottom - top)))
    rails = geometry.rails_of(geometry.box_polygon(*box))
    return cut_words(rng, image, rails, line.text, line.boxes[:, ::2] - left, words, SLACK, stretch, sloppiness)


def _after_an_icon(rng: RandomGenerator, press: Press, line: Line) -> tuple[Line, tuple[float, float]]:
    """Also returns the ends of the cut, which mostly takes the icon in, as a finder's mistake would."""
    line = press.with_icon(rng, line)
    left, _, right, _ = line.box(0, len(line.text), tight=False)
    first, _, width, _ = cv2.boundingRect(line.ink[line.baseline - round(line.size / 2) : line.baseline])
    reach = 1.8 * line.size * rng.happens(0.7)
    return line, (min(left, max(first, left - reach)), max(right, min(first + width, right + reach)))


def _cropped(rng: RandomGenerator, pixels: Grey, line: Line) -> Grey:
    """As a cut sees a picture that ends at the ink: its last rows and columns go on."""
    edges = (
        np.array(line.box(0, len(line.text), tight=True))
        + np.array([1, 1, -1, -1]) * rng.uniform(-0.05, 0.05) * line.size
    )
    left, top, right, bottom = edges.round().astype(int).tolist()
    rows, columns = np.arange(len(pixels)).clip(top, bottom - 1), np.arange(pixels.shape[1]).clip(left, right - 1)
    return pixels[rows][:, columns]


def _toned(rng: RandomGenerator, ink: Grey, least_contrast: float) -> Grey:
    gain = rng.choice((-1, -1, 1)) * rng.log_uniform(least_contrast, 245) / 255
    return cv2.addWeighted(ink, gain, ink, 0, 128 - 128 * gain)


def _on_a_screen(rng: RandomGenerator, ink: Grey) -> Grey:
    if rng.happens(0.3):  # what is left in grey of an LCD's coloured fringes
        ink = cv2.filter2D(ink, -1, np.array([[0.17, 0.7, 0.13]], np.float32))
    pixels = _toned(rng, ink, 22 if rng.happens(0.1) else 90)
    if rng.happens(0.15):  # resized by whoever passed it on
        factor = rng.uniform(0.8, 1.5)
        pixels = cv2.resize(cv2.resize(pixels, None, fx=factor, fy=factor), pixels.shape[::-1])
    return compressed(pixels, rng.randint(55, 95)) if rng.happens(0.18) else pixels


def _on_paper(rng: RandomGenerator, line: Line, hardness: float) -> Grey:
    pixels = _toned(rng, line.ink, 110)
    if rng.happens(0.25):
        return pixels  # a page that was never printed
    if rng.happens(0.15 * hardness):
        pixels = shade(rng, pixels)
    if rng.happens(0.1 * hardness):  # dust
        for _ in range(rng.randint(1, 2 + pixels.shape[1] // 60)):
            pixels[rng.randrange(len(pixels)), rng.randrange(pixels.shape[1])] = rng.choice((0, 255))
    pixels = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.2, 0.3 + 0.022 * line.size))
    return degrade(rng, pixels, hardness * line.size / 24)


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
    if rng.happens(RULED * hardness):
        _rule(rng, pixels)
    if rng.happens(0.3 * hardness):
        pixels = shade(rng, pixels)
    if rng.happens(WARPED * hardness):
        pixels = warped(rng, pixels)
    return developed(rng, degrade(rng, pixels, 1.7 * hardness))


def _with_neighbours(rng: RandomGenerator, line: Line, pitch: float) -> Line:
    """Adds lines above and below, made of the same letters shifted along."""
    crowded = line.ink.copy()
    for side in (-1, 1):
        if rng.happens(0.75):
            stamp(crowded, np.roll(line.ink, rng.randrange(crowded.shape[1]), 1), 0, side * round(pitch))
    return replace(line, ink=crowded)


def _frame(rng: RandomGenerator, line: Line, box: tuple[float, float, float, float]) -> None:
    """The rules of a table's cell or a button, some of which lie outside the strip."""
    left, top, right, bottom = (
        round(edge + side * line.size * rng.uniform(least, 0.6))
        for edge, side, least in zip(box, (-1, -1, 1, 1), (0.1, 0.05, 0.1, 0), strict=True)
    )
    cv2.rectangle(line.ink, (left, top), (right, bottom), (rng.randint(50, 255),), max(1, round(line.size / 22)))


def _rule(rng: RandomGenerator, pixels: Grey) -> None:
    """An underline, the edge of a sign, or a wire across the text."""
    width, row = pixels.shape[1], rng.choice((1, 3, 28, 29, 31))
    x = rng.randrange(width) if rng.happens(0.5) else rng.choice((1, width - 2))
    line = ((0, row), (width, row + rng.randint(-2, 2)))
    ends = line if rng.happens(0.6) else ((x, 0), (x + rng.randint(-4, 4), STRIP_HEIGHT))
    cv2.line(pixels, *ends, (rng.choice((int(pixels.min()), int(pixels.max()))),), rng.randint(1, 2))
