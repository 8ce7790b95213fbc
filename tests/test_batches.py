"""Regions, trees, `--resume`, and a Spotter on a worker."""

import os
import pickle
import shutil
from pathlib import Path

import pytest
from PIL import Image

from cfts_jax import InputError, Spotter
from cfts_jax.cli.main import main
from cfts_jax.files import write_new
from cfts_jax.models.loading import open_model
from cfts_jax.runtime.backends import OnnxBackend
from tests.helpers import ROOT, centre, encoded, in_a_new_process, sign, write, write_video


def read(*arguments):
    return main(["read", *map(str, arguments)])


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def tree(tmp_path):
    for name, text in {
        "a.jpg": "Apple",
        "a.png": "Almond",
        "sub/a.png": "Berry",
        "sub/deep/b_1.png": "Cherry",
        ".git/x.png": "No",
    }.items():
        (path := tmp_path / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
        sign(text).save(path)
    sign("First").save(tmp_path / "tree/sub/deep/b.tif", save_all=True, append_images=[sign("Second")])
    write_video(tmp_path / "tree/clip.avi", ["Ready", "Steady"], "mjpeg")
    (tmp_path / "tree/sub/loop").symlink_to(tmp_path / "tree")
    return tmp_path / "tree"


def test_a_region_is_reported_in_the_whole_pictures_pixels(spotter, tmp_path, capsys):
    image = sign(size=(600, 400))
    truth = write(image, "Harbour", (300, 300), 40)
    result = spotter.read(image, region=(250, 260.5, 9999, 9999))
    assert (result.text, result.width, result.height) == ("Harbour", 600, 400)
    assert centre(result.words[0]) == pytest.approx(centre(truth), abs=6)
    assert 300 < result.words[0].characters[0].point[0] < 330
    fax = encoded(image.resize((600, 200), Image.Resampling.BOX), dpi=(200, 100))
    assert centre(spotter.read(fax, region=(250, 130, 600, 200)).words[0]) == pytest.approx(
        centre(truth) / (1, 2), abs=6
    )
    film = write_video(tmp_path / "a.avi", ["One", "Two", "Three"], "mjpeg")
    assert read(film, "--region=500,0,600,50") == 1
    assert capsys.readouterr().err == f"cfts: {film}: the region 500,0,600,50 lies outside its 420 x 160 pixels\n"
    for region in ((1, 2, 3), (9, 0, 5, 9), (-1, 0, 5, 9), (0, 0.8, 1, 1), (0, 0, float("nan"), 9)):
        with pytest.raises(InputError, match="a region is"):
            spotter.read(image, region=region)


def test_a_tree_is_mirrored_and_a_broken_batch_goes_on(spotter, tree, monkeypatch):
    assert len(list(spotter.read_many(tree, recursive=True))) == 8
    command = [tree, "--recursive", "--out", out := tree / "out", "--draw", out]
    assert read(*command) == 0
    whole = contents(out)
    assert {name: text.decode().strip() for name, text in whole.items() if name.endswith(".txt")} == {
        "a.jpg.txt": "Apple",
        "a.png.txt": "Almond",
        "clip_1.txt": "Ready",
        "clip_2.txt": "Steady",
        "sub/a.txt": "Berry",
        "sub/deep/b_1.txt": "Cherry",
        "sub/deep/b_1-2.txt": "First",
        "sub/deep/b_2.txt": "Second",
    }
    for name in ("a.png.txt", "clip_2.txt", "sub/a_words.png", "sub/deep/b_1-2.txt", "sub/deep/b_2_words.png"):
        (out / name).unlink()
    assert (read(*command, "--resume"), contents(out)) == (0, whole)
    monkeypatch.delattr(OnnxBackend, "run")
    assert (read(*command, "--resume"), contents(out)) == (0, whole)


@pytest.mark.parametrize(("form", "names"), [("srt", ["clip.srt"]), ("pdf", ["a.jpg.pdf", "a.png.pdf"])])
def test_whole_files_resume(tree, form, names):
    command = [tree, "--format", form, "--out", tree / "out", "--resume"]
    assert read(*command) == 0
    first = contents(tree / "out")
    assert (sorted(first), read(*command), contents(tree / "out")) == (names, 0, first)


def test_a_bad_files_name_is_kept_for_it(tree, tmp_path):
    good, command = (tree / "a.png").read_bytes(), [tree / "a.png", tree / "sub/a.png", "--out", tmp_path / "out"]
    (tree / "a.png").write_bytes(b"?")
    assert read(*command) == 1
    (tree / "a.png").write_bytes(good)
    assert read(*command, "--resume") == 0
    assert contents(tmp_path / "out") == {"a.txt": b"Almond\n", "a-2.txt": b"Berry\n"}


def test_a_numbered_name_is_not_taken_for_another_inputs(tree, tmp_path):
    command = ["--out", tmp_path / "out", "--resume", tree / "a.png", tree / "sub/a.png"]
    assert read(*command) == read(*command, (tree / "sub/deep/b_1.png").rename(tree / "a-2.png")) == 0
    assert (tmp_path / "out/a-2-2.txt").read_text() == "Cherry\n"


def test_resume_refuses_what_it_cannot_tell(tree, capsys):
    assert read(tree, "--format=pdf", "--out", tree, "--resume") == 1
    assert "cannot tell results from inputs" in capsys.readouterr().err
    for arguments in ([tree], ["-", "--out", tree]):
        with pytest.raises(SystemExit):
            read(*arguments, "--resume")


def test_nothing_is_overwritten_where_there_are_no_links(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "hardlink_to", refuse)
    for content in (b"1", b"2"):
        write_new(tmp_path / "a.txt", content)
    assert contents(tmp_path) == {"a.txt": b"1", "a-2.txt": b"2"}


def test_a_pickled_spotter_needs_none_of_its_files(tmp_path, monkeypatch):
    shutil.copytree(open_model("fast").folder, tmp_path / "mine/model")
    (tmp_path / "mine/words.txt").write_text("GARDEN\nCENTRE")
    monkeypatch.chdir(tmp_path / "mine")
    spotter = Spotter("model", lexicon="words.txt")
    monkeypatch.chdir(tmp_path)
    sent = pickle.dumps(spotter)
    shutil.rmtree(tmp_path / "mine")
    copy = pickle.loads(pickle.dumps(pickle.loads(sent)))
    assert [each.text for each in copy.read_many([sign()] * 2)] == ["GARDEN CENTRE"] * 2


def test_a_worker_uses_its_own_install_and_cores(spotter, monkeypatch):
    sent = pickle.dumps(spotter)
    assert len(sent) < 10_000
    assert os.fsencode(ROOT) not in sent
    monkeypatch.setattr("cfts_jax.models.engines.usable_cores", lambda: 3)
    one, other = pickle.loads(sent)._engines, pickle.loads(sent)._engines
    assert (one.threads, one.get()) == (3, other.get())
    assert pickle.loads(pickle.dumps(Spotter(threads=2)))._engines.threads == 2


def test_a_spotter_works_in_multiprocessing():
    process = in_a_new_process("""
import multiprocessing
from cfts_jax import Spotter
from tests.helpers import sign
with multiprocessing.get_context("spawn").Pool(1) as pool:
    print([result.text for result in pool.map(Spotter().read, [sign("First"), sign("Third")])])
""")
    assert process.stdout == "['First', 'Third']\n"
