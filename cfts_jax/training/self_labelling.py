"""Letting the model in training rewrite the labels of the real samples."""

import json
from pathlib import Path
from typing import Protocol

from tqdm import tqdm

from cfts_jax.annotation import Label, Sample
from cfts_jax.data.pack import Pack, encode_labels
from cfts_jax.files import replacing


class Labeller(Protocol):
    def relabel(self, sample: Sample) -> list[Label]: ...

    def figures(self) -> dict[str, float]:
        """What to log about the samples so far."""


def self_label(labeller: Labeller, pack: Pack, file: Path) -> None:
    records = [each for each in pack.records if each.split == "train" and not pack.sources[each.source].synthetic]
    encoded = {
        record.number: encode_labels(labeller.relabel(pack.sample(record.number)))
        for record in tqdm(records, "self-labelling", leave=False, disable=None)
    }
    with replacing(file) as draft:
        draft.write_text(json.dumps(encoded))
