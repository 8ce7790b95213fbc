"""`python -m cfts_jax` is `cfts`."""

import sys

from cfts_jax.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
