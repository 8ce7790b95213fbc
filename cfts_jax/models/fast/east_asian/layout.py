"""What the second reader's alphabet and outputs mean.

Each frame has the first reader's outputs for a short alphabet, and then features. One class of that alphabet stands
for all the rest, which are told apart only where it is spotted, from the features there.
"""

from cfts_jax.models.fast.layout import READER_CLASSES
from cfts_jax.text.alphabet import GATHERED


def frame_alphabet(alphabet: str) -> str:
    return alphabet[: alphabet.index(GATHERED) + 1]


def first_feature(alphabet: str) -> int:
    return READER_CLASSES.start + len(frame_alphabet(alphabet))
