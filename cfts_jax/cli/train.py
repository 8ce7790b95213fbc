"""Train or fine-tune a model. Run the same command again to resume."""

import argparse

from cfts_jax.cli.arguments import add_assets, add_folders, add_partial_labels, add_settings, local_path, positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workdir", type=local_path, required=True, help="where checkpoints, logs and the model go")
    parser.add_argument(
        "--preset",
        help="such as paper, fast, tiny or pelee-text (default: the work directory's, that of --init, or paper)",
    )
    add_folders(parser, "--data", "data set folders, a folder of them, or one pack (default: synthetic text alone)")
    add_assets(parser)
    add_partial_labels(parser)
    parser.add_argument("--init", metavar="MODEL", help="a model to start from")
    parser.add_argument("--only", metavar="SUBNETWORK", help="train this alone, such as the finder or the reader")
    piece = parser.add_argument_group("free to change when resuming")
    length = piece.add_mutually_exclusive_group()
    length.add_argument("--steps", type=positive(int), help="the length of the run (default: the preset's)")
    length.add_argument("--minutes", type=positive(float), help="fit the whole schedule to this much training")
    add_settings(parser, "change the preset, as in learning_rate=0.002 or task.recipe.side=640")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--parts", type=positive(int), help="batches of the recipe in each step (default: by devices)")
    piece.add_argument(
        "--new-data", action="store_true", help="go on with the data, fonts and backgrounds as they are now"
    )
    piece.add_argument(
        "--cool-down", type=positive(int), metavar="STEPS", help="show what the run would give if it ended so soon"
    )
    piece.add_argument("--stop-after", type=positive(float), metavar="MINUTES", help="end this piece of the run early")
    piece.add_argument("--save-every", type=positive(float), default=3.0, metavar="MINUTES", help="(default: 3)")
    piece.add_argument("--validate-every", type=positive(float), metavar="MINUTES", help="(default: 15 or more)")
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

    from cfts_jax.data.sources import Folders
    from cfts_jax.training.plan import Request
    from cfts_jax.training.start import train

    shared = {name: value for name, value in vars(options).items() if name in Request.__dataclass_fields__}
    folders = Folders(options.data, options.fonts, options.backgrounds, options.text, options.partial_labels)
    changes = dict(options.set) | ({"only": options.only} if options.only else {})
    train(Request(**shared, folders=folders, changes=changes))
