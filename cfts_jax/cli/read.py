"""Read the words in pictures, scans and videos."""

import argparse
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, redirect_stderr
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from cfts_jax.arrays import Rgb
from cfts_jax.cli.arguments import add_settings, local_path, positive
from cfts_jax.cli.messages import say
from cfts_jax.errors import InputError
from cfts_jax.files import write_new
from cfts_jax.formats.results import FORMATS, TITLED_TEXT, Format
from cfts_jax.inputs.images import encode_image, images_in
from cfts_jax.result import Result
from cfts_jax.spotter import Spotter

if TYPE_CHECKING:
    from tqdm import tqdm

Output = tuple[Result, dict[Path, bytes]]  # with the drawings to write

STANDARD_INPUT = "<stdin>"  # as Python names it
SUFFIX_OF = {"text": "txt", "rrc": "txt", "ppocr": "txt"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, a folder, or - for standard input")
    parser.add_argument("--model", default="fast", help="a shipped model's name, a model folder or a work directory")
    parser.add_argument("--format", choices=FORMATS, default="text")
    parser.add_argument(
        "--out", type=local_path, metavar="DIR", help="write a file for each picture here, and print nothing"
    )
    parser.add_argument("--draw", type=local_path, metavar="DIR", help="write each picture with its words here")
    parser.add_argument("--heatmaps", type=local_path, metavar="DIR", help="write what the network saw here")
    parser.add_argument("--lexicon", type=local_path, metavar="FILE", help="the words to expect, one on each line")
    parser.add_argument("--characters", help="the only characters to report, such as 0123456789")
    parser.add_argument("--least-score", type=float, metavar="SCORE", help="drop words that score less, from 0 to 1")
    parser.add_argument("--every", type=positive(float), default=0.0, metavar="SECONDS", help="skip video frames")
    parser.add_argument("--threads", type=positive(int), help="(default: all cores, up to 8)")
    parser.add_argument("--device", help="an ONNX Runtime provider such as cuda, or gpu or tpu for JAX")
    add_settings(parser, "change one of the model's decoding settings")


@contextmanager
def _quiet_libraries() -> Iterator[None]:
    """C libraries such as libtiff write complaints of their own, which name no file, to the error descriptor."""
    with os.fdopen(os.dup(2), "w", buffering=1, errors="backslashreplace") as ours, Path(os.devnull).open("w") as void:
        os.dup2(void.fileno(), 2)
        try:
            with redirect_stderr(ours if sys.stderr is sys.__stderr__ else sys.stderr):
                yield
        finally:
            os.dup2(ours.fileno(), 2)


@_quiet_libraries()
def run(options: argparse.Namespace) -> int:
    names = ("lexicon", "characters", "least_score", "threads", "device")
    spotter = Spotter(options.model, settings=dict(options.set), **{name: getattr(options, name) for name in names})
    bar, failures = _progress_bar(options.inputs), 0

    def report(error: InputError) -> None:
        nonlocal failures
        failures += 1
        with _whole_lines(bar):
            say(str(error).replace(STANDARD_INPUT, "standard input"))

    inputs = [sys.stdin.buffer if name == "-" else name for name in options.inputs]
    stream = spotter.read_and(partial(_with_drawings, options, spotter), inputs, every=options.every, on_error=report)
    with closing(stream):
        unread = _put_out(options, stream, bar, report)
    if unread:
        say(f"text was found but not read in {unread:,} place{'s' * (unread > 1)}; --format json outlines it")
    return 1 if failures else 0


def _with_drawings(options: argparse.Namespace, spotter: Spotter, result: Result, image: Rgb) -> Output:
    result = replace(result, source="-") if result.source in (None, STANDARD_INPUT) else result
    drawings = {}
    if options.draw or options.heatmaps:
        from cfts_jax.pictures import draw_words, heat_picture
    if options.draw:
        drawings[options.draw / f"{_stem(result)}_words.png"] = _png(draw_words(image, result))
    if options.heatmaps:
        drawings[options.heatmaps / f"{_stem(result)}_maps.png"] = _png(heat_picture(image, spotter.heat_maps(image)))
    return result, drawings


def _png(image: Rgb) -> bytes:
    return encode_image(image, "PNG", compress_level=1)


def _stem(result: Result) -> str:
    stem = Path("stdin" if result.source == "-" else str(result.source)).stem
    return f"{stem}_{result.page}" if result.page else stem


def _put_out(
    options: argparse.Namespace, stream: Iterator[Output], bar: "tqdm | None", report: Callable[[InputError], None]
) -> int:
    """Returns the number of outlines of unread text."""
    unread, first = 0, list(islice(stream, 2))
    several = len(first) > 1 or len(options.inputs) > 1
    if several and options.format == "rrc" and not options.out:
        raise InputError("--format rrc is a file for each picture: give --out DIR")
    form = TITLED_TEXT if several and options.format == "text" else FORMATS[options.format]
    with _printer(Format(lambda *_: "") if options.out else form, bar) as show:
        for index, (result, drawings) in enumerate(chain(first, stream)):
            unread += len(result.unread)
            try:
                show(result, index)
                for path, content in (_result_file(options, result) | drawings).items():
                    write_new(path, content)
            except InputError as error:
                report(error)
    return unread


def _result_file(options: argparse.Namespace, result: Result) -> dict[Path, bytes]:
    if not options.out:
        return {}
    form, suffix = FORMATS[options.format], SUFFIX_OF.get(options.format, options.format)
    name = f"{'res_' if options.format == 'rrc' else ''}{_stem(result)}.{suffix}"
    return {options.out / name: (form.header + form.piece(result, 0) + form.footer).encode(errors="backslashreplace")}


def _progress_bar(inputs: list[str]) -> "tqdm | None":
    """Only on a terminal, and only once the work has taken a second."""
    if not sys.stderr.isatty():
        return None
    from tqdm import tqdm

    files = sum(len(images_in(Path(name))) if os.path.isdir(name) else 1 for name in inputs)  # noqa: PTH112
    return tqdm(total=files if files > 1 else None, unit=" pictures", delay=1, leave=False)


@contextmanager
def _whole_lines(bar: "tqdm | None") -> Iterator[None]:
    """Holds Ctrl-C back until the lines are out, and keeps the progress bar off them."""
    interruptions: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: interruptions.append(number))
    try:
        with ExitStack() as stack:
            if bar is not None and bar.format_dict["elapsed"] > bar.delay:
                stack.enter_context(bar.external_write_mode())
            yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if interruptions:
        raise KeyboardInterrupt


@contextmanager
def _printer(form: Format, bar: "tqdm | None") -> Iterator[Callable[[Result, int], None]]:
    """The footer is written even after Ctrl-C, so that JSON and hOCR stay well formed."""

    def show(result: Result, index: int) -> None:
        with _whole_lines(bar):
            print(form.piece(result, index), end="", flush=True)
        if bar is not None:
            bar.update()

    print(form.header, end="")
    try:
        yield show
    finally:
        if bar is not None:
            bar.close()
        print(form.footer, end="")
