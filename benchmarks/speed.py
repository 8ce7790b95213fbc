"""Time and memory as ratios to a peer. Each function yields rows of a table."""

import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks import inputs
from benchmarks.engines import MODEL, OURS, RAPID, TINY
from benchmarks.remote import ROOT, ROUNDS, Race, Worker, race
from cfts_jax import Spotter, spotter
from cfts_jax.models.fast import engine as fast_engine
from cfts_jax.models.fast.row import Row
from cfts_jax.models.fast.strip_words import RowWords
from cfts_jax.runtime.backends import OnnxBackend

HEADER = ("Work", "Ours", "Against", "Ratio", "Spread")
TableRow = tuple[str, ...]


@dataclass(frozen=True)
class Bench:
    photographs: Sequence[Path]
    large_photographs: Path  # a folder with some of 12 megapixels
    peers: Path
    scratch: Path


def _row(work: str, ours: float, theirs: float, unit: str, ratios: Sequence[float] = ()) -> TableRow:
    spread = f"{min(ratios):.1f} to {max(ratios):.1f}" if ratios else ""
    return work, f"{ours:.1f} {unit}", f"{theirs:.1f} {unit}", f"{theirs / ours:.2f}", spread


def _against(result: Race, peer: str, work: str) -> TableRow:
    return _row(work, 1000 * result.median(OURS), 1000 * result.median(peer), "ms", result.ratios(peer))


def _against_tiny(bench: Bench, work: str, files: Sequence[Path], threads: int = 0) -> TableRow:
    return _against(race((OURS, TINY), files, bench.peers, threads), TINY, work)


def pages(files: Sequence[Path], others: Sequence[str], peers: Path) -> Iterator[TableRow]:
    """Also on one thread, since Tesseract's own threads can slow it down."""
    files = [*files] * -(-ROUNDS // len(files))
    for threads, work in ((0, "A printed page"), (1, "The same on one thread")):
        result = race((OURS, *others), files, peers, threads)
        yield from (_against(result, peer, f"{work}, against {peer}") for peer in others)


def photograph(bench: Bench) -> Iterator[TableRow]:
    yield _against_tiny(bench, "A 1280 x 720 photograph, bytes to words", bench.photographs)


def one_thread(bench: Bench) -> Iterator[TableRow]:
    yield _against_tiny(bench, "The same on one thread", bench.photographs[:100], threads=1)


def shapes(bench: Bench) -> Iterator[TableRow]:
    large = inputs.twelve_megapixels(bench.large_photographs, 4 * ROUNDS)
    yield _against_tiny(bench, "A 12-megapixel photograph", large)
    yield _against_tiny(bench, "An empty 4K screenshot", [inputs.empty_screen(bench.scratch / "empty.png")] * ROUNDS)
    yield _against_tiny(bench, "A page of 500 words", [inputs.page(500, bench.scratch / "page.jpg")] * ROUNDS)
    yield _against_tiny(bench, "A 200 x 50 crop", [inputs.crop(bench.scratch / "crop.jpg")] * 5 * ROUNDS)


def _command_seconds(*arguments: object) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "cfts_jax", "read", "--model", MODEL, *map(str, arguments)]
    subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def folder(bench: Bench) -> Iterator[TableRow]:
    """Our whole command, start-up included, against the peer's warm batch call."""
    (place := bench.scratch / "folder").mkdir()
    for file in bench.photographs:
        shutil.copy(file, place)
    with Worker(TINY, bench.peers) as worker:
        worker.read(bench.photographs[0])
        theirs = worker.ask("batch", bench.photographs)
    yield _row(f"`cfts read` on {len(bench.photographs)} photographs", _command_seconds(place), theirs, "s")


def start_up(bench: Bench) -> Iterator[TableRow]:
    ours, theirs = [], []
    for file in bench.photographs[:ROUNDS]:
        ours.append(1000 * _command_seconds(file))
        start = time.perf_counter()
        with Worker(RAPID, bench.peers) as worker:
            worker.read(file)
            theirs.append(1000 * (time.perf_counter() - start))
    work = "A new process to its first result, against RapidOCR"
    yield _row(work, float(np.median(ours)), float(np.median(theirs)), "ms", np.divide(theirs, ours).tolist())


def memory(bench: Bench) -> Iterator[TableRow]:
    peaks = []
    for engine in (OURS, TINY):
        with Worker(engine, bench.peers) as worker:
            worker.read(bench.photographs[0])
            peaks.append(worker.ask("memory", "VmHWM"))
    yield _row("Peak memory on one photograph", peaks[0], peaks[1], "MiB")
    held = {}
    with Worker(OURS, bench.peers) as worker:
        for count, file in enumerate(inputs.mixed_sizes(bench.photographs, bench.scratch, 2000), 1):
            worker.read(file)
            held[count] = worker.ask("memory", "VmRSS")
    # Medians of fifty, because the last picture's own size moves a single reading.
    early, late = (float(np.median([held[count - back] for back in range(50)])) for count in (200, 2000))
    yield _row("Memory after 200 pictures of mixed sizes, against after 2,000", early, late, "MiB")


def scaling(bench: Bench) -> Iterator[TableRow]:
    first = bench.photographs[0]
    pairs = {
        "pixels": (
            inputs.tiled(first, bench.scratch / "one.jpg", 1, 1),
            inputs.tiled(first, bench.scratch / "ten.jpg", 2, 5),
        ),
        "words": (inputs.page(50, bench.scratch / "50.jpg"), inputs.page(500, bench.scratch / "500.jpg")),
    }
    for what, files in pairs.items():
        small, large = (1000 * race((OURS,), [file] * ROUNDS, bench.peers).median(OURS) for file in files)
        yield _row(f"One picture, against ten times the {what}", small, large, "ms")


def stages(bench: Bench) -> Iterator[TableRow]:
    """Mean times. What no stage claims is "the rest"."""
    spent: Counter[str] = Counter()

    def timed(owner: Any, name: str, title: Callable[..., str]) -> Any:
        function = getattr(owner, name)

        def wrapper(*arguments: Any) -> Any:
            start = time.perf_counter_ns()
            result = function(*arguments)
            spent[title(*arguments)] += time.perf_counter_ns() - start
            return result

        return patch.object(owner, name, wrapper)

    reader, contents = Spotter(MODEL), [file.read_bytes() for file in bench.photographs[:100]]
    reader.read(contents[0])
    with ExitStack() as stack:
        stack.enter_context(timed(spotter, "only_page", lambda *_: "decoding the JPEG"))
        stack.enter_context(timed(OnnxBackend, "run", lambda _, network, __: f"the network `{network}`"))
        stack.enter_context(timed(fast_engine, "find_text_lines", lambda *_: "maps to text lines"))
        stack.enter_context(timed(Row, "pixels", lambda *_: "cutting strips"))
        stack.enter_context(timed(RowWords, "__init__", lambda *_: "frames to words"))
        stack.enter_context(timed(Spotter, "assemble", lambda *_: "ordering the result"))
        start = time.perf_counter_ns()
        for content in contents:
            reader.read(content)
        spent["the rest"] = time.perf_counter_ns() - start - spent.total()
    for title, nanoseconds in spent.items():
        yield f"Stage: {title}", f"{nanoseconds / 1e6 / len(contents):.1f} ms", "", "", ""


CASES = {case.__name__: case for case in (photograph, one_thread, shapes, folder, start_up, memory, scaling, stages)}
