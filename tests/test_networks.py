import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest

from cfts_jax.models.paper.loss import detection_loss, recognition_loss
from cfts_jax.models.paper.network import PaperNetwork
from cfts_jax.nn.alignment import alignment_loss
from cfts_jax.nn.head import PointwiseHead, gather
from cfts_jax.nn.pelee import PeleeNet
from cfts_jax.nn.unet import upsample

PICTURE = jnp.zeros((1, 64, 64, 3))


def parameters(network, *inputs):
    shapes = jax.eval_shape(lambda: network.init(jax.random.key(0), *inputs))
    return sum(leaf.size for leaf in jax.tree.leaves(shapes["params"]))


@pytest.mark.parametrize(("cross_stage", "count"), [(False, 2_097_248), (True, 2_148_896)])
def test_peleenet_has_the_published_size(cross_stage, count):
    assert parameters(PeleeNet(cross_stage=cross_stage), PICTURE, False) == count


def test_the_papers_network_has_3_1_million_parameters():
    assert round(parameters(PaperNetwork(94), PICTURE, jnp.zeros((1, 1, 2), int)) / 1e6, 1) == 3.1


def test_the_pointwise_head_is_equation_2_at_the_spotted_points():
    rng = np.random.default_rng(0)
    features, points = rng.normal(size=(2, 5, 9, 16)).astype(np.float32), rng.integers(0, (9, 5), (2, 7, 2))
    kernel, bias = rng.normal(size=(16, 94)).astype(np.float32), rng.normal(size=94).astype(np.float32)
    logits = PointwiseHead(94).apply({"params": {"kernel": kernel, "bias": bias}}, gather(features, points))
    expected = [[features[index, y, x] @ kernel + bias for x, y in each] for index, each in enumerate(points)]
    np.testing.assert_allclose(logits[:, 0], expected, atol=1e-5)


def test_upsampling_repeats_cells_and_sums_their_gradients():
    x = jnp.arange(4.0).reshape(1, 2, 2, 1)
    np.testing.assert_array_equal(upsample(x)[0, ..., 0], np.kron(x[0, ..., 0], np.ones((2, 2))))
    np.testing.assert_array_equal(jax.grad(lambda x: upsample(x).sum())(x), np.full(x.shape, 4))


class TestAlignment:
    logits = np.random.default_rng(0).normal(size=(2, 12, 5)).astype(np.float32)
    labels = np.array([[0, 0, 2, 1], [3, 1, 0, 0]])
    lengths = np.array([4, 2])

    def loss(self, windows=(0, 11), others=None):
        logs = jax.nn.log_softmax(self.logits)
        classes = np.stack([self.labels, self.labels if others is None else others], -1)
        return alignment_loss(logs[..., 0], logs[..., 1:], classes, np.broadcast_to(windows, (2, 4, 2)), self.lengths)

    def test_without_windows_it_is_ctc(self):
        padding = (np.arange(4) >= self.lengths[:, None]).astype(float)
        expected = optax.ctc_loss(self.logits, np.zeros((2, 12)), self.labels + 1, padding)
        np.testing.assert_allclose(self.loss(), expected, rtol=1e-4)

    def test_windows_of_one_frame_leave_one_alignment(self):
        logs = jax.nn.log_softmax(self.logits)[0]
        path = [0, 1, 0, 0, 1, 0, 3, 2, 0, 0, 0, 0]
        loss = self.loss(windows=np.array([[1, 1], [4, 4], [6, 6], [7, 7]]))
        np.testing.assert_allclose(loss[0], -logs[np.arange(12), np.array(path)].sum(), rtol=1e-4)

    def test_a_second_class_is_accepted_too(self):
        assert (self.loss(others=(self.labels + 1) % 4) < self.loss()).all()

    def test_characters_that_cannot_fit_give_no_loss(self):
        assert self.loss(windows=(0, 1))[0] == 0


def test_equation_4_is_a_mean_over_cells_with_ignored_ones_masked():
    batch = {"maps": np.zeros((1, 1, 2, 2)), "care": np.array([[[1, 0]]])}
    assert detection_loss(np.array([[[[0.5, 1.0], [9.0, 9.0]]]]), batch) == pytest.approx((0.25 + 1) / 2)


def test_equation_5_is_a_mean_over_the_true_points():
    logits = np.log([[[0.5, 0.25, 0.25], [0.1, 0.2, 0.7], [0.9, 0.05, 0.05]]])
    batch = {"classes": np.array([[[0, 0], [0, 1], [2, 2]]]), "counted": np.array([[1, 1, 0]])}
    assert recognition_loss(logits, batch) == pytest.approx(-(np.log(0.5) + np.log(0.3)) / 2)
