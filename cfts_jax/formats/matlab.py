"""MATLAB files, in which several data sets keep their labels."""

from pathlib import Path
from typing import Any

from cfts_jax.errors import ZIP_ERRORS, blame


def read_matlab(file: Path, simplify_cells: bool = False) -> dict[str, Any]:
    from scipy.io import matlab  # only with the `train` extra

    with blame(file, *ZIP_ERRORS, matlab.MatReadError), file.open("rb") as stream:
        return matlab.loadmat(stream, simplify_cells=simplify_cells)
