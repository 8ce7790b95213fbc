"""Making batches ahead of the training step, in worker processes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from itertools import count
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from cfts_jax.data.batches import Batch, Recipe, make_batch
from cfts_jax.data.corpus import Corpus
from cfts_jax.data.pack import Pack
from cfts_jax.errors import InputError
from cfts_jax.machine import usable_memory

CACHE_SHARE = 0.4  # of the memory, for all the workers


class Feeder:
    def __init__(self, pack: Path, alphabet: str, seed: int, workers: int, self_labels: Path | None = None) -> None:
        self._alphabet, self._seed, self._workers = alphabet, seed, workers
        cache_bytes = int(CACHE_SHARE * usable_memory() / workers)
        # Spawned, because a process with JAX's threads cannot fork safely.
        context = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(workers, context, _start_worker)
        self._corpus = (pack, cache_bytes, self_labels)

    def batches(self, recipe: Recipe, first_step: int, parts: range) -> Iterator[Batch]:
        """The given parts of every step's batch from `first_step` on, joined."""
        try:
            yield from self._batches(recipe, first_step, parts)
        except BrokenProcessPool:
            raise InputError(
                "a process that makes batches was killed, perhaps for lack of memory; "
                "the same command goes on from the last save, and --workers sets how many there are"
            ) from None

    def _batches(self, recipe: Recipe, first_step: int, parts: range) -> Iterator[Batch]:
        pending: deque[list[Future[Batch]]] = deque()
        for step in count(first_step):
            pending.append(
                [
                    self._pool.submit(_work, self._corpus, recipe, self._alphabet, self._seed, step, part)
                    for part in parts
                ]
            )
            if len(pending) > 2 + 2 * self._workers / len(parts):
                made = [future.result() for future in pending.popleft()]
                yield {name: np.concatenate([part[name] for part in made]) for name in made[0]}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    cv2.setNumThreads(1)


@cache
def _open_corpus(pack: Path, cache_bytes: int, self_labels: Path | None) -> Corpus:
    """With the first batch, so that a damaged pack is reported as that batch's error."""
    return Corpus(Pack(pack), cache_bytes, self_labels)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _work(
    corpus: tuple[Path, int, Path | None], recipe: Recipe, alphabet: str, seed: int, step: int, part: int
) -> Batch:
    return make_batch(recipe, _open_corpus(*corpus), alphabet, seed, step, part)
