"""Setting lines of text as ink masks, with the exact place of every character."""

import math
import re
from dataclasses import dataclass

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import Label
from cfts_jax.arrays import Grey, Points
from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth.fonts import BASELINE, EM, LINE_HEIGHT, Font

MARGIN = 24
PADDING = 2.0  # people draw boxes a little outside the ink


@dataclass(frozen=True, eq=False)
class Block:
    ink: Grey
    labels: list[Label]


def printable(font: Font, text: str) -> str:
    """The text as far as the font has it; never empty."""
    if "a" not in font.glyphs:
        text = text.upper()
    return " ".join("".join(character for character in text if character in font.glyphs).split()) or "E"


def pick_tracking(rng: RandomGenerator) -> float:
    """Extra pixels between letters."""
    return rng.uniform(-1.5, 2.5) if rng.happens(0.88) else rng.uniform(2, 18)


def set_line(font: Font, text: str, tracking: float, word_gap: float = 1.0) -> Block:
    """One label for the whole line. Spaces are characters too."""
    glyphs = [font.glyphs[character] for character in text]
    spans, pen = [], float(MARGIN)
    for glyph in glyphs:
        advance = glyph.advance + tracking if glyph.width else (glyph.advance + 2 * max(tracking, 0)) * word_gap
        left = max(0, round(pen + glyph.bearing))
        spans.append((left, left + (glyph.width or round(advance))))
        pen += max(advance, 3)
    edges = np.array(spans, np.float32)
    ink = np.zeros((LINE_HEIGHT, int(edges.max()) + MARGIN), np.uint8)
    for glyph, (left, _) in zip(glyphs, spans, strict=True):
        ink[:, left : left + glyph.width] |= font.sheet[:, glyph.column : glyph.column + glyph.width]
    top, bottom = _extent(font, text)
    characters = np.empty((len(text), 4, 2), np.float32)
    characters[..., 0], characters[..., 1] = edges[:, [0, 1, 1, 0]], (top, top, bottom, bottom)
    return Block(ink, [Label(text, _outline(characters), characters)])


def set_paragraph(rng: RandomGenerator, font: Font, lines: list[str]) -> Block:
    """One label for each word."""
    tracking = pick_tracking(rng)
    blocks = [set_line(font, line, tracking, rng.uniform(0.8, 1.7)) for line in lines]
    top, bottom = _extent(font, "".join(lines))
    pitch = round((bottom - top) * rng.uniform(1.0, 1.6))
    width, alignment = max(block.ink.shape[1] for block in blocks), rng.choice((0, 0, 0.5))
    ink = np.zeros((LINE_HEIGHT + pitch * (len(lines) - 1), width), np.uint8)
    labels = []
    for row, block in enumerate(blocks):
        x, y = int((width - block.ink.shape[1]) * alignment), row * pitch
        ink[y : y + LINE_HEIGHT, x : x + block.ink.shape[1]] |= block.ink
        (line,) = block.labels
        assert line.characters is not None
        for word in re.finditer(r"\S+", line.text):
            characters = line.characters[word.start() : word.end()] + np.array([x, 0], np.float32)
            top, bottom = _extent(font, word[0])
            characters[..., 1] = (top + y, top + y, bottom + y, bottom + y)
            labels.append(Label(word[0], _outline(characters), characters))
    return Block(ink, labels)


def set_stack(rng: RandomGenerator, font: Font, word: str) -> Block:
    """Letters one under another. The word's line runs downward, so its top edge is on the right."""
    glyphs = [font.glyphs[character] for character in word]
    width, gap = max(EM // 2, *(glyph.width for glyph in glyphs)), rng.randint(3, 12)
    ink = np.zeros((sum(glyph.bottom - glyph.top + gap for glyph in glyphs) + 2 * MARGIN, width + 2 * MARGIN), np.uint8)
    characters, y = [], MARGIN
    for glyph in glyphs:
        x, height = MARGIN + (width - glyph.width) // 2, glyph.bottom - glyph.top
        ink[y : y + height, x : x + glyph.width] = font.sheet[
            glyph.top : glyph.bottom, glyph.column : glyph.column + glyph.width
        ]
        box = geometry.box_polygon(MARGIN - PADDING, y, MARGIN + width + PADDING, y + height)
        characters.append(np.roll(box, -1, 0))
        y += height + gap
    polygon = np.array([characters[0][0], characters[-1][1], characters[-1][2], characters[0][3]])
    return Block(ink, [Label(word, polygon, np.array(characters))])


def bend(block: Block, angle: float) -> Block:
    """Lays the block on an arc of that many radians: an arch if positive, a bowl if negative."""
    height, width = block.ink.shape
    radius = math.copysign(max(width / abs(angle), 1.2 * height), angle)

    def on_arc(points: Points) -> Points:
        turn, reach = (points[:, 0] - width / 2) / radius, radius + height / 2 - points[:, 1]
        return np.stack([reach * np.sin(turn), -reach * np.cos(turn)], 1).astype(np.float32)

    border = on_arc(_with_rungs(geometry.box_polygon(0, 0, width, height), 9))
    origin = border.min(0)
    x, y = np.meshgrid(
        *(np.arange(low, high, dtype=np.float32) + 0.5 for low, high in zip(origin, border.max(0), strict=True))
    )
    sign = math.copysign(1, radius)
    columns = np.arctan2(sign * x, -sign * y) * radius + width / 2
    rows = radius + height / 2 - sign * np.sqrt(x * x + y * y)
    labels = [Label(label.text, _with_rungs(label.polygon, 5), label.characters) for label in block.labels]
    ink = cv2.remap(block.ink, columns - 0.5, rows - 0.5, cv2.INTER_LINEAR)
    return Block(ink, [label.moved(lambda points: on_arc(points) - origin) for label in labels])


def reweigh(rng: RandomGenerator, ink: Grey) -> Grey:
    """Sometimes makes the strokes bolder, or hollow."""
    kind = rng.random()
    if kind < 0.3:
        return cv2.dilate(ink, np.ones((rng.randint(1, 3), rng.randint(2, 3)), np.uint8))
    return cv2.subtract(cv2.dilate(ink, np.ones((5, 5), np.uint8)), ink) if kind < 0.32 else ink


def pick_halo(rng: RandomGenerator, ink: Grey) -> Grey | None:
    """Sometimes an outline or a shadow to paint under the ink."""
    kind = rng.random()
    if kind < 0.1:
        return cv2.dilate(ink, np.ones((rng.choice((3, 5, 7)),) * 2, np.uint8))
    return np.roll(ink, (rng.randint(-3, 4), rng.randint(-4, 4)), (0, 1)) if kind < 0.2 else None


def _extent(font: Font, text: str) -> tuple[float, float]:
    """The rows that the text's box covers: its ink, and at least those of a small letter."""
    glyphs = [font.glyphs[character] for character in text]
    top = min(BASELINE - 0.42 * EM, *(glyph.top for glyph in glyphs))
    return top - PADDING, max(BASELINE, *(glyph.bottom for glyph in glyphs)) + PADDING


def _outline(characters: np.ndarray) -> Points:
    left, top = characters[0, 0]
    right, bottom = characters[-1, 2]
    return geometry.box_polygon(left - PADDING, top, right + PADDING, bottom)


def _with_rungs(quad: Points, count: int) -> Points:
    return np.concatenate([np.linspace(quad[0], quad[1], count), np.linspace(quad[2], quad[3], count)])
