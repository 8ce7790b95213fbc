"""Write split and labelled samples, fonts and backgrounds to one file, to train from without TensorFlow."""

import argparse
import sys
import tempfile
from pathlib import Path

from cfts_jax.cli.arguments import add_assets, add_folders, add_partial_labels, local_path, positive
from cfts_jax.errors import InputError, blame


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=local_path, help="the pack to write")
    add_folders(parser, "--data", "data set folders, a folder of them, or a larger pack")
    add_assets(parser)
    add_partial_labels(parser)
    parser.add_argument("--size", type=positive(float), metavar="MIB", help="the most that the file may take")
    parser.add_argument("--east-asian", action="store_true", help="keep in the fonts all that the second reader reads")


def run(options: argparse.Namespace) -> None:
    from cfts_jax.data.fitting import fit_pack
    from cfts_jax.data.sources import Folders, describe, given_pack, pack_folders
    from cfts_jax.text.east_asian import standard_alphabet

    if options.out.exists():
        raise InputError(f"{options.out}: exists already")
    sources = Folders(options.data, options.fonts, options.backgrounds, options.text, options.partial_labels)
    alphabet = standard_alphabet() if options.east_asian else ""
    with blame(options.out):
        options.out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".pack-", dir=options.out.parent) as scratch:
            pack = given_pack(sources) or pack_folders(Path(scratch, "whole.pack"), sources, alphabet)
            if options.size and pack.path.stat().st_size > options.size * 2**20:
                pack = fit_pack(pack, options.out, int(options.size * 2**20))
            elif pack.path.parent == Path(scratch):
                pack.path.replace(options.out)
            else:
                raise InputError(f"{pack.path}: is a pack already; give a --size smaller than it is")
    print(f"{options.out}: {options.out.stat().st_size / 2**20:.1f} MiB\n{describe(pack)}", file=sys.stderr)
