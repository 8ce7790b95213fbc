"""The same as `cfts eval`."""

import sys

from cfts_jax.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["eval", *sys.argv[1:]]))
