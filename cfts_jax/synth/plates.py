"""Number plates: groups of characters, with emblems between them, in a frame with small print."""

from dataclasses import replace

import cv2

from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth.blocks import EM
from cfts_jax.synth.ornaments import draw_icon
from cfts_jax.synth.phrases import plate_number
from cfts_jax.synth.typesetting import Line, Setting, set_line, stamp
from cfts_jax.synth.writer import Writer

NARROWING = (0.55, 1.0)


def set_plate(rng: RandomGenerator, writer: Writer, small_print: bool = False) -> Line:
    """The small print above and below the number is not among its characters."""
    text = writer.pick_text(rng, printed=False)
    font, setting = writer.plate_font(rng), Setting(EM, tracking=rng.uniform(0.01, 0.14), kerning=False)
    line = set_line(writer.runs(rng, plate_number(rng), font), replace(setting, word_gap=rng.uniform(1, 2.6)))
    narrowing = rng.uniform(*NARROWING)
    ink = cv2.resize(line.ink, None, fx=narrowing, fy=1, interpolation=cv2.INTER_AREA)
    line = replace(line, ink=ink, boxes=line.boxes * (narrowing, 1, narrowing, 1))
    left, top, right, bottom = map(round, line.box(0, len(line.text), tight=True))
    for (start, _, end, _), character in zip(line.boxes.tolist(), line.text, strict=True):
        if character == " " and rng.happens(0.65):
            icon = draw_icon(rng, writer.icon_fonts, round(min(end - start, 0.7 * EM) * rng.uniform(0.6, 1)))
            icon = cv2.resize(icon, None, fx=1, fy=rng.uniform(1, min(1.8, 0.75 * EM / len(icon))))
            y = (top + bottom - len(icon)) / 2 + rng.uniform(-0.15, 0.15) * EM
            stamp(ink, icon, round((start + end - icon.shape[1]) / 2), round(y))
    reach = rng.randint(2, 10)
    if small_print:
        words = writer.runs(rng, writer.sign_phrase(rng, text, 2), writer.sign_font(rng, text))
        caption = set_line(words, Setting(rng.randint(9, 16)))
        for y in rng.sample((top - caption.baseline - 2, bottom - caption.baseline // 3), rng.randint(0, 2)):
            stamp(ink, caption.ink, (ink.shape[1] - caption.ink.shape[1]) // 2, y)
    if rng.happens(0.3):
        cv2.rectangle(ink, (0, top - reach), (left - rng.randint(2, 5), bottom + reach), (rng.randint(120, 255),), -1)
    if rng.happens(0.7):
        corners = (left - rng.randint(3, 12), top - reach), (right + rng.randint(3, 12), bottom + reach)
        cv2.rectangle(ink, *corners, (255,), rng.randint(1, 3))
    return line
