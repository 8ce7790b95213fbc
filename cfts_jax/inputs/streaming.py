"""Working on many pages at once, in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence, Set
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Generic, TypeVar

import numpy as np

from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError
from cfts_jax.inputs.folders import files_of
from cfts_jax.inputs.images import Picture, is_picture
from cfts_jax.inputs.page import Page, failing
from cfts_jax.inputs.pages import pages_of
from cfts_jax.machine import usable_memory

T = TypeVar("T")

ROOM = 700_000_000  # bytes for all the pages in flight, unless one alone needs more
SHARE_OF_MEMORY = 1 / 3
# A page's own copies, and the networks' buffers, which grow only up to the size of a tile.
BYTES_FOR_A_PIXEL, BYTES_FOR_A_TILE_PIXEL, TILE_PIXELS = 8, 30, 2048**2


def listed(pictures: Picture | Iterable[Picture]) -> Iterable[Picture]:
    return [pictures] if is_picture(pictures) else pictures  # type: ignore[list-item, return-value]


class Stream(Generic[T]):
    """`work` is told whether its page runs alone, and may so use every core.

    `free_memory` is called before a page that needs all the room.
    """

    def __init__(
        self,
        work: Callable[[Page, bool], T],
        threads: int,
        on_error: Callable[[InputError], object] | None,
        free_memory: Callable[[], object],
    ) -> None:
        self._work, self._threads, self._on_error, self._free_memory = work, threads, on_error, free_memory
        self._room = min(ROOM, SHARE_OF_MEMORY * usable_memory())
        self._pending: deque[tuple[Future[T], float]] = deque()

    def over(self, pictures: Picture | Iterable[Picture], every: float) -> Generator[T, None, None]:
        """An iterator may wait for its next picture, or write it over the last, so it is never asked ahead."""
        pictures = listed(pictures)
        at_hand = isinstance(pictures, Sequence | Set | np.ndarray)
        pool = ThreadPoolExecutor(self._threads)
        try:
            for group in [pictures] if at_hand else ([picture] for picture in pictures):
                for index, page in enumerate(_pages(group, every)):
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


def _pages(pictures: Iterable[Picture], every: float) -> Iterator[Page]:
    for picture in pictures:
        try:
            for file in files_of(picture):
                try:
                    yield from pages_of(file, every)
                except InputError as error:
                    yield failing(error)
        except InputError as error:
            yield failing(error)
