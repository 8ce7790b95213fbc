"""Read the words in pictures, scans and videos."""

import argparse
from contextlib import closing

from cfts_jax.cli.arguments import add_settings, local_path, positive
from cfts_jax.cli.batch import Batch
from cfts_jax.cli.messages import say
from cfts_jax.cli.read_files import read_files
from cfts_jax.cli.read_pages import read_pages
from cfts_jax.cli.terminal import Terminal, quiet_libraries
from cfts_jax.errors import InputError
from cfts_jax.formats.results import FORMATS
from cfts_jax.inputs.regions import Region, check_region
from cfts_jax.spotter import Spotter

WHOLE_FILE_FORMATS = ("pdf", "srt")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, a folder, or - for standard input")
    parser.add_argument("--model", default="fast", help="a shipped model's name, a model folder or a work directory")
    parser.add_argument("--format", choices=[*FORMATS, *WHOLE_FILE_FORMATS], default="text")
    parser.add_argument(
        "--out", type=local_path, metavar="DIR", help="write a file for each picture here, and print nothing"
    )
    parser.add_argument("--recursive", action="store_true", help="read subfolders too; outputs mirror their paths")
    parser.add_argument("--resume", action="store_true", help="pass over what has its results in --out already")
    parser.add_argument("--region", type=_region, metavar="LEFT,TOP,RIGHT,BOTTOM", help="read only these pixels")
    parser.add_argument("--draw", type=local_path, metavar="DIR", help="write each picture with its words here")
    parser.add_argument("--heatmaps", type=local_path, metavar="DIR", help="write what the network saw here")
    parser.add_argument("--lexicon", type=local_path, metavar="FILE", help="the words to expect, one on each line")
    parser.add_argument("--characters", help="the only characters to report, such as 0123456789")
    parser.add_argument("--least-score", type=float, metavar="SCORE", help="drop words that score less, from 0 to 1")
    parser.add_argument("--every", type=positive(float), default=0.0, metavar="SECONDS", help="skip video frames")
    parser.add_argument("--threads", type=positive(int), help="(default: all cores, up to 8)")
    parser.add_argument("--device", help="an ONNX Runtime provider such as cuda, or gpu or tpu for JAX")
    add_settings(parser, "change one of the model's decoding settings")


def _region(text: str) -> Region:
    try:
        check_region(region := [float(edge) for edge in text.split(",")])
    except ValueError as error:
        cause = error if isinstance(error, InputError) else f"{text} is not four numbers of pixels"
        raise argparse.ArgumentTypeError(cause) from None
    return region


@quiet_libraries()
def run(options: argparse.Namespace) -> int:
    _check_together(options)
    names = ("lexicon", "characters", "least_score", "threads", "device")
    spotter = Spotter(options.model, settings=dict(options.set), **{name: getattr(options, name) for name in names})
    batch = Batch(options)
    with closing(Terminal(len(batch.inputs))) as terminal:
        (read_files if options.format in WHOLE_FILE_FORMATS else read_pages)(options, spotter, batch, terminal)
    if done := batch.resumed:
        say(f"passed over {done:,} picture{'s' * (done > 1)} with results already")
    if unread := terminal.unread:
        say(f"text was found but not read in {unread:,} place{'s' * (unread > 1)}; --format json outlines it")
    return 1 if terminal.failures else 0


def _check_together(options: argparse.Namespace) -> None:
    if not options.out and (options.resume or options.format == "pdf"):
        raise argparse.ArgumentError(None, f"{'--resume' if options.resume else '--format pdf'} needs --out DIR")
    if options.resume and "-" in options.inputs:
        raise argparse.ArgumentError(None, "--resume knows inputs by their names, and standard input has none")
    if options.format in WHOLE_FILE_FORMATS and (options.draw or options.heatmaps):
        raise argparse.ArgumentError(None, f"--draw and --heatmaps do not go with --format {options.format}")
