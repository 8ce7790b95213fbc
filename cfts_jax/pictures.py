"""Pictures of results."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cfts_jax.arrays import Rgb
from cfts_jax.result import Result
from cfts_jax.wide_characters import has_wide

OUTLINE = (0, 230, 120)
# Pillow's own face has ASCII alone, so a system face comes first.
FACES = ("DejaVuSans.ttf", "Arial.ttf", "arial.ttf")
EAST_ASIAN_FACES = ("NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "wqy-zenhei.ttc", "Arial Unicode.ttf", "msyh.ttc")


def draw_words(image: Rgb, result: Result) -> Rgb:
    """The picture with each word's outline and text."""
    canvas = Image.fromarray(image)
    pen = ImageDraw.Draw(canvas)
    size = max(12, round(max(canvas.size) / 70))
    font = caption_font(size, result.text)
    for word in result.words:
        pen.line([*word.polygon, word.polygon[0]], OUTLINE, max(1, size // 7), "curve")
    for word in result.words:
        left, top = np.min(word.polygon, 0).tolist()
        place = (max(0, min(left, canvas.width - font.getlength(word.text))), max(top - 2, 1.2 * size))
        pen.rectangle(pen.textbbox(place, word.text, font, "ld", stroke_width=1), (0, 0, 0))
        pen.text(place, word.text, OUTLINE, font, "ld")
    return np.asarray(canvas)


def caption_font(size: int, text: str = "") -> ImageFont.FreeTypeFont:
    for name in EAST_ASIAN_FACES * has_wide(text) + FACES:
        try:
            return ImageFont.truetype(name, size)
        except OSError:
            continue
    font = ImageFont.load_default(size)
    assert isinstance(font, ImageFont.FreeTypeFont)
    return font


def heat_picture(image: Rgb, maps: np.ndarray) -> Rgb:
    """The region map in red and the affinity map in cyan, over the picture in grey."""
    region, affinity = (cv2.resize((255 * each).astype(np.uint8), image.shape[1::-1]) for each in maps)
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    return cv2.addWeighted(cv2.merge([grey] * 3), 0.45, cv2.merge([region, affinity, affinity]), 0.55, 0)
