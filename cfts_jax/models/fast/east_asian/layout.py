"""What the second reader's alphabet and outputs mean.

Each frame has the first reader's outputs for a short alphabet, and then features. One class of that alphabet stands
for all the rest, which are told apart only where it is spotted, from the features there.
"""

from functools import cache

from cfts_jax.models.fast.layout import READER_CLASSES
from cfts_jax.text.alphabet import ASCII, GATHERED, SIDEWAYS, UNKNOWN
from cfts_jax.text.east_asian import LANGUAGES, PUNCTUATION, SIGNS, letters_of

FRAME_CHARACTERS = (
    " " + ASCII + "ÀÄÇÉÖÜàáâãäåçèéêëíîïñóôöøúüßαβγδθλμπσΔΣΩ‘’“”«»–—…•·€£¥₩°±×÷≤≥≠→←↑↓§©®™²³" + PUNCTUATION
)
FRAME_ALPHABET = FRAME_CHARACTERS + SIDEWAYS + GATHERED


@cache
def standard_alphabet() -> str:
    letters = "".join(sorted(set().union(*map(letters_of, LANGUAGES))))
    return FRAME_ALPHABET + UNKNOWN + SIGNS + letters


def frame_alphabet(alphabet: str) -> str:
    return alphabet[: alphabet.index(GATHERED) + 1]


def first_feature(alphabet: str) -> int:
    return READER_CLASSES.start + len(frame_alphabet(alphabet))
