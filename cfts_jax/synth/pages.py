"""The synthesiser of screens and pages: paragraphs, code, tables and dialogs. Each word has its line's type box."""

import cv2
import numpy as np

from cfts_jax.annotation import Label, Sample
from cfts_jax.arrays import Grey, Rgb
from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth import blocks, invented
from cfts_jax.synth.ornaments import draw_icon
from cfts_jax.synth.phrases import lone_mark
from cfts_jax.synth.printing import Press
from cfts_jax.synth.typesetting import Line, stamp
from cfts_jax.synth.writer import Writer
from cfts_jax.text.scripts import CJK

SIZES = (8.5, 34)  # pixels to the em
DISTINCT_LINES = 4  # in a paragraph: the rest repeat them, since a finder does not read
ADVANCE = 0.5  # of a usual character, in ems
BUTTON_SIGNS = "+-×=<>?!#*/%$x"


class _Sheet:
    def __init__(self, height: int, width: int) -> None:
        self.ink, self.shades = np.zeros((2, height, width), np.uint8)
        self.labels: list[Label] = []
        self.height, self.width = height, width

    def write(self, line: Line, x: float, baseline: float) -> float:
        """Returns where the line ends."""
        left, _, right, _ = line.box(0, len(line.text), tight=False)
        dx, dy = round(x - left), round(baseline - line.baseline)
        stamp(self.ink, line.ink, dx, dy)
        self.labels += blocks.shifted(line.words(tight=False), dx, dy)
        return right + dx

    def frame(self, rng: RandomGenerator, left: float, top: float, right: float, bottom: float, filled: bool) -> None:
        corners = (round(left), round(top)), (round(right), round(bottom))
        cv2.rectangle(
            self.shades, *corners, (rng.randint(10, 70) if filled else rng.randint(50, 255),), -1 if filled else 1
        )


def draw_page(rng: RandomGenerator, writer: Writer, size: tuple[int, int]) -> Sample:
    """A picture of (height, width) `size`. Words may run off its edges."""
    sheet, em = _Sheet(*size), rng.log_uniform(*SIZES)
    y = rng.uniform(-em, 2 * em)
    while y < sheet.height:
        press = Press.pick(rng, writer, em * (rng.uniform(1.2, 2.2) if rng.happens(0.08) else rng.uniform(0.9, 1.1)))
        if press.text.script == CJK and not sheet.labels and rng.happens(0.4):
            _columns(rng, sheet, press)
            break
        y = rng.choices((_paragraph, _table, _controls), (5, 2, 3))[0](rng, sheet, press, y) + em * rng.uniform(0, 1.5)
    return Sample(_coloured(rng, np.maximum(sheet.ink, sheet.shades)), sheet.labels)


def _paragraph(rng: RandomGenerator, sheet: _Sheet, press: Press, y: float) -> float:
    """Each of these three draws from `y` downward, and returns where it ends."""
    em = press.setting.size
    pitch, left = em * rng.choice((rng.uniform(1.0, 1.25), rng.uniform(1.15, 1.7))), rng.uniform(-2, 3) * em
    longest = max(3, round(sheet.width / em / ADVANCE * rng.uniform(0.4, 1)))
    lines = [press.line(rng, rng.randint(longest // 3, longest)) for _ in range(DISTINCT_LINES)]
    for _ in range(rng.randint(1, 9)):
        if y < sheet.height:
            indent = rng.choice((0, 0, 2.4, 4.8)) * press.text.is_code + rng.uniform(0, 2) * rng.happens(0.3)
            end = sheet.write(rng.choice(lines), left + indent * em, y + 0.8 * em)
            if end < 0.7 * sheet.width and rng.happens(0.3):  # the next column
                sheet.write(rng.choice(lines), end + em * rng.uniform(1, 4), y + 0.8 * em)
            y += pitch
    return y


def _table(rng: RandomGenerator, sheet: _Sheet, press: Press, y: float) -> float:
    em = press.setting.size
    patterns = rng.choice((invented.NUMBERS, invented.NUMBERS, invented.LONE_MARKS))
    cells = [press.set(rng, invented.fill(rng, rng.choice(patterns), press.text.word)) for _ in range(5)]
    cells += [press.line(rng, rng.randint(2, 9))] * (patterns is invented.NUMBERS)
    widest = max(float(cell.boxes[-1, 2] - cell.boxes[0, 0]) for cell in cells)
    padding, pitch, ruled = em * rng.uniform(0.3, 1.5), em * rng.uniform(1.25, 2.2), rng.random()
    lefts = np.arange(rng.uniform(-em, em), sheet.width, widest + 2 * padding)
    for row in range(rng.randint(2, 6)):
        if ruled > 0.5:
            sheet.frame(rng, -1, y, sheet.width, y + pitch, filled=ruled > 0.8 and row % 2 == 1)
        for left in lefts if y < sheet.height else ():
            if ruled < 0.35:
                sheet.frame(rng, left, y, left + widest + 2 * padding, y + pitch, filled=False)
            if rng.happens(0.85):
                sheet.write(rng.choice(cells), left + padding, y + pitch / 2 + 0.28 * em)
        y += pitch
    return y


def _controls(rng: RandomGenerator, sheet: _Sheet, press: Press, y: float) -> float:
    """A row of buttons, icons and their captions."""
    em = press.setting.size
    height, x = em * rng.uniform(1.5, 3), rng.uniform(0, 2 * em)
    while x < sheet.width:
        if (kind := rng.random()) < 0.4:
            icon = draw_icon(rng, press.writer.icon_fonts, round(min(em * rng.uniform(0.7, 2), height)))
            stamp(sheet.ink, icon, round(x), round(y + (height - len(icon)) / 2))
            x += len(icon) + em * rng.uniform(0.3, 1.2)
            continue
        mark = lone_mark(rng) if kind < 0.65 else rng.choice(BUTTON_SIGNS)
        line = press.set(rng, mark) if kind < 0.7 else press.line(rng, rng.randint(3, 12))
        padding = em * rng.uniform(0.4, 1.2) * rng.happens(0.55)
        end = sheet.write(line, x + padding, y + height / 2 + 0.28 * em) + padding
        if padding:
            sheet.frame(rng, x, y, end, y + height, filled=rng.happens(0.5))
        x = end + em * rng.uniform(0.2 if padding else 1, 2.5)
    return y + height


def _columns(rng: RandomGenerator, sheet: _Sheet, press: Press) -> None:
    """East Asian text that runs downward."""
    em = press.setting.size
    phrase = press.writer.print_line(rng, press.text, round(2 * sheet.height / em)).replace(" ", "")
    column = blocks.upright(blocks.set_stack(rng, press.writer.runs(rng, phrase, press.font), em))
    for x in np.arange(rng.uniform(-em, em), sheet.width, em * rng.uniform(1.3, 2)).astype(int).tolist():
        stamp(sheet.ink, column.ink, x, y := rng.randint(-sheet.height // 4, sheet.height // 4))
        sheet.labels += blocks.shifted(column.labels, x, y)


def _coloured(rng: RandomGenerator, ink: Grey) -> Rgb:
    paper = np.full(3, rng.uniform(225, 255)) if rng.happens(0.55) else rng.colour()
    depth = rng.uniform(0.65, 1) if rng.happens(0.85) else rng.uniform(0.25, 0.65)
    tint = rng.colour() * 0.3 * rng.happens(0.4)
    gains = (np.where(paper.mean() > 128, tint, 255 - tint) - paper) * depth / 255
    # An LCD's three colours are each a third of a pixel to the side of the last.
    fringe = rng.happens(0.25) / 3
    kernels = np.array([[[fringe, 1 - fringe, 0]], [[0, 1, 0]], [[0, 1 - fringe, fringe]]], np.float32)
    channels = zip(kernels, gains.tolist(), paper.tolist(), strict=True)
    return cv2.merge([cv2.filter2D(ink, -1, kernel * gain, delta=ground) for kernel, gain, ground in channels])
