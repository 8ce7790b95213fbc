"""Many small captioned views on one sheet."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw

from cfts_jax import geometry
from cfts_jax.annotation import Label
from cfts_jax.arrays import Rgb
from cfts_jax.pictures import OUTLINE, caption_font

WIDTH, HEIGHT, CAPTION_HEIGHT, COLUMNS = 240, 96, 36, 6


def close_up(image: Rgb, label: Label, caption: str) -> Rgb:
    """The word with its outline, and with its characters' where they are placed."""
    low, high = label.polygon.min(0), label.polygon.max(0)
    zoom = 0.75 * float((np.array([WIDTH, HEIGHT]) / np.maximum(high - low, 4)).min())
    matrix = np.column_stack([zoom * np.eye(2), np.array([WIDTH, HEIGHT]) / 2 - zoom * (low + high) / 2])
    view = cv2.warpAffine(image, geometry.on_pixel_centres(matrix), (WIDTH, HEIGHT))
    outlines = [label.polygon] if label.characters is None else label.characters
    cv2.polylines(view, [geometry.transform(matrix, each).round().astype(np.int32) for each in outlines], True, OUTLINE)
    tile = Image.new("RGB", (WIDTH, HEIGHT + CAPTION_HEIGHT))
    tile.paste(Image.fromarray(view))
    ImageDraw.Draw(tile).text((2, HEIGHT), caption, "white", caption_font(13, caption))
    return np.asarray(tile)


def contact_sheet(tiles: Sequence[Rgb]) -> Rgb:
    blank = np.zeros((HEIGHT + CAPTION_HEIGHT, WIDTH, 3), np.uint8)
    filled = [*tiles, *[blank] * (-len(tiles) % COLUMNS if tiles else COLUMNS)]
    return np.vstack([np.hstack(filled[start : start + COLUMNS]) for start in range(0, len(filled), COLUMNS)])
