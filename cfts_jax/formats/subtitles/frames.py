"""The frames that subtitles need: a few in each second, and all of those between two that read differently."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from cfts_jax.errors import InputError
from cfts_jax.inputs.images import Picture
from cfts_jax.inputs.page import Page, WrongKindError
from cfts_jax.inputs.pages import pages_of
from cfts_jax.inputs.regions import Region
from cfts_jax.inputs.stills import with_stills
from cfts_jax.inputs.streaming import OnError, ReadPages, until_failure
from cfts_jax.result import Result

STRIDE = 0.19  # seconds; less than the shortest cue, so that none falls between two samples


def read_frames(
    read: ReadPages, video: Picture, every: float, region: Region | None, on_error: OnError
) -> Iterator[Result]:
    """With `on_error`, a damaged video gives the frames that can be decoded."""
    frames = pages_of(video, every)
    if (first := next(frames)).seconds is None:
        raise WrongKindError(f"{first.name}: only a video has subtitles")
    samples = with_stills(_samples(chain([first], frames)), region)
    samples = chain([next(samples)], until_failure(samples))  # what fails at once leaves nothing to write
    last_page, last_text = first, ""
    for page, result in read(lambda page, result, _: (page, result), [samples], on_error=on_error):
        if page.note and result.text != last_text:
            between = with_stills(page.note, region, known=[each.still for each in (last_page, page) if each.still])
            yield from read(lambda _, result, __: result, [until_failure(between)], on_error=on_error)
        yield result
        last_page, last_text = page, result.text


def _samples(frames: Iterable[Page]) -> Iterator[Page]:
    """The first and the last are among them. Each has the frames since the one before as its note."""
    waiting, last, damage = list[Page](), -float("inf"), None
    try:
        for frame in frames:
            if waiting and abs((frame.seconds or 0) - last) > STRIDE:
                yield replace(waiting[-1], note=waiting[:-1])
                waiting, last = [], waiting[-1].seconds or 0
            waiting.append(frame)
    except InputError as error:
        damage = error
    yield replace(waiting[-1], note=waiting[:-1])
    if damage:
        raise damage
