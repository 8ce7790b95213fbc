"""What the batches of the detector and of CRNN hold."""

from dataclasses import dataclass
from itertools import islice

from cfts_jax.annotation import Sample, split_lines
from cfts_jax.augment.cropping import Size, stored_view, synthetic_view
from cfts_jax.augment.mosaics import joined, tiles
from cfts_jax.data.batches import Batch, stack
from cfts_jax.data.corpus import Corpus
from cfts_jax.errors import InputError
from cfts_jax.models.pelee_text.box_targets import box_targets, within
from cfts_jax.models.pelee_text.word_targets import draw_words
from cfts_jax.randomness import RandomGenerator
from cfts_jax.text.alphabet import ASCII


@dataclass(frozen=True)
class DetectorRecipe:
    """Pelee-Text's squares. Synthetic ones come from SynthText where the data has it, else from our synthesiser."""

    pictures: int = 48
    side: int = 384
    real_share: float = 1.0
    reading_side: int = 768  # views are scaled about as a picture is, when it is stretched to this square
    text_heights: tuple[float, float] = (12, 160)
    mosaic_share: float = 0.0

    def __post_init__(self) -> None:
        # In a smaller square the last map is one cell, and batch norm has too little to go on.
        if self.side < 384 or self.side % 32:
            raise InputError(f"the detector's side takes multiples of 32 from 384, not {self.side}")

    def batch(self, corpus: Corpus, alphabet: str, rng: RandomGenerator) -> Batch:
        return stack([self._square(corpus, rng) for _ in range(self.pictures)])

    def _square(self, corpus: Corpus, rng: RandomGenerator) -> Batch:
        layout = tiles(rng, self.side, self.mosaic_share)
        views = [self._view(corpus, rng, tile.size) for tile in layout]
        labels = [label for tile, view in zip(layout, views, strict=True) for label in within(tile, view.labels)]
        return joined(layout, [{"pictures": view.image} for view in views]) | box_targets(labels, self.side)

    def _view(self, corpus: Corpus, rng: RandomGenerator, size: Size) -> Sample:
        pool = corpus.real if corpus.real and rng.happens(self.real_share) else corpus.synthetic
        if not pool:
            return synthetic_view(rng, corpus, ASCII, size, self.text_heights)
        example = pool.pick(rng)
        height, width = example.sample.image.shape[:2]
        zoom, aspect = min(self.reading_side / (height * width) ** 0.5, 2), min(max(width / height, 0.5), 2)
        view = stored_view(rng, example, size, self.text_heights, zoom, aspect)
        return Sample(view.image, split_lines(view.labels)) if example.source.has_lines else view


@dataclass(frozen=True)
class WordRecipe:
    """Single words for CRNN."""

    words: int = 256
    real_word_share: float = 0.4
    hardness: float = 1.0

    def batch(self, corpus: Corpus, alphabet: str, rng: RandomGenerator) -> Batch:
        return stack(list(islice(draw_words(rng, corpus, alphabet, self.real_word_share, self.hardness), self.words)))
