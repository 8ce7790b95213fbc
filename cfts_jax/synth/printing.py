"""Lines as screens and presses set them: at their own size in pixels, in mixed faces, with what goes around words."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from cfts_jax.arrays import Grey
from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth import inks
from cfts_jax.synth.fonts import Font
from cfts_jax.synth.glyphs import Hinting
from cfts_jax.synth.ornaments import draw_icon
from cfts_jax.synth.texts import Text
from cfts_jax.synth.typesetting import Line, Setting, set_line, stamp
from cfts_jax.synth.writer import Writer

SCREEN_SHARE = 0.6
SCREEN_HINTING = {Hinting.NONE: 3, Hinting.LIGHT: 4, Hinting.FULL: 3, Hinting.ONE_BIT: 0.5}
LEAST_FOR_ONE_BIT, LEAST_FOR_SPREAD, LEAST_FOR_DOTS = 11, 17, 22  # pixels to the em
# The shares of lines with words in a second face, underlined, on a patch, paler than the rest, or after an icon.
MIXED, UNDERLINED, PATCHED, PALER, WITH_ICON = 0.28, 0.09, 0.09, 0.15, 0.06
LETTER_SPACED = 0.035


@dataclass(frozen=True)
class Press:
    """One text in one style."""

    writer: Writer
    text: Text
    font: Font
    setting: Setting
    on_screen: bool

    @staticmethod
    def pick(rng: RandomGenerator, writer: Writer, size: float, text: Text | None = None) -> "Press":
        text, on_screen = text or writer.pick_text(rng, printed=True), rng.happens(SCREEN_SHARE)
        font = writer.print_font(rng, text)
        hinting = rng.choices(list(SCREEN_HINTING), list(SCREEN_HINTING.values()))[0] if on_screen else Hinting.NONE
        hinting = Hinting.FULL if hinting is Hinting.ONE_BIT and size < LEAST_FOR_ONE_BIT else hinting
        tracking = (
            rng.uniform(0.05, 0.45) if rng.happens(LETTER_SPACED) else rng.uniform(-0.03, 0.05) * rng.happens(0.2)
        )
        # Justified lines stretch and shrink their spaces.
        word_gap = 1 if font.monospaced or rng.happens(0.5) else rng.log_uniform(0.72, 2.4)
        ligatures = rng.happens(0.15 if font.monospaced else 0.7)
        setting = Setting(round(size), hinting, tracking, word_gap, rng.happens(0.8), ligatures)
        return Press(writer, text, font, setting, on_screen)

    def line(self, rng: RandomGenerator, length: int) -> Line:
        """Of about so many characters."""
        return self.set(rng, self.writer.print_line(rng, self.text, length))

    def set(self, rng: RandomGenerator, phrase: str) -> Line:
        other = self.writer.print_font(rng, self.text, monospaced=rng.happens(0.5)) if rng.happens(MIXED) else None
        line = set_line(self.writer.runs(rng, phrase, self.font, other), self.setting)
        line = replace(line, ink=self._inked(rng, line.ink))
        _decorate(rng, line)
        return line

    def with_icon(self, rng: RandomGenerator, line: Line) -> Line:
        """Before the words, or after them."""
        side, gap = round(line.size * rng.uniform(0.6, 1.2)), round(line.size * rng.uniform(0.2, 0.6))
        left, _, right, _ = line.box(0, len(line.text), tight=False)
        ink, before = np.pad(line.ink, ((0, 0), (side + gap,) * 2)), rng.happens(0.7)
        x, y = left if before else right + side + 2 * gap, line.baseline - 0.33 * line.size - side / 2
        stamp(ink, draw_icon(rng, self.writer.icon_fonts, side), round(x), round(y))
        return replace(line, ink=ink, boxes=line.boxes + np.array([side + gap, 0] * 2, np.float32))

    def _inked(self, rng: RandomGenerator, ink: Grey) -> Grey:
        size, kind = self.setting.size, rng.random()
        if self.on_screen or kind < 0.35 or size < LEAST_FOR_SPREAD:
            return inks.with_gamma(ink, rng.log_uniform(0.55, 1.4))
        if kind < 0.46 and size >= LEAST_FOR_DOTS:
            return inks.dotted(rng, ink, size)
        return inks.spread(rng, inks.worn(rng, ink, size) if kind > 0.85 else ink, size)


def _decorate(rng: RandomGenerator, line: Line) -> None:
    """Links, inline code and syntax colours, each on a few words."""
    spans, size = line.spans(), line.size

    def some_words() -> tuple[int, int, int, int]:
        first = rng.randrange(len(spans))
        last = min(first + rng.choice((0, 0, 1, 2, 9)), len(spans) - 1)
        left, top, right, bottom = (max(round(edge), 0) for edge in line.box(spans[first][0], spans[last][1], False))
        return left, top, right, bottom

    if rng.happens(PALER):
        left, _, right, _ = some_words()
        line.ink[:, left:right] = line.ink[:, left:right] * rng.uniform(0.4, 0.85)
    if rng.happens(UNDERLINED):
        left, _, right, _ = some_words()
        y, thickness = line.baseline + round(size * rng.uniform(0.04, 0.22)), max(1, round(size * 0.05))
        line.ink[y : y + thickness, left : right : rng.choice((1, 1, 1, 1, 2))] = rng.randint(130, 255)
    if rng.happens(PATCHED):
        left, top, right, bottom = some_words()
        reach = round(size * rng.uniform(0, 0.15))
        patch = line.ink[max(top - reach, 0) : bottom + reach, max(left - reach, 0) : right + reach]
        patch[:] = 255 - patch if rng.happens(0.12) else cv2.addWeighted(patch, 0.85, patch, 0, rng.uniform(10, 60))
