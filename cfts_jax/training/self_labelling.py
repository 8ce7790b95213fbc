"""Stage two of weak supervision: the network places the characters of each real word (section 3.4)."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from cfts_jax import geometry
from cfts_jax.annotation import Label, Sample
from cfts_jax.arrays import Map, Rgb
from cfts_jax.data.pack import Pack, encode_labels
from cfts_jax.decode.boxes import STRIDE
from cfts_jax.decode.spotting import peaks
from cfts_jax.decode.strips import remap_along
from cfts_jax.files import replacing
from cfts_jax.runtime.jax_backend import JaxBackend
from cfts_jax.runtime.models import Model
from cfts_jax.runtime.tiling import padded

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


def self_label(model: Model, pack: Pack, file: Path) -> float:
    """Writes new labels for the pack's real training samples. Returns the share of words kept."""
    backend = JaxBackend(model)

    def relabel(sample: Sample, label: Label) -> Label:
        if label.characters is None:
            return label
        crop = word_crop(sample.image, label)
        outputs = np.asarray(backend.run("spot", padded(crop, (1, 128))[None]))
        return relabelled(label, outputs[0, :, : crop.shape[1] // STRIDE, 0])

    records = [each for each in pack.records if each.part == "train" and not pack.sources[each.source].synthetic]
    encoded, kept = {}, 0
    for record in tqdm(records, "self-labelling", leave=False, disable=None):
        sample = pack.sample(record.number)
        labels = [relabel(sample, label) for label in sample.labels]
        kept += sum(label.characters is not None for label in labels)
        encoded[record.number] = encode_labels(labels)
    with replacing(file) as draft:
        draft.write_text(json.dumps(encoded))
    return kept / max(sum(record.words for record in records), 1)
