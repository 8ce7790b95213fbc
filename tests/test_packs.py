"""Synthesis, packs and the batches drawn from them."""

import json
import zipfile

import cv2
import numpy as np
import pytest
from PIL import Image, ImageFont

from cfts_jax import InputError
from cfts_jax.augment.cropping import stored_view
from cfts_jax.cli.main import main
from cfts_jax.data.batches import make_batch
from cfts_jax.data.corpus import Corpus, Example
from cfts_jax.data.feeder import Feeder
from cfts_jax.data.pack import Pack
from cfts_jax.data.pipeline import training_batches
from cfts_jax.data.sources import pack_folders
from cfts_jax.geometry import fill
from cfts_jax.models.fast.recipe import FastRecipe
from cfts_jax.models.paper.recipe import PaperRecipe
from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth import typesetting
from cfts_jax.synth.assets import gather_assets
from cfts_jax.text.alphabet import ASCII, WESTERN
from tests.helpers import SIGNS, write_labelled_folder

RECIPE = FastRecipe(pictures=1, side=128, rows=2)


@pytest.fixture
def pack(tmp_path, labelled_folder):
    return pack_folders(tmp_path / "signs.pack", [labelled_folder], [], [])


@pytest.mark.parametrize("shape", ["level", "arch", "stack"])
def test_synthetic_characters_lie_where_their_labels_say(assets, shape):
    rng, font = RandomGenerator(0), assets.fonts[0]
    block = typesetting.set_paragraph(rng, font, ["Quay 7", "jetty"])
    block = {"level": block, "arch": typesetting.bend(block, 1.5), "stack": typesetting.set_stack(rng, font, "BAR")}[
        shape
    ]
    covered = np.zeros_like(block.ink)
    for quad in (quad for label in block.labels for quad in label.characters):
        fill(own := np.zeros_like(block.ink), quad, 1)
        assert block.ink[own > 0].max() > 200
        covered |= own
    assert block.ink[covered == 0].sum() < 0.01 * block.ink.sum()


def test_fonts_and_backgrounds_come_from_folders(tmp_path):
    (tmp_path / "face.ttf").write_bytes(ImageFont.load_default(20).font_bytes)
    (tmp_path / "broken.ttf").write_bytes(b"not a font")
    for part in ("train", "test"):
        (tmp_path / part).mkdir()
        Image.new("RGB", (64, 48), "red").save(tmp_path / part / "wall.png")
    found = gather_assets(ASCII, [tmp_path], [tmp_path], system=False)
    assert (len(found.fonts), len(found.backgrounds)) == (2, 1)
    with pytest.raises(InputError, match="train: no TrueType"):
        gather_assets(ASCII, [tmp_path / "train"])


def test_a_pack_holds_the_split_samples_and_the_glyphs(pack, assets):
    assert sorted(record.split for record in pack.records) == ["train", "train", "train", "validation"]
    labels = [pack.labels(record.number) for record in pack.records]
    assert sorted(tuple(label.text for label in each) for each in labels) == sorted(SIGNS)
    assert all(len(label.characters) == len(label.text) for each in labels for label in each)
    np.testing.assert_array_equal(pack.assets().fonts[0].sheet[:, :500], assets.fonts[0].sheet[:, :500])


def test_augmented_labels_stay_on_their_ink(pack):
    example = Example(pack.sample(0), pack.sources["signs"])
    for seed in range(20):
        view = stored_view(RandomGenerator(seed), example, (512, 512), (20, 40))
        words = np.zeros((512, 512), np.uint8)
        for label in view.labels:
            fill(words, label.polygon, 1)
        grey = cv2.cvtColor(view.image, cv2.COLOR_RGB2GRAY).astype(float)
        ink = abs(grey - np.median(grey)) > 0.6 * abs(grey - np.median(grey)).max()
        assert words[ink].mean() > 0.97


@pytest.mark.parametrize("recipe", [RECIPE, PaperRecipe(real=1, synthetic=1, side=128)])
def test_a_batch_depends_on_its_seed_and_step_alone(pack, recipe):
    corpus = Corpus(pack)
    with Feeder(pack.path, WESTERN, seed=3, workers=2) as feeder:
        from_workers = next(feeder.batches(recipe, first_step=5, parts=range(1)))
    (from_tensorflow,) = training_batches(pack.path, recipe, WESTERN, seed=3).skip(5).take(1).as_numpy_iterator()
    for name, array in make_batch(recipe, corpus, WESTERN, 3, 5, 0).items():
        np.testing.assert_array_equal(from_workers[name], array)
        np.testing.assert_array_equal(from_tensorflow[name], array)
    assert (make_batch(recipe, corpus, WESTERN, 3, 6, 0)["pictures"] != from_workers["pictures"]).any()


def test_a_pack_keeps_under_the_size_asked_for(tmp_path):
    folder = write_labelled_folder(tmp_path / "signs", SIGNS * 15)
    assert main(["pack", str(tmp_path / "whole.pack"), "--data", str(folder)]) == 0
    assert main(["pack", str(tmp_path / "small.pack"), "--data", str(tmp_path / "whole.pack"), "--size", "0.11"]) == 0
    assert (tmp_path / "small.pack").stat().st_size <= 0.11 * 2**20 < (tmp_path / "whole.pack").stat().st_size
    small = Pack(tmp_path / "small.pack")
    assert sum(record.split == "train" for record in small.records) == 54
    assert make_batch(RECIPE, Corpus(small), WESTERN, 0, 0, 0)["lengths"].sum() > 0


def test_bad_packs_are_named(tmp_path):
    (tmp_path / "a.pack").write_bytes(b"nonsense")
    with pytest.raises(InputError, match=r"a\.pack: cannot be read as a pack"):
        Pack(tmp_path / "a.pack")
    with zipfile.ZipFile(tmp_path / "b.pack", "w") as archive:
        archive.writestr("pack.json", json.dumps({"format_version": 99}))
    with pytest.raises(InputError, match="format 99 needs a newer"):
        Pack(tmp_path / "b.pack")
