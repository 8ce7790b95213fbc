"""Which strips the second reader trains on: lines and columns, printed, photographed and real."""

from dataclasses import replace

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import Label
from cfts_jax.augment.cutting import Strip, Word, cut_words
from cfts_jax.augment.degrading import degrade
from cfts_jax.augment.synthetic_strips import cut_from_a_sign, cut_from_print
from cfts_jax.data.corpus import Example
from cfts_jax.models.fast.east_asian.layout import frame_alphabet
from cfts_jax.models.fast.east_asian.upright import CELL, stood_up
from cfts_jax.models.fast.strip_mix import StripMix
from cfts_jax.synth import blocks
from cfts_jax.synth.east_asian_type import as_a_column, emphasise
from cfts_jax.synth.glyphs import Hinting
from cfts_jax.synth.printing import Press
from cfts_jax.synth.typesetting import Line, Run, Setting, set_line
from cfts_jax.text.alphabet import SIDEWAYS, UNKNOWN
from cfts_jax.text.scripts import CJK
from cfts_jax.wide_characters import is_wide, width_of

SMALL_TYPE, LARGE_TYPE, LARGE_SHARE = (11, 23), (21, 42), 0.25  # pixels to the em
LEAST_FOR_ONE_BIT = 16
SHORT_LINES, SHORT_LENGTH = 0.3, 16
PRINTED_COLUMNS, COLUMNS_ON_SIGNS, EMPHASISED = 0.085, 0.16, 0.14  # shares of the lines
STOOD_UP, MISPLACEMENT = 0.45, 1.8  # the share of the columns; the deviation of their cells, in pixels
SIGN_STRETCHES, SIGN_HARDNESS = (0.7, 1.25), 0.65  # a dense character blurs sooner than a letter does
END_ROOM, LINE_ROOM, COLUMN_ROOM = 0.4, 0.11, 0.17  # ems, at most: the finder draws these scripts' bands loosely
REACH = 2.5  # pixels from its middle within which a gathered character is to be spotted
LONGEST_LABEL = 25  # ems; of a longer one, a part is cut where its characters are estimated to lie
SLACK, SLACK_SHARE, DEGRADED = 12, 0.08, 0.4  # of real labels


class EastAsianStripMix(StripMix):
    def _printed(self, most_characters: int) -> Strip:
        rng, writer = self.rng, self.corpus.assets.writer(self.alphabet)
        press = Press.pick(rng, writer, rng.log_uniform(*(LARGE_TYPE if rng.happens(LARGE_SHARE) else SMALL_TYPE)))
        if press.setting.hinting is Hinting.ONE_BIT and press.setting.size < LEAST_FOR_ONE_BIT:
            press = replace(press, setting=replace(press.setting, hinting=Hinting.FULL))
        # Most lines fill their room, since a strip costs nearly as much to make whatever its length.
        length = rng.randint(1, min(most_characters, SHORT_LENGTH)) if rng.happens(SHORT_LINES) else most_characters
        if is_column := press.text.script == CJK and rng.happens(PRINTED_COLUMNS):
            line = _column(writer.runs(rng, writer.print_line(rng, press.text, length), press.font), press.setting)
        else:
            line = press.line(rng, length)
            if rng.happens(EMPHASISED):
                emphasise(rng, line)
        room = (END_ROOM * rng.random() ** 2, (COLUMN_ROOM if is_column else LINE_ROOM) * rng.random() ** 1.5)
        return self._synthetic(cut_from_print(rng, press, line, self.hardness, room), is_column)

    def _sign(self, most_characters: int) -> Strip:
        rng, writer = self.rng, self.corpus.assets.writer(self.alphabet)
        text, setting = writer.pick_text(rng, printed=False), blocks.sign_setting(rng)
        phrase = writer.sign_phrase(rng, text, rng.randint(1, 1 + most_characters // 10))
        runs = writer.runs(rng, phrase, writer.sign_font(rng, text))
        is_column = text.script == CJK and rng.happens(COLUMNS_ON_SIGNS)
        line = _column(runs, setting) if is_column else set_line(runs, setting)
        strip = cut_from_a_sign(rng, self.corpus.assets, line, SIGN_STRETCHES, SIGN_HARDNESS * self.hardness)
        return self._synthetic(strip, is_column)

    def _real(self, most_characters: int) -> Strip:
        example = self.corpus.real.pick(self.rng)
        if not example.readable:
            return self._blank(most_characters)
        label = example.sample.labels[self.rng.choice(example.readable)]
        rails = geometry.rails_of(label.polygon)
        right, down = (rails[:, -1] - rails[:, 0]).sum(0)
        strip = self._cut_label(example, label)
        return self._as_taught(strip, bool(down > abs(right)), exact=all(map(is_wide, strip.text)))

    def _cut_label(self, example: Example, label: Label) -> Strip:
        rng, rails, text = self.rng, geometry.rails_of(label.polygon), label.text
        edges = np.cumsum([0, *map(width_of, text)])
        first = rng.randrange(max(1, int(np.searchsorted(edges, edges[-1] - LONGEST_LABEL, "right"))))
        end = int(np.searchsorted(edges, edges[first] + LONGEST_LABEL, "right")) - 1
        first, end = first + (text[first] == " "), end - (text[end - 1] == " ")
        edges = edges[first : end + 1] * geometry.distances_along(rails)[-1] / edges[-1]
        rails, edges = geometry.section(rails, edges[0], edges[-1]), edges - edges[0]
        spans, whole = np.stack([edges[:-1], edges[1:]], 1), [Word(0, edges[-1], 0, 1)]
        strip = cut_words(rng, example.sample.image, rails, text[first:end], spans, whole, 0, sloppiness=0.7)
        pixels = cv2.cvtColor(strip.pixels, cv2.COLOR_RGB2GRAY)
        pixels = degrade(rng, pixels, 0.9) if rng.happens(DEGRADED) else pixels
        pixels = 255 - pixels if rng.happens(0.3) else pixels
        slack, fit = SLACK + SLACK_SHARE * pixels.shape[1], strip.fit if example.source.tight else None
        return replace(strip, pixels=pixels, slack=slack, fit=fit, source=example.source)

    def _synthetic(self, strip: Strip, is_column: bool) -> Strip:
        middles = strip.spans.mean(1, keepdims=True) + np.array([1, -1]) * (strip.slack - REACH)
        spans = np.where(self._are_gathered(strip.text)[:, None], middles, strip.spans)
        return self._as_taught(replace(strip, spans=spans), is_column, exact=True)

    def _as_taught(self, strip: Strip, is_column: bool, exact: bool) -> Strip:
        """A column teaches either where its characters are, or what they are once they stand up."""
        text = "".join(each if each in self.alphabet else UNKNOWN for each in strip.text)
        if not is_column or not len(gathered := np.flatnonzero(self._are_gathered(text))):
            return replace(strip, text=text)
        if not (exact and self.rng.happens(STOOD_UP)):
            return replace(strip, text=text.translate({ord(text[index]): SIDEWAYS for index in gathered}))
        middles = strip.spans[gathered].mean(1) + MISPLACEMENT * self.rng.noise(gathered.shape)
        spans = np.repeat(CELL * (np.arange(len(gathered))[:, None] + 0.5), 2, 1)
        return Strip(stood_up(strip.pixels, middles), "".join(text[index] for index in gathered), spans)

    def _are_gathered(self, text: str) -> np.ndarray:
        at_frames = frame_alphabet(self.alphabet)
        return np.array([each not in at_frames for each in text])


def _column(runs: list[Run], setting: Setting) -> Line:
    line = set_line(runs, replace(setting, tracking=max(setting.tracking, 0.02), kerning=False))
    return as_a_column(line, "".join(run.shown or run.text for run in runs))
