"""Speeds that have no peer: the input pipeline, scoring, lexicons, `paper`'s decoding, and arithmetic."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

import cv2
import jax
import numpy as np

from cfts_jax import Spotter
from cfts_jax.data.batches import Recipe, make_batch
from cfts_jax.data.corpus import Corpus
from cfts_jax.data.entries import DataSet
from cfts_jax.data.pack import Pack, write_pack
from cfts_jax.data.pipeline import split_samples
from cfts_jax.formats.word_lists import read_word_list
from cfts_jax.inputs.images import load_image
from cfts_jax.models.fast.recipe import FastRecipe
from cfts_jax.models.loading import open_backend, open_jax_backend, open_model
from cfts_jax.models.paper.engine import Settings
from cfts_jax.models.paper.recipe import PaperRecipe
from cfts_jax.resizing import rescaled
from cfts_jax.runtime.backends import OnnxBackend
from cfts_jax.runtime.jax_backend import compiled
from cfts_jax.scoring.protocols import score
from cfts_jax.synth.assets import gather_assets
from cfts_jax.text.alphabet import WESTERN
from cfts_jax.text.lexicon import CompetitionLexicon

Line = tuple[str, str]
PIXELS = {"find": np.zeros((1, 736, 1280, 3), np.uint8), "read": np.zeros((1, 32, 4096, 1), np.uint8)}


def _seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The median, after a first run to warm up."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        jax.block_until_ready(work())
        times.append(time.perf_counter() - start)
    return float(np.median(times[1:]))


def toolkit(icdar2015: DataSet, scratch: Path) -> Iterator[Line]:
    yield from _arithmetic(icdar2015)
    yield from _scoring_and_lexicon(icdar2015)
    yield from _paper_decoding(icdar2015)
    yield from _batches(icdar2015, scratch)


@cache
def _products_for_a_value(model: str, network: str) -> float:
    """Of its input."""
    flax = open_jax_backend(open_model(model))
    inputs = np.zeros((1, 1, 64, flax.network.features), np.float32) if network == "classify" else PIXELS[network]
    costs = compiled(flax.network, network).lower(flax.variables, inputs).cost_analysis()
    assert costs is not None
    return costs["flops"] / 2 / inputs.size


def _arithmetic(icdar2015: DataSet) -> Iterator[Line]:
    exported = open_backend(open_model("fast"))
    for name, pixels in PIXELS.items():
        rate = _products_for_a_value("fast", name) * pixels.size / _seconds(partial(exported.run, name, pixels), 20)
        yield f"Arithmetic of `{name}`", f"{rate / 1e9:.0f} GMAC/s"
    spotter, entries = Spotter(), icdar2015.split("test")
    counts, run = [], OnnxBackend.run

    def counted(backend: OnnxBackend, name: str, inputs: np.ndarray) -> np.ndarray:
        counts.append(_products_for_a_value(backend.files[name].parent.name, name) * inputs.size)
        return run(backend, name, inputs)

    with patch.object(OnnxBackend, "run", counted):
        for entry in entries:
            spotter.read(entry.image)
    yield "Multiplications for an ICDAR 2015 photograph, mean", f"{sum(counts) / len(entries) / 1e9:.2f} G"


def _scoring_and_lexicon(icdar2015: DataSet) -> Iterator[Line]:
    entries = icdar2015.split("test")
    truths = {entry.image.name: entry.labels() for entry in entries}
    yield f"Scoring {len(truths)} pictures end to end", f"{_seconds(lambda: score('end-to-end', truths, truths)):.2f} s"
    spotter, lexicon = Spotter(), CompetitionLexicon(read_word_list(icdar2015.folder / "GenericVocabulary.txt"))
    readings = [reading for entry in entries[:20] for reading in spotter.readings(load_image(entry.image))]
    seconds = _seconds(lambda: [lexicon.match(reading, spotter.model.description.alphabet) for reading in readings], 1)
    yield "Matching against the generic lexicon", f"{1000 * seconds / len(readings):.1f} ms a word"


def _paper_decoding(icdar2015: DataSet) -> Iterator[Line]:
    entry = max(icdar2015.split("test"), key=lambda entry: sum(label.legible for label in entry.labels()))
    model, image = open_model("paper"), load_image(entry.image)
    engine = Settings(longer_side=2880).engine(open_backend(model), model.description.alphabet)
    outputs = engine.run(image)
    around = _seconds(lambda: (rescaled(image, 2880 / max(image.shape)), engine.decode(*outputs)))
    figures = f"{1000 * around:.0f} ms, {around / _seconds(lambda: engine.read(image), 1):.1%} of its time"
    yield "`paper` at 2,880 pixels: resizing and decoding the wordiest picture", figures


def _batches(icdar2015: DataSet, scratch: Path) -> Iterator[Line]:
    few = replace(icdar2015, entries=icdar2015.split("train")[:60])
    write_pack(path := scratch / "few.pack", split_samples([few], scratch), gather_assets(WESTERN))
    corpus = Corpus(Pack(path))
    cv2.setNumThreads(1)

    def make_eight(recipe: Recipe) -> None:
        for step in range(8):
            make_batch(recipe, corpus, WESTERN, 0, step, 0)

    for name, recipe, pictures in (
        ("fast", FastRecipe(), f"{FastRecipe.pictures} mosaics and {FastRecipe.rows} rows"),
        ("paper", PaperRecipe(), "5 crops"),
    ):
        seconds = _seconds(partial(make_eight, recipe), 1)
        yield f"Batches for `{name}` ({pictures} each)", f"{8 / seconds:.1f} a second on one core"
