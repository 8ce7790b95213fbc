import jax
import numpy as np
import pytest

from cfts_jax.nn.convolution import WIDE, convolve


@pytest.mark.parametrize(("size", "inputs", "outputs"), [((8, 12), 3, 5), ((7, 9), 3, 5), ((5, 6), WIDE, WIDE + 8)])
@pytest.mark.parametrize(
    ("kernel_size", "strides", "padding", "dilation"),
    [
        ((3, 3), (1, 1), "SAME", 1),
        ((3, 3), (1, 1), "VALID", 1),
        ((3, 3), (2, 2), "SAME", 1),
        ((3, 3), (2, 1), "SAME", 1),
        ((4, 4), (2, 2), "SAME", 1),
        ((4, 1), (4, 1), "SAME", 1),
        ((3, 5), (1, 1), "SAME", 1),
        ((2, 2), (1, 1), "VALID", 1),
        ((1, 3), (1, 1), "SAME", 1),
        ((1, 3), (1, 1), "SAME", 4),
        ((1, 1), (1, 1), "SAME", 1),
    ],
)
def test_gradients_equal_xlas_own(size, inputs, outputs, kernel_size, strides, padding, dilation, monkeypatch):
    monkeypatch.setattr("cfts_jax.nn.convolution.multiplies_bfloat16", lambda: True)
    rng = np.random.default_rng(0)
    # Small integers are exact in bfloat16, so the sums must be equal, not just close.
    x = rng.integers(-4, 5, (2, *size, inputs)).astype(np.float32)
    kernel = rng.integers(-4, 5, (*kernel_size, inputs, outputs)).astype(np.float32)
    numbers = ("NHWC", "HWIO", "NHWC")
    expected, expected_vjp = jax.vjp(
        lambda x, kernel: jax.lax.conv_general_dilated(x, kernel, strides, padding, None, (1, dilation), numbers),
        x,
        kernel,
    )
    actual, actual_vjp = jax.vjp(lambda x, kernel: convolve(x, kernel, strides, padding, dilation), x, kernel)
    gradient = rng.integers(-4, 5, expected.shape).astype(np.float32)

    np.testing.assert_array_equal(actual, expected)
    for ours, theirs in zip(jax.jit(actual_vjp)(gradient), expected_vjp(gradient), strict=True):
        np.testing.assert_array_equal(ours, theirs)
