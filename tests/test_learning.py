"""Small networks learn their pictures, through the real loop."""

from contextlib import contextmanager
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

import cv2
import numpy as np
import pytest

from cfts_jax import Spotter
from cfts_jax.annotation import Sample
from cfts_jax.cli.main import main
from cfts_jax.data.batches import make_batch
from cfts_jax.data.corpus import Corpus
from cfts_jax.data.pack import Pack
from cfts_jax.models.loading import open_jax_backend, open_model
from cfts_jax.runtime.backends import OnnxBackend
from tests.helpers import MICRO_PELEE_TEXT, SIGNS, settings, write_labelled_folder

LEARNS = True


def test_a_tiny_network_overfits_and_reads_its_pictures(tmp_path):
    folder = write_labelled_folder(tmp_path / "signs", [SIGNS[0], SIGNS[0], SIGNS[1]])
    recipe = {"pictures": 2, "side": 128, "rows": 4, "row_width": 256, "real_picture_share": 1, "real_strip_share": 1}
    network = {"finder_widths": "[24,32]", "dense_layers": "[0,0]", "decoder_widths": "[24]", "line_layers": 1}
    changes = settings(**{"task.recipe": recipe}, network=network, decoding={"enlarge_below": 0, "least_score": 0.05})
    assert (
        main(["train", f"--workdir={tmp_path}/run", "--preset=tiny", f"--data={folder}", "--steps=480", *changes]) == 0
    )
    spotter = Spotter(tmp_path / "run")
    assert [spotter.read(folder / f"sign{number}.png").text.split() for number in (0, 2)] == [
        list(SIGNS[0]),
        list(SIGNS[1]),
    ]


@pytest.fixture(scope="module")
def signs(tmp_path_factory):
    return write_labelled_folder(tmp_path_factory.mktemp("data") / "signs", [SIGNS[0], SIGNS[0], SIGNS[2]])


@contextmanager
def unaugmented_feeder(pack, alphabet, seed, *_):
    """The networks see the pictures much as they are read, so that a few steps are enough."""
    corpus = Corpus(Pack(pack))

    def batches(recipe, first_step, _parts):
        return (make_batch(recipe, corpus, alphabet, seed, step, 0) for step in count(first_step))

    def stretched(_rng, example, size, *_):
        image, labels = example.sample.image, example.sample.labels
        factors = np.divide(size, image.shape[:2], dtype=np.float32)[::-1]
        return Sample(cv2.resize(image, size), [label.moved(lambda points: points * factors) for label in labels])

    with (
        patch("cfts_jax.models.pelee_text.recipes.stored_view", stretched),
        patch("cfts_jax.augment.strip_views.restyled", lambda _rng, strip: strip),
        patch("cfts_jax.augment.strip_views.TEXTURED", 0),
    ):
        yield SimpleNamespace(batches=batches)


@pytest.fixture(scope="module")
def overfitted(tmp_path_factory, signs):
    folder = tmp_path_factory.mktemp("run")
    changes = settings(stages={"0.until": 0, "1.until": 0, "2.until": 0.22}, task={"recipe.real_word_share": 1})
    usual = ["--set=optimiser=muon", "--set=schedule=linear", "--set=learning_rate=0.01"]
    command = ["train", f"--workdir={folder}", "--preset=pelee-text", f"--data={signs}", "--steps=860"]
    with patch("cfts_jax.training.loop.Feeder", unaugmented_feeder):
        assert main([*command, *MICRO_PELEE_TEXT, *changes, *usual]) == 0
    return folder


def test_a_small_pelee_text_overfits_and_reads_its_pictures(overfitted, signs):
    spotter = Spotter(overfitted)
    read = [spotter.read(signs / f"sign{number}.png").text.split() for number in (0, 2)]
    assert read == [["open", "daily"], ["sale", "today"]]
    assert spotter.heat_maps(signs / "sign0.png").max() > 0.6


def test_detection_is_scored_before_any_word_is_dropped(overfitted, signs, capsys):
    assert main(["eval", f"--workdir={overfitted}", f"--data={signs}", "--set=least_score=1"]) == 0
    figures = capsys.readouterr().out.splitlines()[4].strip("| ").split("|")
    assert [float(figures[3]), float(figures[-1])] == [100, 0]


def test_onnx_equals_jax_at_every_scale(overfitted, signs, tmp_path):
    assert main(["export", str(overfitted), str(tmp_path), "--pictures", str(signs)]) == 0
    assert Spotter(tmp_path).read(signs / "sign0.png").text == "open\ndaily"
    exported = OnnxBackend({name: tmp_path / f"{name}.onnx" for name in ("detect", "recognise")})
    reference = open_jax_backend(open_model(overfitted))
    for name, shape in (("detect", (1, 384, 384, 3)), ("detect", (1, 768, 768, 3)), ("recognise", (8, 32, 100, 1))):
        pixels = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
        np.testing.assert_allclose(exported.run(name, pixels), reference.run(name, pixels), atol=2e-3)


@pytest.mark.parametrize(("kind", "file"), [("tflite", "recognise.tflite"), ("savedmodel", "detect/saved_model.pb")])
def test_the_fixed_size_formats_pass_their_check(overfitted, signs, tmp_path, kind, file):
    assert main(["export", str(overfitted), str(tmp_path), "--pictures", str(signs), "--format", kind]) == 0
    assert (tmp_path / file).is_file()
