"""Reads a folder into Parquet with Ray Data, a row for each picture, page and frame: read_with_ray.py FOLDER OUT.

It starts two workers on this machine. On a cluster, call `read_folder` after your own `ray.init`.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

os.environ["RAY_USAGE_STATS_ENABLED"] = "0"  # or Ray reports to its makers
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # despite its name: one machine, on loopback

import pyarrow as pa
import ray

from cfts_jax import Spotter
from cfts_jax.inputs.folders import files_of

COLUMNS = pa.schema(
    {"path": pa.string(), "page": pa.int32(), "text": pa.string(), "json": pa.string(), "error": pa.string()}
)


def read_batch(batch: pa.Table, spotter: Spotter) -> pa.Table:
    rows = []
    for path in batch["item"].to_pylist():
        errors: list[Exception] = []
        for result in spotter.read_many(path, on_error=errors.append):
            rows.append({"path": path, "page": result.page, "text": result.text, "json": json.dumps(result.to_dict())})
        rows += [{"path": path, "error": str(error)} for error in errors]
    return pa.Table.from_pylist(rows, COLUMNS)


def read_folder(folder: Path, out: Path) -> None:
    """Ray runs a lost worker's task again."""
    paths = []
    for file in files_of(folder.absolute(), recursive=True):
        if isinstance(file, Exception):
            raise file
        paths.append(str(file))
    files = ray.data.from_items(paths, override_num_blocks=len(paths) // 50 + 1)
    rows = files.map_batches(read_batch, fn_args=[Spotter(threads=1)], batch_format="pyarrow", batch_size=None)
    rows.write_parquet(str(out.absolute()), mode="error")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        # Without this file in its home, Ray asks the clouds' metadata services where it is, statistics or not.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        os.environ["HOME"] = home
        with ray.init("local", num_cpus=2, object_store_memory=2**27, include_dashboard=False):
            read_folder(Path(sys.argv[1]), Path(sys.argv[2]))
