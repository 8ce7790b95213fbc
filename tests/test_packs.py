"""Packs, and the batches drawn from them."""

import json
import multiprocessing
import zipfile
from itertools import islice

import cv2
import numpy as np
import pytest

from cfts_jax import InputError
from cfts_jax.annotation import Source
from cfts_jax.augment.cropping import stored_view
from cfts_jax.augment.mosaics import Tile
from cfts_jax.cli.main import main
from cfts_jax.data.batches import make_batch
from cfts_jax.data.corpus import Corpus, Example
from cfts_jax.data.feeder import Feeder
from cfts_jax.data.pack import EncodedSample, Pack, encode_labels, write_pack
from cfts_jax.data.pipeline import training_batches
from cfts_jax.data.sources import Folders, pack_folders
from cfts_jax.geometry import fill
from cfts_jax.models.fast.finder_targets import finder_targets
from cfts_jax.models.fast.recipe import FastRecipe
from cfts_jax.models.paper.recipe import PaperRecipe
from cfts_jax.models.paper.targets import craft_targets
from cfts_jax.models.pelee_text.box_targets import BACKGROUND, TEXT, box_targets, within
from cfts_jax.models.pelee_text.priors import prior_boxes
from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth.typesetting import Run, Setting, set_line
from cfts_jax.text.alphabet import ASCII, WESTERN
from tests.helpers import SIGNS, box, encoded, sign, write_labelled_folder

RECIPE = FastRecipe(pictures=1, side=128, rows=2)


@pytest.fixture
def pack(tmp_path, labelled_folder):
    return pack_folders(tmp_path / "signs.pack", Folders([labelled_folder]))


def test_a_pack_holds_the_split_samples_and_the_fonts(pack, assets):
    assert sorted(map(pack.split_of, range(len(pack)))) == ["train", "train", "train", "validation"]
    labels = [pack.labels(number) for number in range(len(pack))]
    assert sorted(tuple(label.text for label in each) for each in labels) == sorted(SIGNS)
    assert all(len(label.characters) == len(label.text) for each in labels for label in each)
    assert set_line([Run("Quay", pack.assets().fonts[0])], Setting(20)).ink.tobytes() == (
        set_line([Run("Quay", assets.fonts[0])], Setting(20)).ink.tobytes()
    )


def test_augmented_labels_stay_on_their_ink(pack):
    example = Example(pack.sample(0), pack.sources[0])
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
    assert len(small.numbers(small.sources[0], "train")) == 54
    assert make_batch(RECIPE, Corpus(small), WESTERN, 0, 0, 0)["lengths"].sum() > 0


def test_no_flipped_bit_in_a_pack_passes_unnoticed(pack, tmp_path):
    def whole(opened):
        samples = [opened.sample(number) for number in range(len(opened))]
        labels = [encode_labels(sample.labels) for sample in samples]
        return (
            opened.sources,
            labels,
            [sample.image.tobytes() for sample in samples],
            opened.assets().fonts[0].content(),
        )

    content, expected, rng, refused = pack.path.read_bytes(), whole(pack), RandomGenerator(0), 0
    for place in [*rng.sample(range(len(content)), 40), *range(len(content) - 260, len(content))]:
        damaged = bytearray(content)
        damaged[place] ^= 1 << rng.randrange(8)
        (tmp_path / "damaged.pack").write_bytes(damaged)
        try:
            assert whole(Pack(tmp_path / "damaged.pack")) == expected
        except InputError:
            refused += 1
    assert refused > 40


def test_a_corrected_label_changes_the_fingerprint(tmp_path, assets):
    for text in ("Hi", "Ho"):
        write_pack(
            tmp_path / text, [EncodedSample(Source("a"), "train", encoded(sign()), [box(text, 0, 0, 9, 9)])], assets
        )
    assert Pack(tmp_path / "Hi").fingerprint() != Pack(tmp_path / "Ho").fingerprint()


def test_a_killed_worker_is_named(pack):
    before = set(multiprocessing.active_children())
    with Feeder(pack.path, WESTERN, seed=0, workers=1) as feeder:
        next(batches := feeder.batches(RECIPE, 0, range(1)))
        for worker in set(multiprocessing.active_children()) - before:
            worker.kill()
        with pytest.raises(InputError, match="a process that makes batches was killed"):
            list(islice(batches, 50))


def test_with_partial_labels_only_the_words_are_taught(tmp_path, labelled_folder):
    pack = pack_folders(tmp_path / "some.pack", Folders([labelled_folder], partial_labels=True))
    sample = Corpus(pack).real.pick(RandomGenerator(0)).sample
    x, y = sample.labels[0].polygon.mean(0).astype(int)
    for care, stride in ((finder_targets(sample)["care"], 2), (craft_targets(sample, ASCII)["care"], 4)):
        assert (care[y // stride, x // stride] > 0, care[-2, -2]) == (True, 0)
    kinds = box_targets(within(Tile(0, 0, (128, 192)), sample.labels), 384)["kinds"]
    inside = (prior_boxes(384, 384)[:, :2] + prior_boxes(384, 384)[:, 2:] / 4 < (192, 128)).all(1)
    small = prior_boxes(384, 384)[:, 2:].max(1) < 32
    assert TEXT in kinds
    assert (kinds[inside & small] == BACKGROUND).mean() < 0.05


def test_bad_packs_are_named(tmp_path):
    (tmp_path / "a.pack").write_bytes(b"nonsense")
    with pytest.raises(InputError, match=r"a\.pack: cannot be read as a pack"):
        Pack(tmp_path / "a.pack")
    with zipfile.ZipFile(tmp_path / "b.pack", "w") as archive:
        archive.writestr("pack.json", json.dumps({"format_version": 99}))
    with pytest.raises(InputError, match="format 99 needs a newer"):
        Pack(tmp_path / "b.pack")
