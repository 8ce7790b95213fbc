"""Train or fine-tune a model. Run the same command again to resume."""

import argparse
from pathlib import Path

from cfts_jax.cli.arguments import add_assets, add_folders, add_settings, positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workdir", type=Path, required=True, help="where checkpoints, logs and the model go")
    parser.add_argument(
        "--preset", help="paper, fast, tiny or pelee-text (default: the work directory's, that of --init, or paper)"
    )
    add_folders(parser, "--data", "data set folders, a folder of them, or one pack (default: synthetic text alone)")
    add_assets(parser)
    parser.add_argument("--init", metavar="MODEL", help="a model to start from")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--steps", type=positive(int), help="the length of the run (default: the preset's)")
    length.add_argument("--minutes", type=positive(float), help="fit the whole schedule to this time")
    add_settings(parser, "change the preset, as in learning_rate=0.002 or task.recipe.side=640")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--parts", type=positive(int), help="batches of the recipe in each step (default: by devices)")
    piece = parser.add_argument_group("free to change when resuming")
    piece.add_argument("--stop-after", type=positive(float), metavar="MINUTES", help="end this piece of the run early")
    piece.add_argument("--save-every", type=positive(float), default=3.0, metavar="MINUTES", help="(default: 3)")
    piece.add_argument("--validate-every", type=positive(float), default=15.0, metavar="MINUTES", help="(default: 15)")
    piece.add_argument("--workers", type=positive(int), help="processes that make batches (default: by cores)")
    piece.add_argument(
        "--distributed",
        nargs="*",
        metavar="ARG",
        help="train across hosts: alone on a TPU pod or under Slurm, else with HOST:PORT PROCESSES INDEX",
    )


def run(options: argparse.Namespace) -> None:
    import jax

    from cfts_jax.errors import InputError

    match options.distributed:
        case None:
            pass
        case []:
            jax.distributed.initialize()
        case [address, count, index] if count.isdigit() and index.isdigit():
            jax.distributed.initialize(address, int(count), int(index), coordinator_bind_address=address)
        case _:
            raise InputError("--distributed takes nothing, or HOST:PORT PROCESSES INDEX")

    from cfts_jax.training.loop import train
    from cfts_jax.training.plan import Request

    shared = {name: value for name, value in vars(options).items() if name in Request.__dataclass_fields__}
    train(Request(**shared, changes=dict(options.set)))
