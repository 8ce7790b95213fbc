"""Blocks of text for signs: paragraphs, stacks of letters and arcs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import Label
from cfts_jax.arrays import Grey, Points
from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth.typesetting import PADDING, Line, Run, Setting, set_line, stamp

EM = 40  # signs are set at one size and then warped, so that their glyphs are drawn once


@dataclass(frozen=True, eq=False)
class Block:
    ink: Grey
    labels: list[Label]


def sign_setting(rng: RandomGenerator) -> Setting:
    tracking = rng.uniform(-0.04, 0.06) if rng.happens(0.88) else rng.uniform(0.05, 0.45)
    return Setting(EM, tracking=tracking, word_gap=rng.log_uniform(0.75, 1.8), kerning=rng.happens(0.7))


def set_paragraph(rng: RandomGenerator, texts: Sequence[Sequence[Run]]) -> Block:
    """One label for each word."""
    setting = sign_setting(rng)
    lines = [set_line(runs, setting) for runs in texts]
    _, tops, _, bottoms = zip(*(line.box(0, len(line.text), tight=True) for line in lines), strict=True)
    pitch = round((max(bottoms) - min(tops)) * rng.uniform(1.0, 1.6))
    width, alignment = max(line.ink.shape[1] for line in lines), rng.choice((0, 0, 0.5))
    ink = np.zeros((len(lines[0].ink) + pitch * (len(lines) - 1), width), np.uint8)
    labels = []
    for row, line in enumerate(lines):
        x, y = int((width - line.ink.shape[1]) * alignment), row * pitch
        stamp(ink, line.ink, x, y)
        labels += shifted(line.words(tight=True), x, y)
    return Block(ink, labels)


def shifted(labels: Sequence[Label], x: float, y: float) -> list[Label]:
    return [label.moved(partial(np.add, np.array([x, y], np.float32))) for label in labels]


def stacked(line: Line, gap: float) -> Line:
    """Its characters one under another, `gap` ems apart, and then turned so that they run rightward again."""
    pieces = [line.ink[top:bottom, left:right] for left, top, right, bottom in line.boxes.astype(int).tolist()]
    half_width = max(line.size / 2, *(piece.shape[1] for piece in pieces)) / 2
    step, margin = round(gap * line.size), round(line.size)
    ink = np.zeros((2 * margin, sum(len(piece) + step for piece in pieces) + 2 * margin), np.uint8)
    boxes, x = [], margin
    for piece in pieces:
        stamp(ink, np.rot90(piece), x, margin - piece.shape[1] // 2)
        boxes.append((x, margin - half_width, x + len(piece), margin + half_width))
        x += len(piece) + step
    return Line(
        ink, line.text, np.array(boxes, np.float32), round(margin + half_width - PADDING * line.size), line.size
    )


def set_stack(rng: RandomGenerator, runs: Sequence[Run], size: float = EM) -> Line:
    return stacked(set_line(runs, Setting(size, tracking=0.3, kerning=False)), rng.uniform(0.08, 0.3))


def upright(line: Line) -> Block:
    """A stack as it is seen. Its line runs downward, so its top edge is on the right."""
    turn = partial(geometry.transform, np.array([[0, -1, len(line.ink)], [1, 0, 0]]))
    return Block(np.rot90(line.ink, -1).copy(), [label.moved(turn) for label in line.words(tight=True)])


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


def _with_rungs(quad: Points, count: int) -> Points:
    return np.concatenate([np.linspace(quad[0], quad[1], count), np.linspace(quad[2], quad[3], count)])
