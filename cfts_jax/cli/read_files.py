"""`cfts read` in the formats that make one file of a whole input: searchable PDF and subtitles."""

import argparse
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from typing import Any

from cfts_jax.cli.batch import Batch, Input
from cfts_jax.cli.messages import say
from cfts_jax.cli.terminal import Terminal
from cfts_jax.errors import InputError
from cfts_jax.inputs.images import name_of
from cfts_jax.inputs.page import Page, WrongKindError
from cfts_jax.inputs.streaming import OnError
from cfts_jax.spotter import Spotter


def read_files(options: argparse.Namespace, spotter: Spotter, batch: Batch, terminal: Terminal) -> None:
    if len(batch.inputs) > 1 and not options.out:
        raise InputError("--format srt is a file for each video: give --out DIR")
    passed = 0
    for each in batch.inputs:
        try:
            _read_file(options, spotter, each, terminal)
        except InputError as error:
            if isinstance(error, WrongKindError) and not each.is_named:
                passed += 1
            else:
                terminal.report(error)
    if passed:
        say(f"passed over {passed:,} file{'s' * (passed > 1)} that --format {options.format} is not for")


def _read_file(options: argparse.Namespace, spotter: Spotter, each: Input, terminal: Terminal) -> None:
    if isinstance(each.file, InputError):
        raise each.file
    read, target = partial(_counted, options, spotter, terminal), each.targets.get("out")
    if target and options.format == "pdf":
        from cfts_jax.formats.pdf import write_searchable

        write_searchable(read, each.file, target.path, terminal.report, target.number)
        return
    from cfts_jax.formats.subtitles.cues import cues_of
    from cfts_jax.formats.subtitles.frames import read_frames
    from cfts_jax.formats.subtitles.srt import as_srt

    frames = read_frames(read, each.file, options.every, options.region, terminal.report)
    subtitles = as_srt(cues_of(frames, name_of(each.file), options.every))
    if target:
        target.write(subtitles.encode())
    else:
        terminal.show(subtitles)


def _counted(
    options: argparse.Namespace,
    spotter: Spotter,
    terminal: Terminal,
    finish: Callable[..., Any],
    groups: Iterable[Iterable[Page]],
    on_error: OnError = None,
) -> Generator[Any]:
    """`Spotter.read_pages`, with progress."""
    stream = spotter.read_pages(
        lambda page, result, image: (result, finish(page, result, image)),
        groups,
        region=options.region,
        on_error=on_error,
    )
    with closing(stream):
        for result, finished in stream:
            terminal.count(len(result.unread) if result.time is None else 0)  # the other frames make up for a frame
            yield finished
