"""Letting the model in training rewrite the labels of the real samples."""

import json
from pathlib import Path
from typing import Protocol

from tqdm import tqdm

from cfts_jax.annotation import Label, Sample, Source
from cfts_jax.data.pack import Pack, encode_labels
from cfts_jax.files import replacing


class Labeller(Protocol):
    def takes(self, source: Source) -> bool: ...

    def relabel(self, sample: Sample) -> list[Label]: ...

    def figures(self) -> dict[str, float]:
        """What to log about the samples so far."""


def self_label(labeller: Labeller, pack: Pack, file: Path) -> None:
    sources = [source for source in pack.sources if labeller.takes(source)]
    numbers = [number for source in sources for number in pack.numbers(source, "train").tolist()]
    encoded = {
        number: encode_labels(labeller.relabel(pack.sample(number)))
        for number in tqdm(numbers, "self-labelling", leave=False, disable=None)
    }
    with replacing(file) as draft:
        draft.write_text(json.dumps(encoded))
