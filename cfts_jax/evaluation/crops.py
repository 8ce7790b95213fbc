"""Scoring recognition alone, on pictures that are each one word's crop."""

from collections.abc import Sequence

from tqdm import tqdm

from cfts_jax.data.entries import Entry
from cfts_jax.errors import InputError
from cfts_jax.inputs.images import load_image
from cfts_jax.scoring.word_f1 import fold
from cfts_jax.spotter import Spotter


def share_read(spotter: Spotter, entries: Sequence[Entry], as_displayed: bool) -> float:
    """A crop is read if its letters and digits are right, case aside."""
    right = 0
    for entry in tqdm(entries, leave=False, disable=None):
        if len(labels := entry.labels()) != 1:
            raise InputError(f"{entry.image}: has {len(labels)} labels, so it is not one word's crop")
        (result,) = spotter.read_crops([load_image(entry.image, as_displayed)])
        right += fold(result.text) == fold(labels[0].text)
    return right / len(entries)
