"""What CRNN trains on: single words, stretched to one size."""

import unicodedata
from collections.abc import Iterator

import cv2
import numpy as np

from cfts_jax.augment import strip_views
from cfts_jax.augment.synthetic_strips import sign_strip
from cfts_jax.data.corpus import Corpus
from cfts_jax.models.pelee_text.ctc import FRAMES, WORD_HEIGHT, WORD_WIDTH
from cfts_jax.randomness import RandomGenerator
from cfts_jax.strips import standardise

BLANK_SHARE = 0.03
MOST_CHARACTERS = 18


def draw_words(
    rng: RandomGenerator, corpus: Corpus, alphabet: str, real_share: float, hardness: float
) -> Iterator[dict[str, np.ndarray]]:
    """Each word, with the classes of its characters and the frames in which each may be read."""
    while True:
        if rng.happens(BLANK_SHARE):
            strip = strip_views.blank_strip(rng, corpus, alphabet)
        elif corpus.real and rng.happens(real_share) and (example := corpus.real.pick(rng)).readable:
            strip = strip_views.real_strip(rng, example, corpus.assets, most_characters=0)
        else:
            strip = sign_strip(rng, corpus.assets, alphabet, 1, hardness)
        found = np.array([_class_of(character, alphabet) for character in strip.text], int)
        count = int((found >= 0).sum())
        if count > MOST_CHARACTERS:
            continue
        classes, windows = np.zeros((2, MOST_CHARACTERS, 2), np.int32)
        classes[:count] = found[found >= 0, None]
        windows[:count] = np.rint(strip.windows[found >= 0] * (FRAMES - 1) / strip.pixels.shape[1] + (-1, 1))
        pixels = standardise(cv2.resize(strip.pixels, (WORD_WIDTH, WORD_HEIGHT)))[..., None]
        yield {"words": pixels, "classes": classes, "windows": windows, "lengths": np.array(count, np.int32)}


def _class_of(character: str, alphabet: str) -> int:
    """What the alphabet lacks is read without its case and accent, or else not at all (-1)."""
    known = character if character in alphabet else unicodedata.normalize("NFD", character.lower())[0]
    return alphabet.find(known)
