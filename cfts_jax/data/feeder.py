"""Making batches ahead of the training step, in worker processes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import count
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from cfts_jax.data.batches import Batch, Recipe, make_batch
from cfts_jax.data.corpus import Corpus
from cfts_jax.data.pack import Pack

SAMPLE_BYTES = 2_000_000  # of a usual decoded picture
_corpus: Corpus


class Feeder:
    def __init__(self, pack: Path, alphabet: str, seed: int, workers: int, self_labels: Path | None = None) -> None:
        self._alphabet, self._seed, self._workers = alphabet, seed, workers
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        cached_samples = int(0.5 * memory / workers / SAMPLE_BYTES)
        # Spawned, because a process with JAX's threads cannot fork safely.
        context = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(workers, context, _start_worker, (pack, cached_samples, self_labels))

    def batches(self, recipe: Recipe, first_step: int, parts: range) -> Iterator[Batch]:
        """The given parts of every step's batch from `first_step` on, joined."""
        pending: deque[list[Future[Batch]]] = deque()
        for step in count(first_step):
            pending.append([self._pool.submit(_work, recipe, self._alphabet, self._seed, step, part) for part in parts])
            if len(pending) > 2 + 2 * self._workers / len(parts):
                made = [future.result() for future in pending.popleft()]
                yield {name: np.concatenate([part[name] for part in made]) for name in made[0]}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)


def _start_worker(pack: Path, cached_samples: int, self_labels: Path | None) -> None:
    global _corpus
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    cv2.setNumThreads(1)
    _corpus = Corpus(Pack(pack), cached_samples, self_labels)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _work(recipe: Recipe, alphabet: str, seed: int, step: int, part: int) -> Batch:
    return make_batch(recipe, _corpus, alphabet, seed, step, part)
