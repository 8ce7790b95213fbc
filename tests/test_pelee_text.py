import math

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest

from cfts_jax import InputError, Spotter, geometry
from cfts_jax.annotation import ILLEGIBLE, Label
from cfts_jax.augment.mosaics import Tile
from cfts_jax.data.splitting import split_equally
from cfts_jax.formats.collections import read_collection
from cfts_jax.models.pelee_text import ctc, priors
from cfts_jax.models.pelee_text.box_targets import BACKGROUND, IGNORED, TEXT, box_targets, within
from cfts_jax.models.pelee_text.crnn import BidirectionalLstm, Crnn
from cfts_jax.models.pelee_text.engine import PeleeTextEngine, Settings, fused_score
from cfts_jax.models.pelee_text.loss import box_losses
from cfts_jax.models.pelee_text.network import Detector
from cfts_jax.models.pelee_text.presets import PELEE_TEXT
from cfts_jax.models.pelee_text.suppression import suppress
from cfts_jax.scoring.protocols import score
from cfts_jax.training.presets import customised
from cfts_jax.training.schedule import CoolDown, Position, Schedule
from cfts_jax.training.step import HEAD_INPUTS, build_optimiser
from tests.helpers import box
from tests.test_networks import parameters


class TrueOutputs:
    """A back end whose detector gives the targets of some labels, in a picture of that size."""

    def __init__(self, labels, size):
        self.labels, self.size = labels, size

    def run(self, _network, pixels):
        side = pixels.shape[1]
        labels = [split_equally(each).moved(lambda points: points * side / self.size) for each in self.labels]
        targets = box_targets(within(Tile(0, 0, (side, side)), labels), side)
        outputs = np.zeros((len(targets["kinds"]), 14), np.float32)
        outputs[:, 1] = -9
        text = targets["kinds"] == TEXT
        outputs[text, 1], outputs[text, priors.OFFSETS] = 9, targets["offsets"][text]
        return outputs[None, None]


def encoded_and_decoded(labels, size, sides):
    engine = PeleeTextEngine(TrueOutputs(labels, np.array(size, np.float32)), "", Settings(sides))
    return [Label("", quad) for quad in engine.detect(np.zeros((*size[::-1], 3), np.uint8))[0]]


def test_the_networks_have_their_published_sizes():
    picture = jnp.zeros((1, 384, 384, 3))
    assert parameters(Detector((3, 4, 8, 6), 256), picture, False) == 10_356_896
    # PyTorch's has a second bias in each LSTM, and a bias before each batch norm.
    assert parameters(Crnn(36), jnp.zeros((1, 32, 100, 1)), False) == 8_331_301 - 4 * 1024 - (256 + 512 + 512)


@pytest.mark.parametrize("size", [(320, 320), (384, 384), (736, 1280)])
def test_there_is_an_output_for_each_prior(size):
    detector, picture = Detector((0, 0, 0, 0), 8), jnp.zeros((1, *size, 3))
    outputs, _ = jax.eval_shape(lambda: detector.init_with_output(jax.random.key(0), picture, False))
    assert outputs.shape == (1, 1, len(priors.prior_boxes(*size)), 14)


def test_a_cell_has_eight_shapes_at_two_heights():
    first = priors.prior_boxes(384, 384)[:16]
    np.testing.assert_allclose(first[:, :2], [[8, 8]] * 8 + [[8, 16]] * 8)
    np.testing.assert_allclose(first[:, 2] / first[:, 3], [1, 1, 2, 3, 5, 1 / 2, 1 / 3, 1 / 5] * 2, rtol=1e-5)


@pytest.mark.parametrize("sides", [(768,), (384, 768, 1024, 1536)])
def test_turned_words_survive_encoding_and_decoding(sides):
    slanted = Label("slanted", np.array([[400, 300], [700, 150], [720, 190], [420, 340]], np.float32))
    truths = [box("wide", 20, 20, 900, 200), box("small", 100, 500, 130, 515), slanted]
    found = encoded_and_decoded([*truths[::2], truths[1], box(ILLEGIBLE, 900, 500, 1000, 540)], (1280, 720), sides)
    assert len(found) == 3
    for truth in truths:
        assert min(abs(each.polygon - truth.polygon).max() for each in found) < 1


def test_icdar_2015_survives_encoding_and_decoding(benchmark_data):
    truths = read_collection(benchmark_data / "icdar2015/ch4_training_localization_transcription_gt")
    truths = dict(sorted(truths.items())[:100])
    found = {key: encoded_and_decoded(labels, (1280, 720), (1024,)) for key, labels in truths.items()}
    assert score("iou", truths, found).hmean >= 0.95


def test_priors_on_an_ignored_region_are_neither_text_nor_background():
    kinds = box_targets([box(ILLEGIBLE, 100, 100, 200, 140)], 320)["kinds"]
    boxes = priors.prior_boxes(320, 320)
    assert set(kinds) == {IGNORED, BACKGROUND}
    assert kinds[np.linalg.norm(boxes - (150, 120, 100, 40), axis=1).argmin()] == IGNORED


def test_a_tile_shortens_the_words_that_leave_it_and_ignores_slivers():
    labels = [box("long", 50, 10, 300, 40), box("sliver", 10, 90, 80, 130), box("outside", 200, 200, 300, 240)]
    shortened, sliver = within(Tile(100, 0, (100, 160)), labels)
    np.testing.assert_allclose(shortened.polygon, geometry.box_polygon(50, 110, 160, 140), atol=8)
    assert sliver.text == ILLEGIBLE


def test_equation_1_counts_the_matches_and_only_the_worst_negatives():
    margins = np.array([1.0, 3.0, -2.0, 0.5, 9.0])
    outputs = np.zeros((1, 5, 14), np.float32)
    outputs[0, :, 1], outputs[0, :, 2:4] = margins, (0.5, 3.0)
    batch = {"kinds": np.array([[TEXT, BACKGROUND, BACKGROUND, BACKGROUND, IGNORED]]), "offsets": np.zeros((1, 5, 12))}
    losses = box_losses(outputs, batch, negative_ratio=2, alpha=0.2)
    assert losses["confidence"] == pytest.approx(np.log1p(np.exp([-1.0, 3.0, 0.5])).sum())
    assert losses["place"] == pytest.approx(0.2 * (0.125 + 2.5))


def test_suppression_goes_by_polygons_not_by_upright_boxes():
    diagonal = np.array([[0, 0], [100, 100], [95, 105], [-5, 5]], np.float32)
    quads = np.array([diagonal + (1, 0), diagonal, diagonal + (15, 0)])  # noqa: RUF005
    assert suppress(quads, np.array([0.8, 0.9, 0.7]), 0.2) == [1, 2]


def test_the_best_path_keeps_a_doubled_letter_only_across_a_blank():
    frames = np.eye(3)[[1, 1, 0, 1, 2, 2, 0]] * np.array([0.6, 0.9, 1, 0.8, 0.9, 0.7, 1])[:, None]
    peaks, probabilities = ctc.best_path(frames)
    assert (peaks.tolist(), probabilities.argmax(1).tolist()) == ([1, 3, 4], [0, 0, 1])


def test_a_words_probability_is_that_of_ctc():
    logits, classes = np.random.default_rng(0).normal(size=(1, 9, 4)), np.array([[0, 0, 2]])
    loss = optax.ctc_loss(logits, np.zeros((1, 9)), classes + 1, np.zeros((1, 3)))[0]
    assert ctc.word_probability(np.asarray(jax.nn.softmax(logits[0])), classes[0]) == pytest.approx(np.exp(-loss), 1e-4)


def test_each_direction_of_the_lstm_sees_only_its_own_past():
    lstm, x = BidirectionalLstm(4), np.random.default_rng(0).normal(size=(1, 1, 5, 3)).astype(np.float32)
    variables, changed = lstm.init(jax.random.key(0), x, True), x + (np.arange(5) == 2)[:, None]
    change = lstm.apply(variables, x, train=True) - lstm.apply(variables, changed, train=False)
    moved = abs(change).reshape(5, 2, 4).max(2) > 1e-6
    assert moved.T.tolist() == [[False, False, True, True, True], [True, True, True, False, False]]


def test_the_score_is_the_logarithm_of_equation_2():
    assert math.exp(fused_score(0.9, 0.4)) == pytest.approx(1.8573, abs=1e-4)
    assert [fused_score(0, 0), fused_score(1, 1)] == pytest.approx([0, 1])


@pytest.mark.parametrize(
    ("index", "step", "rate"),
    [(0, 59_000, 5e-3), (0, 61_000, 5e-4), (1, 83_000, 5e-3), (1, 89_000, 5e-5), (2, 93_000, 5e-4), (2, 103_000, 5e-5)],
)
def test_the_schedule_is_that_of_table_2(index, step, rate):
    schedule = Schedule(PELEE_TEXT)
    assert schedule.stage(Position(step)) == index
    assert PELEE_TEXT.learning_rate * schedule.rate(Position(step)) == pytest.approx(rate)


def test_on_the_linear_schedule_each_network_has_its_own_descent():
    preset = customised(PELEE_TEXT, {"schedule": "linear"})
    rates = [Schedule(preset).rate(Position(step)) for step in (20_000, 109_999, 112_000, 199_999)]
    assert rates == pytest.approx([1, 0, 1, 0], abs=1e-4)


def test_a_lengthened_run_takes_no_network_back_a_stage_and_warms_up_again():
    schedule, ended = Schedule(customised(PELEE_TEXT, {"steps": 800_000})), Position(200_000, 0, 3, 200_000)
    assert (schedule.stage(ended), schedule.rate(ended)) == (2, pytest.approx(0.001))


def test_a_cool_down_goes_from_the_runs_rate_to_zero_in_its_stage():
    cooling = CoolDown(Schedule(PELEE_TEXT), Position(79_990), 100)
    assert [cooling.rate(Position(79_990 + step)) for step in (0, 50)] == pytest.approx([0.1, 0.05])
    assert [cooling.stage(Position(79_990 + step)) for step in (99, 100)] == [0, None]


def test_the_detector_alone_takes_the_whole_run():
    stages = customised(PELEE_TEXT, {"only": "detector"}).trained_stages()
    assert [stage.until for stage in stages] == pytest.approx([80 / 110, 92 / 110, 1])


def test_beside_muon_a_wide_head_moves_its_outputs_no_more_than_a_narrow_one():
    optimiser = build_optimiser(customised(PELEE_TEXT, {"optimiser": "muon"}))
    params = {f"head{rows}": {"kernel": jnp.ones((rows, 1, HEAD_INPUTS, 2))} for rows in (1, 8)}
    updates, _ = optimiser.update(params, optimiser.init(params), params)
    narrow, wide = (float(updates[name]["kernel"].sum()) for name in params)
    assert 0 > wide == pytest.approx(narrow, 1e-4)


def test_its_name_says_how_to_make_the_weights():
    with pytest.raises(InputError, match="cfts train --preset pelee-text"):
        Spotter("pelee-text")
