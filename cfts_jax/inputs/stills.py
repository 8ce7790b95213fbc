"""Frames of a video that show the same, so that one reading serves them all."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import cv2

from cfts_jax.arrays import Rgb
from cfts_jax.inputs.page import Page
from cfts_jax.inputs.regions import Region, part_of
from cfts_jax.result import Result

# A change is a patch, as small as a stroke of the smallest text, whose mean difference is more than a codec's noise.
PATCH, NOISE = (3, 3), 12
SPARSE = 16  # every so many rows are enough to see that footage moves


class Still:
    """The first of such frames. Each is held against it, not against the last, so that slow changes add up."""

    def __init__(self, image: Rgb) -> None:
        self.image, self._lock = image, threading.Lock()
        self._result: Result | None = None

    def read_once(self, read: Callable[[Rgb], Result]) -> Result:
        with self._lock:
            if self._result is None:
                self._result = read(self.image)
            return self._result


def with_stills(pages: Iterable[Page], region: Region | None, known: Sequence[Still] = ()) -> Iterator[Page]:
    """Takes the pages of one file. Only what lies in the region counts."""
    last: list[Still] = []
    for page in pages:
        if page.seconds is None:
            yield page
            continue
        image = page.load()
        part, _ = part_of(image, region, page.name)
        same = (still for still in (*last, *known) if not _differ(part, part_of(still.image, region, page.name)[0]))
        last = [next(same, None) or Still(image)]
        yield replace(page, load=[image].pop, still=last[0])


def _differ(one: Rgb, other: Rgb) -> bool:
    if one.shape != other.shape or cv2.norm(one[::SPARSE], other[::SPARSE], cv2.NORM_INF) > NOISE * PATCH[0] ** 2:
        return True
    difference = cv2.absdiff(one, other)
    return bool(difference.max() > NOISE and cv2.blur(difference, PATCH).max() > NOISE)
