import json

from tests.helpers import MICRO_PAPER, ROOT, write_labelled_folder


def test_every_cell_runs_at_toy_size(tmp_path, monkeypatch, capsys):
    write_labelled_folder(tmp_path / "data/signs")
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("CFTS_HOME", str(tmp_path))
    monkeypatch.setenv("CFTS_TRAINING", " ".join(["--steps=10", *MICRO_PAPER]))
    names = {}
    for cell in json.loads((ROOT / "notebooks/train.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert "Word F1" in capsys.readouterr().out
    assert (tmp_path / "paper/onnx/spot.onnx").exists()
    assert names["result"].width == 640
