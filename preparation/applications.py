"""Screenshots of real applications, model-labelled by PP-OCRv6 small. Their worth is their icons and widgets."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from cfts_jax import InputError, geometry
from cfts_jax.annotation import ILLEGIBLE, Label, Sample, Source
from cfts_jax.arrays import Rgb
from cfts_jax.inputs.images import encode_image, images_in, load_image
from preparation import checking, fitting, sets, text_layer

APPLICATIONS, HELD_OUT = 520, 30  # one in so many
# These may show the documents of a test part.
LEFT_OUT = re.compile("git|octave|python|sqlite|rstudio|ocr", re.IGNORECASE)
_SURE, _LIKELY = 0.98, 0.8
# The engine takes icons for lone characters or signs, and does not tell the kinds of quote, dash and ellipsis apart.
_DOUBTFUL = re.compile(r"^.$|['\"]|[^\w!-~]|\.\.|--")
_EDGE = 4  # pixels


def _labels(image: Rgb, engine: Any) -> Iterator[Label]:
    for line in engine.ocr(encode_image(image, "PNG"))["bounds"].values():
        text, outline = line["text"].strip(), geometry.box_polygon(*line["topLeftCoord"], *line["bottomRightCoord"])
        if line["confidence"] >= _SURE:
            for word in fitting.words_of_line(image, Label(text, outline)):
                is_cut = word.polygon.min() < _EDGE or (word.polygon > np.subtract(image.shape[1::-1], _EDGE)).any()
                is_true = not is_cut and not _DOUBTFUL.search(word.text) and text_layer.is_plausible(word.text)
                yield word if is_true else replace(word, text=ILLEGIBLE)
        elif len(text) > 2 or (line["confidence"] >= _LIKELY and text.isascii() and text.isalnum()):
            yield Label(ILLEGIBLE, outline)


def prepare(data: Path) -> None:
    from faster_paddle import OcrEngine  # no other step needs it

    engine, rng = OcrEngine(model_size="small", threads=1, det_min_side=0), random.Random(0)
    writer = sets.SetWriter(data / "app_screens", Source("app_screens", 0.5, tight=False))
    folders = sorted(each for each in (data / "unlabelled" / "screenshots").iterdir() if not LEFT_OUT.search(each.name))
    for number, folder in enumerate(rng.sample(folders, min(APPLICATIONS, len(folders)))):
        try:
            image = load_image(images_in(folder)[0])
        except InputError, IndexError:
            continue  # a few are broken
        # Mostly the top left, where the menus and tool bars are.
        spare = np.subtract(image.shape[1::-1], sets.TILE).clip(0)
        left, top = (rng.choice([0, 0, rng.randint(0, each)]) for each in spare.tolist())
        tile = np.ascontiguousarray(image[top : top + sets.TILE[1], left : left + sets.TILE[0]])
        if sets.is_useful(sample := checking.checked(Sample(tile, list(_labels(tile, engine)))), least_words=3):
            writer.add(sample, folder.name, held_out=number % HELD_OUT == 0)
