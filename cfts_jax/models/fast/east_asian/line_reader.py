"""Reading bands with the second reader. Only the naming of characters and the parting of words are its own."""

from functools import partial

import numpy as np

from cfts_jax.arrays import Grey, Vector
from cfts_jax.models.fast.characters import Characters
from cfts_jax.models.fast.east_asian.layout import first_feature, frame_alphabet
from cfts_jax.models.fast.east_asian.naming import likely_classes
from cfts_jax.models.fast.east_asian.upright import CELL_FRAMES, stood_up
from cfts_jax.models.fast.line_reader import Found, LineReader
from cfts_jax.models.fast.row import Pyramid, Row
from cfts_jax.models.fast.strip_words import RowWords, Spelling
from cfts_jax.strips import FRAME
from cfts_jax.text.east_asian import word_starts
from cfts_jax.text.reading import shape_confidence

WORTH_NAMING = 0.01  # the least chance that a character is a gathered one


class EastAsianLineReader(LineReader):
    usual_length = 2
    comfortable_pitch = 22

    def _read_again(self, pyramid: Pyramid, found: list[Found], trust: Vector) -> list[Found]:
        """Only whole lines: words touch here, so a cut of one would hold pieces of its neighbours."""
        counts = np.bincount([each.line for each in found])
        alone = [each for each in found if counts[each.line] == 1]
        return [each for each in found if counts[each.line] > 1] + super()._read_again(pyramid, alone, trust)

    def _words(self, pyramid: Pyramid, row: Row) -> RowWords:
        pixels = row.pixels(pyramid)
        outputs, features = np.split(self._outputs(pixels), [first_feature(self.alphabet)], 1)
        spell = partial(self._spelled, pixels, features)
        return RowWords(row, outputs, frame_alphabet(self.alphabet), self.thresholds, spell)

    def _spelled(
        self, pixels: Grey, features: np.ndarray, found: Characters, spaced: np.ndarray, strips: np.ndarray, short: str
    ) -> Spelling:
        """The short alphabet ends with the classes for a gathered character on its side and upright."""
        plain, (sideways, upright) = found.probabilities[:, :-2], found.probabilities[:, -2:].T
        named = np.flatnonzero(sideways + upright > WORTH_NAMING)
        gathered = features[found.frames[named].astype(int)]
        if (in_a_column := (np.bincount(strips, sideways - upright) > 0)[strips[named]]).any():
            cells = self._outputs(stood_up(pixels, FRAME * found.frames[named[in_a_column]]))
            gathered[in_a_column] = cells[CELL_FRAMES // 2 :: CELL_FRAMES, -features.shape[1] :]
        classes, chances = likely_classes(self.backend, gathered)
        is_gathered = classes >= len(short)  # the head has columns for the others too, which it is never taught

        alphabet = short[:-2] + "".join(map(self.alphabet.__getitem__, classes[is_gathered].tolist()))
        probabilities = np.zeros((len(plain), len(alphabet)), np.float32)
        probabilities[:, : plain.shape[1]] = plain
        probabilities[named, plain.shape[1] :] = chances[:, is_gathered] * (sideways + upright)[named, None]
        text, sureness = "".join(map(alphabet.__getitem__, probabilities.argmax(1).tolist())), probabilities.max(1)
        confidences = np.maximum(shape_confidence(plain, short[:-2]), sureness)
        return Spelling(text, alphabet, probabilities, sureness, confidences, np.array(word_starts(text, spaced), bool))
