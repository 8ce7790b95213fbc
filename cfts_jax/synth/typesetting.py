"""Setting a line of text as an ink mask, with the exact place of every character."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import Label
from cfts_jax.arrays import Grey
from cfts_jax.synth.fonts import Font
from cfts_jax.synth.glyphs import PHASES, Bitmap, Hinting, draw_glyph, shape

# All in ems. A line's type box reaches so far above and below its baseline, whatever its letters.
ASCENT, DESCENT = 0.8, 0.28
SMALL_LETTER = 0.42  # the least height of a word's own box
PADDING = 0.05  # people draw boxes a little outside the ink
HEADROOM, FOOTROOM, MARGIN = 1.3, 0.7, 0.7
SPACES = (0.22, 0.7)  # the bounds on a font's own
LEAST_ADVANCE = 0.08


@dataclass(frozen=True)
class Run:
    """A stretch of a line in one face."""

    text: str
    font: Font
    scale: float = 1.0
    rise: float = 0.0  # in ems
    shown: str = ""  # what is drawn for each character, if not the text itself


@dataclass(frozen=True)
class Setting:
    size: float  # the em of a usual face, in pixels
    hinting: Hinting = Hinting.NONE
    tracking: float = 0.0  # ems between letters
    word_gap: float = 1.0  # in the font's own spaces
    kerning: bool = True
    ligatures: bool = True


@dataclass(frozen=True, eq=False)
class Line:
    ink: Grey
    text: str
    boxes: np.ndarray  # the left, top, right and bottom of each character's ink, or of a space's advance
    baseline: int
    size: float

    def spans(self) -> list[tuple[int, int]]:
        """Where each word starts and ends in the text."""
        return [word.span() for word in re.finditer(r"\S+", self.text)]

    def box(self, start: int, end: int, tight: bool) -> tuple[float, float, float, float]:
        """Around those characters: their ink, and at least a small letter if `tight`, or else the type box."""
        lefts, tops, rights, bottoms = self.boxes[start:end].T.tolist()
        padding = PADDING * self.size
        above, below = (SMALL_LETTER + PADDING, PADDING) if tight else (ASCENT, DESCENT)
        top = min(min(tops) - padding * tight, self.baseline - above * self.size)
        bottom = max(max(bottoms) + padding * tight, self.baseline + below * self.size)
        return min(lefts) - padding, top, max(rights) + padding, bottom

    def label(self, start: int, end: int, tight: bool) -> Label:
        left, top, right, bottom = self.box(start, end, tight)
        padding = PADDING * self.size
        characters = np.empty((end - start, 4, 2), np.float32)
        characters[..., 0] = self.boxes[start:end, [0, 2, 2, 0]].clip(left + padding, right - padding)
        characters[..., 1] = (top, top, bottom, bottom)
        return Label(self.text[start:end], geometry.box_polygon(left, top, right, bottom), characters)

    def words(self, tight: bool) -> list[Label]:
        return [self.label(start, end, tight) for start, end in self.spans()]


def set_line(runs: Sequence[Run], setting: Setting) -> Line:
    baseline, margin = round(HEADROOM * setting.size), round(MARGIN * setting.size)
    pen, boxes = float(margin), []
    placed: list[tuple[Bitmap, int, int]] = []
    for run in runs:
        pen, run_boxes = _set_run(run, setting, pen, baseline, placed)
        boxes += run_boxes
    width = int(max(pen, *(box[2] for box in boxes))) + margin
    ink = np.zeros((baseline + round(FOOTROOM * setting.size), width), np.uint8)
    for bitmap, x, y in placed:
        stamp(ink, bitmap.ink, x, y)
    edges = np.array(boxes, np.float32).clip(0, ink.shape[::-1] * 2)
    return Line(ink, "".join(run.text for run in runs), edges, baseline, setting.size)


def stamp(canvas: Grey, ink: Grey, x: int, y: int) -> None:
    """Adds the ink with its top left corner there. It may run off the canvas."""
    if x < 0 or y < 0:
        ink, x, y = ink[max(-y, 0) :, max(-x, 0) :], max(x, 0), max(y, 0)
    window = canvas[y : y + ink.shape[0], x : x + ink.shape[1]]
    np.maximum(window, ink[: window.shape[0], : window.shape[1]], out=window)


def _set_run(
    run: Run, setting: Setting, pen: float, baseline: int, placed: list[tuple[Bitmap, int, int]]
) -> tuple[float, list[list[float]]]:
    """Adds its glyphs to `placed`. Returns where the pen stops, and the box of each character."""
    size, hinting = setting.size * run.scale / run.font.stature, setting.hinting
    size = size if hinting is Hinting.NONE else round(size)
    tracking, floor = setting.tracking * setting.size, baseline - run.rise * setting.size
    clusters: dict[int, list[float]] = {}
    for glyph in shape(run.font, run.shown or run.text, setting.kerning, setting.ligatures and not tracking):
        if run.text[glyph.character] == " ":
            advance = (min(max(glyph.advance, SPACES[0]), SPACES[1]) * size + 2 * max(tracking, 0)) * setting.word_gap
            box = [pen, baseline, pen + advance, baseline]
        else:
            advance = max(glyph.advance * size + tracking, LEAST_ADVANCE * size) if glyph.advance else 0
            column, phase = divmod(round((pen + glyph.right * size) * PHASES), PHASES)
            bitmap = draw_glyph(run.font, glyph.glyph, size, hinting, phase)
            x, y = column + bitmap.left, round(floor - glyph.up * size) - bitmap.top
            placed.append((bitmap, x, y))
            height, width = bitmap.ink.shape
            box = [x, y, x + width, y + height] if width else [pen, baseline, pen + advance, baseline]
        if (known := clusters.setdefault(glyph.character, box)) is not box:
            known[:] = [*map(min, known[:2], box[:2], strict=True), *map(max, known[2:], box[2:], strict=True)]
        pen += round(advance) if hinting.fits_advances else advance
    return pen, _shared_out(clusters, len(run.text))


def _shared_out(clusters: dict[int, list[float]], count: int) -> list[list[float]]:
    """The characters of a ligature have equal parts of its box."""
    boxes = []
    for first, end in pairwise([*sorted(clusters), count]):
        left, top, right, bottom = clusters[first]
        part = (right - left) / (end - first)
        boxes += [[left + index * part, top, left + (index + 1) * part, bottom] for index in range(end - first)]
    return boxes
