"""What shared code knows of a model. Each model's folder describes itself in these terms."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

import numpy as np

from cfts_jax.arrays import Rgb
from cfts_jax.runtime.backends import Backend
from cfts_jax.text.reading import Reading

if TYPE_CHECKING:
    import flax.linen as nn

    from cfts_jax.training.presets import Preset

SIDE_MULTIPLE = 32  # every network takes pictures whose sides are multiples of this


class Engine(Protocol):
    """Runs a model's networks on a picture, and decodes their outputs."""

    def read(self, image: Rgb) -> list[Reading]:
        """Everything that may be a word, however doubtful."""

    def read_crop(self, image: Rgb) -> list[Reading]:
        """The same, for a picture that is one word or line."""

    def heat_maps(self, image: Rgb) -> np.ndarray:
        """Region and affinity, as (2, rows, columns)."""


class Decoding(Protocol):
    """A frozen dataclass of the settings in `model.json`."""

    @property
    def least_score(self) -> float: ...

    def engine(self, backend: Backend, alphabet: str) -> Engine: ...


class Loaded(NamedTuple):
    settings: Decoding
    backend: Backend
    alphabet: str


@runtime_checkable
class Partnered(Protocol):
    """The decoding of a model that shares the reading with another."""

    @property
    def partner(self) -> tuple[str, str]:
        """Its name, which is empty for none, and the architecture that it must have."""

    def engine_with(self, backend: Backend, alphabet: str, partner: Callable[[], Loaded]) -> Engine:
        """`partner` opens the other's networks, which need not happen until they are wanted."""


@dataclass(frozen=True)
class ExportProfile:
    precisions: tuple[str, ...]  # as ONNX, the usual one first; SavedModel is float
    size: tuple[int, int] = (736, 1280)
    least_side: int = SIDE_MULTIPLE
    row_networks: tuple[str, ...] = ()  # their inputs have a height of their own
    fixed_networks: tuple[str, ...] = ()  # and these a whole shape
    int8_ranges: Mapping[str, float] = field(default_factory=dict)  # networks whose int8 outputs are clipped
    int8_heads: tuple[str, ...] = ()  # networks that are one linear map of features, and large enough to quantise
    int8_litert: bool = False  # whether LiteRT can be int8 too


@dataclass(frozen=True)
class PublishedRow:
    """Percentages. Those for reading are with the strong, weak and generic lexicon."""

    name: str
    detection: tuple[float, float, float]  # precision, recall and H-mean
    end_to_end: tuple[float, ...] = ()
    word_spotting: tuple[float, ...] = ()


@dataclass(frozen=True)
class Published:
    """How a paper read a benchmark, and what it scored."""

    rows: tuple[PublishedRow, ...] = ()
    settings: dict[str, object] = field(default_factory=dict)
    detection_protocol: str = ""  # where it is not the benchmark's usual one


@dataclass(frozen=True)
class Architecture:
    networks: tuple[str, ...]  # the Flax module's methods that the engine runs
    other_outputs: int  # the channels that the last of them gives beside one for each class
    decoding: Decoding
    # These two import JAX when they are called, which reading does without.
    network: Callable[[int], "nn.Module"]  # takes the number of classes
    presets: Callable[[], Sequence["Preset"]]
    export: ExportProfile
    published: Mapping[str, Published] = field(default_factory=dict)  # by data set
    detects_alone: bool = False  # its boxes are scored whether or not a word is read in them
