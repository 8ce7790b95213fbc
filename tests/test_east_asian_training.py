"""What the second reader is taught, its loss, and fine-tuning it on a user's labels."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from cfts_jax import Spotter
from cfts_jax.cli.main import main
from cfts_jax.data.batches import make_batch
from cfts_jax.data.corpus import Corpus
from cfts_jax.data.pack import Pack, write_pack
from cfts_jax.models.fast.east_asian import loss
from cfts_jax.models.fast.east_asian.layout import first_feature
from cfts_jax.models.fast.east_asian.presets import EastAsianRecipe
from cfts_jax.models.fast.east_asian.upright import CELL, stood_up
from cfts_jax.models.loading import open_backend, open_model
from cfts_jax.nn.alignment import alignment_loss, alignment_loss_and_shares
from cfts_jax.synth.assets import Assets, gather_assets
from cfts_jax.synth.texts import make_text
from cfts_jax.text.alphabet import SIDEWAYS
from cfts_jax.text.east_asian import standard_alphabet
from preparation import east_asian_prior
from tests.east_asian import COLUMNS, FONTS, LINES, page, write_labelled_folder

ALPHABET = standard_alphabet()


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    fonts = gather_assets(ALPHABET, [FONTS], system=False).fonts
    texts = [make_text(name, f"{text} {text}\n" * 20) for name, text in LINES.items()]
    write_pack(path := tmp_path_factory.mktemp("pack") / "cjk.pack", [], Assets(fonts, texts, []))
    return make_batch(EastAsianRecipe(rows=32, hardness=0.5), Corpus(Pack(path)), ALPHABET, 0, 0, 0)


def test_a_batch_has_every_script_and_columns(batch):
    written = {ALPHABET[index] for index in batch["classes"].ravel()}
    assert all(written.intersection(each) for each in ("这书价请", "稱過個", "ファイル", "문서를", "ebian", SIDEWAYS))


def test_the_shipped_reader_agrees_with_a_batch_and_not_with_shifted_classes(batch):
    backend = open_backend(open_model("east-asian"))
    frames = np.concatenate([backend.run("read", row[None]) for row in batch["strips"]])

    def classify(features):
        return np.concatenate([backend.run("classify", np.asarray(row)[None]) for row in features])

    true = loss.losses(frames, classify, batch, ALPHABET)
    is_gathered = batch["classes"] >= first_feature(ALPHABET)
    false = loss.losses(frames, classify, batch | {"classes": batch["classes"] - is_gathered}, ALPHABET)
    assert true["spotting"] < 0.3
    assert true["naming"] < 0.3 < 3 < false["naming"]


def test_the_alignment_gives_the_usual_loss_and_gradient_and_places_each_character_in_its_window():
    spotted = jax.nn.log_softmax(jax.random.normal(jax.random.key(0), (2, 12, 5)))
    labels = (jnp.array([[1, 1, 2], [3, 0, 0]])[..., None].repeat(2, -1), jnp.tile(jnp.array([2, 9]), (2, 3, 1)))
    labels += (jnp.array([3, 1]),)
    usual = jax.value_and_grad(lambda each: alignment_loss(each[..., 4], each, *labels).sum())(spotted)
    own = jax.value_and_grad(lambda each: alignment_loss_and_shares(each[..., 4], each, *labels), has_aux=True)
    (value, shares), gradient = own(spotted)
    np.testing.assert_allclose(value, usual[0], rtol=1e-5)
    np.testing.assert_allclose(gradient, usual[1], atol=1e-5)
    assert (shares[2:10].sum(0) > 0.999).tolist() == [[True, True, True], [True, False, False]]
    assert shares.sum(2).max() < 1.001
    assert shares[:2].max() < 1e-6


def test_a_character_on_its_side_is_stood_up():
    upright = np.zeros((32, 32), np.uint8)
    upright[4:12, 20:28] = 255  # its top right
    cell = stood_up(np.pad(np.rot90(upright), ((0, 0), (40, 40))), np.array([16.0, 56.0]))
    assert not cell[:, :CELL].any()
    np.testing.assert_allclose(np.argwhere(cell[:, CELL:] > 128).mean(0), [8.2, 26.3], atol=1)


def test_the_prior_favours_the_letters_that_are_written_and_leaves_the_signs(tmp_path):
    (texts := tmp_path / "text").mkdir()
    (texts / "zh.txt").write_text("我的 书。" * 50, "utf-8")
    east_asian_prior.prepare(model := open_model("east-asian"), texts, tmp_path / "out")
    before, after = (each.weights()[east_asian_prior.BIAS] for each in (model, open_model(tmp_path / "out")))
    written, unwritten, sign = (after - before)[[ALPHABET.index(each) for each in "的鬱※"]]
    assert -3 < unwritten < -1 < sign == 0 < written < 1


def test_fine_tuning_adds_a_character_keeps_the_rest_and_exports(tmp_path):
    pytest.importorskip("tensorflow_datasets")
    folder, run = write_labelled_folder(tmp_path / "signs"), tmp_path / "run"
    small = ["--steps=2", "--set=task.recipe.rows=2", "--set=task.recipe.row_width=384", "--set=optimiser=adam"]
    assert main(["train", "--init=east-asian", f"--data={folder}", f"--fonts={FONTS}", f"--workdir={run}", *small]) == 0
    assert main(["export", str(run), str(tmp_path / "out"), f"--pictures={folder}"]) == 0
    assert open_model(tmp_path / "out").description.alphabet == ALPHABET + "龘"
    reader = Spotter(settings={"second_reader": str(tmp_path / "out")})
    assert reader.read(page(COLUMNS[:1])).text == COLUMNS[0]
    assert sum(file.stat().st_size for file in (tmp_path / "out").glob("*.onnx")) < 4_000_000
