"""Which strips a batch holds: real and synthetic, printed and photographed, text and not."""

from collections.abc import Callable
from dataclasses import dataclass

from cfts_jax.augment import strip_views
from cfts_jax.augment.cutting import Strip
from cfts_jax.augment.synthetic_strips import printed_strip, sign_strip
from cfts_jax.data.corpus import Corpus
from cfts_jax.randomness import RandomGenerator

BLANK_SHARE = 0.035  # of the columns
UPSIDE_DOWN_SHARE, FOREIGN_SHARE = 0.05, 0.2  # of the strips; of those from a picture that has such words
PIXELS_FOR_A_CHARACTER = 15


@dataclass
class StripMix:
    """The shares are of a batch's columns, since a printed line is several times as long as a sign."""

    rng: RandomGenerator
    corpus: Corpus
    alphabet: str
    real_share: float
    print_share: float  # of the synthetic columns
    hardness: float

    def __post_init__(self) -> None:
        real = self.real_share if self.corpus.real else 0
        shares: dict[Callable[[int], Strip], float] = {
            self._real: real,
            self._printed: (1 - real) * self.print_share,
            self._sign: (1 - real) * (1 - self.print_share),
            self._blank: BLANK_SHARE,
        }
        self._shares = {kind: share for kind, share in shares.items() if share > 0}
        # Head starts, or a small batch would always hold the same kinds.
        self._spent = {kind: self.rng.uniform(0, 200) for kind in self._shares}

    def draw(self, room: int) -> Strip:
        """One that is likely to fit in so many columns."""
        kind = min(self._shares, key=lambda kind: self._spent[kind] / self._shares[kind])
        strip = kind(max(1, room // PIXELS_FOR_A_CHARACTER - 2))
        if strip.text and self.rng.happens(UPSIDE_DOWN_SHARE):
            strip = strip_views.turned_over(strip)
        self._spent[kind] += min(strip.pixels.shape[1], room)
        return strip

    def _real(self, most_characters: int) -> Strip:
        example = self.corpus.real.pick(self.rng)
        if example.foreign and self.rng.happens(FOREIGN_SHARE):
            return strip_views.foreign_strip(self.rng, example)
        if example.readable:
            return strip_views.real_strip(self.rng, example, self.corpus.assets, most_characters)
        return self._blank(most_characters)

    def _printed(self, most_characters: int) -> Strip:
        return printed_strip(self.rng, self.corpus.assets.writer(self.alphabet), most_characters, self.hardness)

    def _sign(self, most_characters: int) -> Strip:
        return sign_strip(self.rng, self.corpus.assets, self.alphabet, 1 + most_characters // 8, self.hardness)

    def _blank(self, _most_characters: int) -> Strip:
        return strip_views.blank_strip(self.rng, self.corpus, self.alphabet)
