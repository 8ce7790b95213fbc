"""python -m preparation.east_asian_prior MODEL TEXT OUT: gives a trained second reader the letters' usual odds.

Training brings up the rare letters, so the head comes to expect them too often. A change of its bias undoes that.
"""

import argparse
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from cfts_jax.arrays import Vector
from cfts_jax.models.loading import open_model
from cfts_jax.runtime.model_folders import Model, save_model
from cfts_jax.synth.east_asian_writer import RARE_LETTERS
from cfts_jax.synth.texts import load_texts
from cfts_jax.text.east_asian import LANGUAGES, letters_of
from cfts_jax.text.scripts import CJK

BIAS = "params/head/bias"
RANDOM_IN_USE = 0.05  # the share of letters that the texts say nothing about, as in names


def prepare(model: Model, texts: Path, folder: Path) -> None:
    alphabet, weights = model.description.alphabet, model.weights()
    written = _shares(alphabet, (text.content for text in load_texts(texts) if text.script == CJK))
    at_random = _shares(alphabet, map(letters_of, LANGUAGES))
    random_in_training = np.average(list(RARE_LETTERS), weights=list(RARE_LETTERS.values()))
    in_use, in_training = ((1 - share) * written + share * at_random for share in (RANDOM_IN_USE, random_in_training))
    ratios = np.divide(in_use, in_training, out=np.ones(len(alphabet)), where=at_random > 0)
    save_model(folder, model.description, weights | {BIAS: weights[BIAS] + np.log(ratios, dtype=np.float32)})


def _shares(alphabet: str, texts: Iterable[str]) -> Vector:
    """Each text counts alike, however long."""
    counts = np.array([[each[character] for character in alphabet] for each in map(Counter, texts)])
    return (counts / counts.sum(1, keepdims=True)).mean(0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a trained `east-asian` model")
    parser.add_argument("text", type=Path, help="the folder of texts that it was trained on")
    parser.add_argument("out", type=Path, help="the model folder to write, for `cfts export`")
    arguments = parser.parse_args()
    prepare(open_model(arguments.model), arguments.text, arguments.out)
