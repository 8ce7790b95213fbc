"""`cfts read` in the formats that have a record for each picture, page and frame."""

import argparse
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from cfts_jax.arrays import Rgb
from cfts_jax.cli.batch import Batch, Target
from cfts_jax.cli.terminal import STANDARD_INPUT, Terminal
from cfts_jax.errors import InputError
from cfts_jax.formats.results import FORMATS, TITLED_TEXT, Format
from cfts_jax.inputs.images import encode_image
from cfts_jax.inputs.page import Page
from cfts_jax.inputs.streaming import pages_or_failure
from cfts_jax.result import Result
from cfts_jax.spotter import Spotter

Output = tuple[Result, Target | None, dict[Target, bytes]]  # with the result's file, and the drawings to write


def read_pages(options: argparse.Namespace, spotter: Spotter, batch: Batch, terminal: Terminal) -> None:
    pages, finish = _pages_to_read(options, batch), partial(_with_drawings, spotter)
    with closing(spotter.read_pages(finish, [pages], region=options.region, on_error=terminal.report)) as stream:
        first = list(islice(stream, 2))
        several = len(first) > 1 or len(options.inputs) > 1
        if several and options.format == "rrc" and not options.out:
            raise InputError("--format rrc is a file for each picture: give --out DIR")
        form = TITLED_TEXT if several and options.format == "text" and not options.out else FORMATS[options.format]
        printed = Format(lambda *_: "") if options.out else form
        print(printed.header, end="")
        try:
            for index, (result, target, drawings) in enumerate(chain(first, stream)):
                try:
                    terminal.show(printed.piece(result, index))
                    if target:
                        target.write(
                            (form.header + form.piece(result, 0) + form.footer).encode(errors="backslashreplace")
                        )
                    for drawing, content in drawings.items():
                        drawing.write(content)
                except InputError as error:
                    terminal.report(error)
                terminal.count(len(result.unread))
        finally:  # even after Ctrl-C, so that JSON and hOCR stay well formed
            terminal.close()
            print(printed.footer, end="")


def _pages_to_read(options: argparse.Namespace, batch: Batch) -> Iterator[Page]:
    """Each with its targets as its note."""
    for each in batch.inputs:
        for page in pages_or_failure(each.file, options.every, options.region):
            if (targets := batch.targets(each.stem, page.number) if page.number else each.targets) is not None:
                yield replace(page, note=targets)


def _with_drawings(spotter: Spotter, page: Page, result: Result, image: Rgb) -> Output:
    result = replace(result, source="-") if result.source in (None, STANDARD_INPUT) else result
    targets, drawings = page.note, {}
    if "draw" in targets or "heatmaps" in targets:
        from cfts_jax.pictures import draw_words, heat_picture
    if "draw" in targets:
        drawings[targets["draw"]] = _png(draw_words(image, result))
    if "heatmaps" in targets:
        drawings[targets["heatmaps"]] = _png(heat_picture(image, spotter.heat_maps(image)))
    return result, targets.get("out"), drawings


def _png(image: Rgb) -> bytes:
    return encode_image(image, "PNG", compress_level=1)
