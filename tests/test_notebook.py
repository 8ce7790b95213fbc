import json

import pytest

from cfts_jax.cli.main import main
from tests.helpers import MICRO_PAPER, ROOT, write_labelled_folder


def run_here(module, *arguments):
    """A process for each command would import and compile everything again."""
    assert (module, main(list(map(str, arguments)))) == ("cfts_jax", 0)


def test_every_cell_runs_at_toy_size(tmp_path, monkeypatch, capsys):
    write_labelled_folder(tmp_path / "data/signs")
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("CFTS_HOME", str(tmp_path))
    monkeypatch.setenv("CFTS_TRAINING", " ".join(["--steps=10", *MICRO_PAPER]))
    monkeypatch.setattr("cfts_jax.export.exporter.DRAWN_SCENES", 1)
    cells = json.loads((ROOT / "notebooks/train.ipynb").read_text())["cells"]
    settings, *steps = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    exec(settings, names := {})
    with pytest.raises(RuntimeError, match="failed"):
        names["run"]("cfts_jax", "read", tmp_path / "gone.jpg")
    assert "gone.jpg: No such file" in capsys.readouterr().out
    names["run"] = run_here
    for step in steps:
        exec(step, names)
    assert "Word F1" in capsys.readouterr().out
    assert (tmp_path / "paper/onnx/spot.onnx").exists()
    assert names["result"].width == 640
