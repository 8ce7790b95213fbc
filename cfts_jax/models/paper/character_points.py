"""Stage two of weak supervision: the network places the characters of each real word (section 3.4)."""

from dataclasses import replace

import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import Label, Sample, Source
from cfts_jax.arrays import Map, Rgb
from cfts_jax.models.loading import open_jax_backend
from cfts_jax.models.paper.boxes import STRIDE
from cfts_jax.models.paper.spotting import peaks
from cfts_jax.resizing import padded
from cfts_jax.runtime.model_folders import Model
from cfts_jax.strips import remap_along

CROP_HEIGHT, TEXT_HEIGHT = 64, 40
MARGIN = (CROP_HEIGHT / TEXT_HEIGHT - 1) / 2  # in text heights, on every side
PEAK_THRESHOLD = 0.3


def word_crop(image: Rgb, label: Label) -> Rgb:
    rails = geometry.rails_of(label.polygon)
    length, height = geometry.distances_along(rails)[-1], geometry.height_of(rails)
    width = min(round((length / height + 2 * MARGIN) * TEXT_HEIGHT / STRIDE) * STRIDE, 4096)
    return remap_along(image, rails, (-MARGIN * height, length + MARGIN * height), MARGIN, (CROP_HEIGHT, width))


def relabelled(label: Label, region: Map) -> Label:
    """`region` is the map of the word's crop. A word with the wrong number of points loses its characters."""
    rails = geometry.rails_of(label.polygon)
    length, height = geometry.distances_along(rails)[-1], geometry.height_of(rails)
    on_word = np.zeros(region.shape, bool)
    border = round(MARGIN * TEXT_HEIGHT / STRIDE)
    on_word[border:-border, border:-border] = True
    rows, columns = np.nonzero(on_word)
    spotted = np.sort(peaks(region, (rows, columns), PEAK_THRESHOLD)[:, 0])
    inked = np.array([character != " " for character in label.text])
    if len(spotted) != inked.sum():
        return replace(label, characters=None)
    distances = spotted / region.shape[1] * (length + 2 * MARGIN * height) - MARGIN * height
    centres = np.interp(np.arange(len(inked)), np.flatnonzero(inked), distances)
    reach = np.gradient(centres) / 2 if len(centres) > 1 else np.array([length / 2])
    edges = np.stack([centres - reach, centres + reach], 1).ravel()
    return replace(label, characters=geometry.quads_of(geometry.rungs_at(rails, edges))[::2])


class CharacterPoints:
    def __init__(self, model: Model) -> None:
        self._backend = open_jax_backend(model)
        self._words = self._kept = 0

    def takes(self, source: Source) -> bool:
        return not source.synthetic

    def relabel(self, sample: Sample) -> list[Label]:
        return [label if label.characters is None else self._relabel(sample.image, label) for label in sample.labels]

    def _relabel(self, image: Rgb, label: Label) -> Label:
        crop = word_crop(image, label)
        outputs = np.asarray(self._backend.run("spot", padded(crop, (1, 128))[None]))
        label = relabelled(label, outputs[0, :, : crop.shape[1] // STRIDE, 0])
        self._words += 1
        self._kept += label.characters is not None
        return label

    def figures(self) -> dict[str, float]:
        return {"share of words kept": self._kept / max(self._words, 1)}
