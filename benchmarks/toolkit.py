"""Speeds that have no peer: the input pipeline, scoring, lexicons, `paper`'s decoding, and arithmetic."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import jax
import numpy as np

from cfts_jax import Spotter
from cfts_jax.alphabet import ASCII, WESTERN
from cfts_jax.annotation import Sample
from cfts_jax.data.corpus import Corpus
from cfts_jax.data.craft_targets import craft_targets
from cfts_jax.data.entries import DataSet
from cfts_jax.data.materials import gather_materials
from cfts_jax.data.pack import Pack, write_pack
from cfts_jax.data.pipeline import split_samples
from cfts_jax.data.recipes import FastRecipe, PaperRecipe, Recipe, make_batch
from cfts_jax.data.splitting import split_equally
from cfts_jax.nn.paper import PaperNetwork
from cfts_jax.runtime.backends import open_backend
from cfts_jax.runtime.images import load_image
from cfts_jax.runtime.jax_backend import JaxBackend, compiled
from cfts_jax.runtime.models import Description, Model, open_model
from cfts_jax.runtime.one_look import OneLook, Settings
from cfts_jax.scoring.protocols import score
from cfts_jax.spotter import open_lexicon

Line = tuple[str, str]


def _seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The median, after a first run to warm up."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        jax.block_until_ready(work())
        times.append(time.perf_counter() - start)
    return float(np.median(times[1:]))


def toolkit(icdar2015: DataSet, scratch: Path) -> Iterator[Line]:
    yield from _arithmetic()
    yield from _scoring_and_lexicon(icdar2015)
    yield from _paper_decoding(icdar2015)
    yield from _batches(icdar2015, scratch)


def _arithmetic() -> Iterator[Line]:
    model, square = open_model("fast"), jax.numpy.ones((2048, 2048))
    # VNNI does four int8 products in the time of one float product.
    peak = 4 * 2048**3 / _seconds(lambda: square @ square)
    exported, flax = open_backend(model, ("find", "read"), None, None), JaxBackend(model)
    for name, shape in (("find", (1, 736, 1280, 3)), ("read", (1, 32, 4096, 1))):
        pixels = np.zeros(shape, np.uint8)
        products = compiled(flax.network, name).lower(flax.variables, pixels).cost_analysis()["flops"] / 2
        rate = products / _seconds(partial(exported.run, name, pixels), 20)
        yield (
            f"Arithmetic of `{name}`",
            f"{rate / 1e9:.0f} GMAC/s, {rate / peak:.0%} of four times a large float matmul's",
        )


def _scoring_and_lexicon(icdar2015: DataSet) -> Iterator[Line]:
    entries = icdar2015.part("test")
    truths = {entry.image.name: entry.labels() for entry in entries}
    yield f"Scoring {len(truths)} pictures end to end", f"{_seconds(lambda: score('end-to-end', truths, truths)):.2f} s"
    engine, lexicon = Spotter().engine, open_lexicon(icdar2015.folder / "GenericVocabulary.txt")
    readings = [reading for entry in entries[:20] for reading in engine.read(load_image(entry.image))]
    seconds = _seconds(lambda: [lexicon.match(reading, WESTERN) for reading in readings], 1)
    yield "Matching against the generic lexicon", f"{1000 * seconds / len(readings):.1f} ms a word"


class _TrueMaps:
    """Stands in for a trained network: its maps are a picture's targets."""

    size_step = 1

    def __init__(self, sample: Sample) -> None:
        maps = craft_targets(sample, ASCII)["maps"].astype(np.float32)
        self._outputs = np.pad(maps, ((0, 0), (0, 0), (0, 256)))[None]
        self._head = np.ones((256, len(ASCII)), np.float32)

    def run(self, network: str, inputs: np.ndarray) -> np.ndarray:
        return self._outputs if network == "spot" else inputs @ self._head


def _paper_decoding(icdar2015: DataSet) -> Iterator[Line]:
    entry = max(icdar2015.part("test"), key=lambda entry: sum(label.legible for label in entry.labels()))
    pixels = np.zeros((1, 1664, 2880, 3), np.uint8)
    labels = [split_equally(label.moved(lambda points: 2.25 * points)) for label in entry.labels()]
    model = Model(Path(), Description("paper", "paper", ASCII, {}, {}))
    engine, image = OneLook(_TrueMaps(Sample(pixels[0], labels)), model, Settings()), load_image(entry.image)
    network = PaperNetwork(len(ASCII))
    shapes = jax.eval_shape(
        lambda: network.init(jax.random.key(0), np.zeros((1, 64, 64, 3), np.float32), np.zeros((1, 1, 2), int))
    )
    variables = jax.tree.map(lambda each: np.full(each.shape, 0.01, each.dtype), shapes)
    running, decoding = (
        _seconds(lambda: compiled(network, "spot")(variables, pixels), 1),
        _seconds(lambda: engine.read(image)),
    )
    figures = f"{1000 * decoding:.0f} ms, {decoding / running:.1%} of the network's time in JAX"
    yield "`paper` at 2,880 pixels: resizing, and decoding the wordiest picture's true maps", figures


def _batches(icdar2015: DataSet, scratch: Path) -> Iterator[Line]:
    few = replace(icdar2015, entries=icdar2015.part("train")[:60])
    write_pack(path := scratch / "few.pack", split_samples([few], scratch), gather_materials(WESTERN))
    corpus = Corpus(Pack(path))
    cv2.setNumThreads(1)

    def make_eight(recipe: Recipe) -> None:
        for step in range(8):
            make_batch(recipe, corpus, WESTERN, 0, step, 0)

    for name, recipe, pictures in (
        ("fast", FastRecipe(), "6 mosaics and 30 rows"),
        ("paper", PaperRecipe(), "5 crops"),
    ):
        seconds = _seconds(partial(make_eight, recipe), 1)
        yield f"Batches for `{name}` ({pictures} each)", f"{8 / seconds:.1f} a second on one core"
