"""The second reader as a model of its own, which borrows a first one to find lines and to read the Latin ones."""

from collections.abc import Callable
from dataclasses import dataclass

from cfts_jax.errors import InputError
from cfts_jax.models.architecture import Loaded
from cfts_jax.models.fast import engine as first_engine
from cfts_jax.models.fast.east_asian.line_reader import EastAsianLineReader
from cfts_jax.models.fast.engine import FastEngine
from cfts_jax.models.fast.routing import TwoReaders
from cfts_jax.models.loading import loaded, open_model
from cfts_jax.runtime.backends import Backend
from cfts_jax.settings import check_range
from cfts_jax.text.alphabet import GATHERED, SIDEWAYS


@dataclass(frozen=True)
class Settings:
    character_threshold: float = 0.25
    space_threshold: float = 0.5
    upside_down_threshold: float = 0.3
    sure_score: float = 0.9  # a line of one word that scores less is read a second time
    least_score: float = 0.4
    first_reader: str = "fast"

    def __post_init__(self) -> None:
        check_range(self, 0, 1, "character_threshold", "space_threshold", "upside_down_threshold")
        check_range(self, 0, 1, "sure_score", "least_score")
        if not self.first_reader:
            raise InputError("first_reader must name a model, since this one finds no lines itself")

    @property
    def partner(self) -> tuple[str, str]:
        return self.first_reader, "fast"

    def reader(self, backend: Backend, alphabet: str) -> EastAsianLineReader:
        if " " not in alphabet or SIDEWAYS + GATHERED not in alphabet:
            raise InputError("the alphabet of an east-asian model must hold the space and its two markers")
        thresholds = (self.character_threshold, self.space_threshold)
        return EastAsianLineReader(backend, alphabet, thresholds, self.upside_down_threshold, self.sure_score)

    def engine(self, backend: Backend, alphabet: str) -> FastEngine:
        """Without the first reader: every line comes to this one."""
        first = loaded(open_model(self.first_reader))
        assert isinstance(first.settings, first_engine.Settings)
        return FastEngine(first.backend, first.settings, self.reader(backend, alphabet))

    def engine_with(self, backend: Backend, alphabet: str, partner: Callable[[], Loaded]) -> FastEngine:
        first, second = partner(), self.reader(backend, alphabet)
        assert isinstance(first.settings, first_engine.Settings)
        readers = TwoReaders(first.settings.reader(first.backend, first.alphabet), lambda: second)
        return FastEngine(first.backend, first.settings, readers)
