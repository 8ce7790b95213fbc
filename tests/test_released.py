"""What released versions stored must go on opening."""

import os
import shutil
from pathlib import Path

import pytest

from cfts_jax.cli.main import main
from cfts_jax.data.pack import Pack
from cfts_jax.models.loading import decoding_of, open_model
from cfts_jax.training.checkpoints import saved_steps
from tests.helpers import MICRO_FAST, ROOT, SIGNS


def assert_goes_on(command, step, capsys):
    before = open_model("run").weights()
    assert main(["train", "--workdir=run", "--stop-after=1e-9", *command]) == 0
    assert f"Resuming from step {step}\n" in capsys.readouterr().err
    assert saved_steps(Path("run")) == [step, step + 1]
    changes = [
        abs(array - before[name]).max() for name, array in open_model("run").weights().items() if "params" in name
    ]
    assert 0 < max(changes) < 0.05


def test_a_work_directory_of_version_2_with_a_pack_of_version_1(tmp_path, monkeypatch, capsys):
    shutil.unpack_archive(ROOT / "tests/released/workdir2_pack1.zip", tmp_path)
    monkeypatch.chdir(tmp_path)
    pack = Pack(Path("signs.pack"))
    assert sorted(tuple(label.text for label in pack.sample(number).labels) for number in range(4)) == sorted(SIGNS)
    assert_goes_on(
        ["--data=signs.pack", "--steps=4", *MICRO_FAST[:-1], "--set=network.reader_widths=[4,4,4,8]"], 1, capsys
    )


def test_the_full_size_samples(tmp_path, monkeypatch, capsys):
    if not (folder := Path(os.environ.get("CFTS_TEST_RELEASED", ROOT.parent / "shared/released/3dce927"))).is_dir():
        pytest.skip("needs a run and a pack made by commit 3dce927; set CFTS_TEST_RELEASED to their folder")
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for path in (tmp_path, *tmp_path.rglob("*")):
        path.chmod(0o700)
    monkeypatch.chdir(tmp_path)
    assert_goes_on(["--preset=tiny", "--data=small.pack", "--steps=4000"], 129, capsys)


def test_a_model_folder_of_version_1_keeps_the_size_above_which_it_halved(tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/workdir2_pack1.zip", tmp_path)
    file = tmp_path / "run/model/model.json"
    file.write_text(file.read_text().replace('"halve_above": 6000000', '"halve_above": 123456'))
    assert decoding_of(open_model(tmp_path / "run")).glance_above == 123456
