"""python -m preparation.east_asian_start FIRST OUT: an untrained second reader that has what fits of the first one."""

import argparse
from pathlib import Path

import jax
import numpy as np

from cfts_jax.models.fast.east_asian import ARCHITECTURE
from cfts_jax.models.fast.east_asian.layout import frame_alphabet
from cfts_jax.models.fast.east_asian.presets import EAST_ASIAN
from cfts_jax.models.fast.layout import READER_CLASSES
from cfts_jax.models.loading import build_network, open_model
from cfts_jax.nn.variables import config_of, to_arrays
from cfts_jax.runtime.model_folders import Description, Model, save_model
from cfts_jax.strips import STRIP_HEIGHT


def prepare(first: Model, folder: Path) -> None:
    preset = EAST_ASIAN
    network = build_network(preset.architecture, preset.network, preset.alphabet)
    weights = to_arrays(jax.jit(network.init)(jax.random.key(0), np.zeros((1, STRIP_HEIGHT, 32, 1), np.float32)))
    known, own = first.description.alphabet, frame_alphabet(preset.alphabet)
    shared = [(own.index(each), known.index(each)) for each in own if each in known]
    rows = np.array([*((each, each) for each in range(-READER_CLASSES.start, 0)), *shared]) + READER_CLASSES.start
    for name, old in first.weights().items():
        if name in weights:
            outputs = rows.T if "/head/" in name else np.tile(np.arange(old.shape[-1]), (2, 1))
            weights[name] = _widened(old, weights[name].copy(), *outputs)
    description = Description(
        preset.name, preset.architecture, preset.alphabet, config_of(network), vars(ARCHITECTURE.decoding)
    )
    save_model(folder, description, weights)


def _widened(old: np.ndarray, new: np.ndarray, places: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """The old outputs start by ignoring the new inputs, so they stay what they were."""
    if old.ndim == 1:
        new[places] = old[taken]
        return new
    if old.ndim == 4:  # batch norm makes a kernel's size its rate of learning
        new *= old.std(dtype=float) / new.std(dtype=float)
    new[..., places] = 0
    new[..., : old.shape[-2], places] = old[..., taken]
    return new


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", help="a `fast` model")
    parser.add_argument("out", type=Path, help="the model folder to write, for `cfts train --init`")
    arguments = parser.parse_args()
    prepare(open_model(arguments.first), arguments.out)
