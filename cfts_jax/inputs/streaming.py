"""Working on many pages at once, in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence, Set
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np

from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError
from cfts_jax.inputs.folders import files_of
from cfts_jax.inputs.images import Picture, is_picture
from cfts_jax.inputs.page import Page, failing
from cfts_jax.inputs.pages import pages_of
from cfts_jax.inputs.regions import Region
from cfts_jax.inputs.stills import with_stills
from cfts_jax.machine import usable_memory

OnError = Callable[[InputError], object] | None
ReadPages = Callable[..., Generator[Any]]  # `Spotter.read_pages`, for the layers below it

ROOM = 700_000_000  # bytes for all the pages in flight, unless one alone needs more
SHARE_OF_MEMORY = 1 / 3
# A page's own copies, and the networks' buffers, which grow only up to the size of a tile.
BYTES_FOR_A_PIXEL, BYTES_FOR_A_TILE_PIXEL, TILE_PIXELS = 8, 30, 2048**2


def listed(pictures: Picture | Iterable[Picture]) -> Iterable[Picture]:
    return [pictures] if is_picture(pictures) else pictures  # type: ignore[list-item, return-value]


def page_groups(
    pictures: Picture | Iterable[Picture], every: float, region: Region | None, recursive: bool
) -> Iterator[Iterator[Page]]:
    """An iterator may wait for its next picture, or write it over the last, so each of its pictures is a group."""
    pictures = listed(pictures)
    at_hand = isinstance(pictures, Sequence | Set | np.ndarray)
    for group in [pictures] if at_hand else ([picture] for picture in pictures):
        files = (file for picture in group for file in files_of(picture, recursive))
        yield (page for file in files for page in pages_or_failure(file, every, region))


def pages_or_failure(file: Picture | InputError, every: float, region: Region | None) -> Iterator[Page]:
    if isinstance(file, InputError):
        return iter([failing(file)])
    return until_failure(with_stills(pages_of(file, every), region))


def until_failure(pages: Iterable[Page]) -> Iterator[Page]:
    try:
        yield from pages
    except InputError as error:
        yield failing(error)


class Stream[T]:
    """`work` is told whether its page runs alone, and may so use every core.

    `free_memory` is called before a page that needs all the room.
    """

    def __init__(
        self,
        work: Callable[[Page, bool], T],
        threads: int,
        on_error: OnError,
        free_memory: Callable[[], object],
    ) -> None:
        self._work, self._threads, self._on_error, self._free_memory = work, threads, on_error, free_memory
        self._room = min(ROOM, SHARE_OF_MEMORY * usable_memory())
        self._pending: deque[tuple[Future[T], float]] = deque()

    def over(self, groups: Iterable[Iterable[Page]]) -> Generator[T]:
        """A group is asked for only when the results of the last have all been taken."""
        pool = ThreadPoolExecutor(self._threads)
        try:
            for group in groups:
                for index, page in enumerate(group):
                    yield from self._finished(until_room_for=(cost := _cost(page)))
                    if cost > self._room:
                        self._free_memory()
                    # A page for each core beats all cores on each page, once there is more than one.
                    alone = not index or cost > self._room / 2
                    self._pending.append((pool.submit(self._work, _detached(page), alone), cost))
                yield from self._finished(until_room_for=np.inf)
        finally:
            # Not waiting: the garbage collector may close an abandoned stream from one of the pool's own threads.
            pool.shutdown(wait=False, cancel_futures=True)

    def _finished(self, until_room_for: float) -> Iterator[T]:
        pending = self._pending
        while pending and (
            pending[0][0].done()
            or len(pending) > 2 * self._threads
            or sum(cost for _, cost in pending) + until_room_for > self._room
        ):
            try:
                yield pending.popleft()[0].result()
            except InputError as error:
                if self._on_error is None:
                    raise
                self._on_error(error.with_traceback(None))


def _cost(page: Page) -> float:
    pixels = page.pixels * max(page.aspect, 1 / page.aspect)
    return BYTES_FOR_A_PIXEL * pixels + BYTES_FOR_A_TILE_PIXEL * min(pixels, TILE_PIXELS)


def _detached(page: Page) -> Page:
    """One that another thread can load later."""
    if not page.shares_file:
        return page
    try:
        loaded: list[Rgb] = [page.load()]
    except InputError as error:
        return failing(error)
    return replace(page, load=loaded.pop)
