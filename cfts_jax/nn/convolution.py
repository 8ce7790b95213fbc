"""Convolution with a backward pass that suits a CPU with bfloat16 instructions.

XLA's CPU gradients transpose whole batches and multiply the zeros that a stride leaves.
These are the same sums as small convolutions and bfloat16 matrix products.
Without those instructions, XLA's own are faster.
"""

from collections.abc import Sequence
from functools import partial
from itertools import product

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

from cfts_jax.machine import multiplies_bfloat16

Features = Float[Array, "batch height width channels"]
Kernel = Float[Array, "rows columns inputs outputs"]
Pair = tuple[int, int]
Padding = tuple[Pair, ...]

WIDE = 128  # channels in and out, from which a matrix product repays the copying of its windows


def convolve(x: Features, kernel: Kernel, strides: Pair, padding: str, dilation: int = 1) -> Features:
    """A `dilation` spaces the kernel's columns, at a stride of 1."""
    reach = (kernel.shape[0], (kernel.shape[1] - 1) * dilation + 1)
    pads = tuple(jax.lax.padtype_to_pads(x.shape[1:3], reach, strides, padding))
    return (_convolve_on_cpu if _suits_the_processor() else _convolve)(x, kernel, strides, pads, dilation)


def _suits_the_processor() -> bool:
    return jax.default_backend() == "cpu" and multiplies_bfloat16()


def _convolve(x: Features, kernel: Kernel, strides: Pair, pads: Padding, dilation: int) -> Features:
    return jax.lax.conv_general_dilated(
        x, kernel, strides, pads, None, (1, dilation), dimension_numbers=("NHWC", "HWIO", "NHWC")
    )


@partial(jax.custom_vjp, nondiff_argnums=(2, 3, 4))
def _convolve_on_cpu(x: Features, kernel: Kernel, strides: Pair, pads: Padding, dilation: int) -> Features:
    return _convolve(x, kernel, strides, pads, dilation)


def _windows(
    x: Features, row_starts: Sequence[int], column_starts: Sequence[int], strides: Pair, size: Pair
) -> Features:
    """What each tap of a kernel sees, side by side along the channels."""
    taps = product(row_starts, column_starts)
    return jnp.concatenate([x[:, i :: strides[0], j :: strides[1]][:, : size[0], : size[1]] for i, j in taps], -1)


def _convolve_roughly(x: Features, kernel: Kernel, strides: Pair, pads: Padding, dilation: int) -> Features:
    """For training only: a wide layer is a bfloat16 matrix product."""
    rows, columns, inputs, outputs = kernel.shape
    if min(inputs, outputs) < WIDE or strides != (1, 1):
        return _convolve(x, kernel, strides, pads, dilation)
    padded = jax.lax.pad(x.astype(jnp.bfloat16), jnp.bfloat16(0), [(*each, 0) for each in ((0, 0), *pads, (0, 0))])
    height, width = padded.shape[1] - rows + 1, padded.shape[2] - (columns - 1) * dilation
    left = _windows(padded, range(rows), range(0, columns * dilation, dilation), strides, (height, width)).reshape(
        -1, rows * columns * inputs
    )
    left, right = jax.lax.optimization_barrier((left, kernel.astype(jnp.bfloat16).reshape(-1, outputs)))
    return jnp.dot(left, right, preferred_element_type=jnp.float32).reshape(-1, height, width, outputs).astype(x.dtype)


def _input_gradient(
    x: Features, kernel: Kernel, gradient: Features, strides: Pair, pads: Padding, dilation: int
) -> Features:
    """One stride-1 convolution for each position within the stride, interleaved."""
    batch, height, width, channels = x.shape
    sizes = (-(-height // strides[0]), -(-width // strides[1]))
    phases = []
    for phase in product(range(strides[0]), range(strides[1])):
        taps, phase_pads = kernel, []
        for axis in (0, 1):
            shift, first = divmod(phase[axis] + pads[axis][0], strides[axis])
            taps = jax.lax.slice_in_dim(taps, first, None, strides[axis], axis)
            reach = (taps.shape[axis] - 1) * (dilation if axis else 1)
            phase_pads.append((reach - shift, sizes[axis] + shift - gradient.shape[1 + axis]))
        phases.append(_convolve_roughly(gradient, taps[::-1, ::-1].swapaxes(2, 3), (1, 1), tuple(phase_pads), dilation))
    rows = [jnp.concatenate(phases[start : start + strides[1]], -1) for start in range(0, len(phases), strides[1])]
    return jnp.stack(rows, 2).reshape(batch, sizes[0] * strides[0], -1, channels)[:, :height, :width]


def _kernel_gradient(
    x: Features, kernel: Kernel, gradient: Features, strides: Pair, pads: Padding, dilation: int
) -> Kernel:
    rows, columns, _, outputs = kernel.shape
    batch, height, width, _ = gradient.shape
    x = jnp.pad(x.astype(jnp.bfloat16), ((0, 0), *pads, (0, 0)))
    left = gradient.astype(jnp.bfloat16).reshape(batch, -1, outputs).swapaxes(1, 2)
    # Where it can, the gradient takes the row shifts and the input the column shifts: 3 + 3 copies, not 9.
    shift_gradient = strides[0] == 1 and sum(pads[0]) == rows - 1
    if shift_gradient:
        left = jnp.pad(jax.lax.optimization_barrier(left), ((0, 0), (0, 0), (pads[0][1] * width, pads[0][0] * width)))
        left = jnp.concatenate([left[..., i * width : (i + height) * width] for i in reversed(range(rows))], 1)
    row_starts = [pads[0][0]] if shift_gradient else range(rows)
    right = _windows(x, row_starts, range(0, columns * dilation, dilation), strides, (height, width)).reshape(
        batch, height * width, -1
    )
    left, right = jax.lax.optimization_barrier((left, right))
    sums = jnp.einsum("bop,bpi->boi", left, right, preferred_element_type=jnp.float32).sum(0)
    return sums.reshape(-1, outputs, right.shape[-1]).swapaxes(1, 2).reshape(kernel.shape).astype(kernel.dtype)


def _forward(
    x: Features, kernel: Kernel, strides: Pair, pads: Padding, dilation: int
) -> tuple[Features, tuple[Features, Kernel]]:
    return _convolve_roughly(x, kernel, strides, pads, dilation), (x, kernel)


def _backward(
    strides: Pair, pads: Padding, dilation: int, saved: tuple[Features, Kernel], gradient: Features
) -> tuple[Features, Kernel]:
    return _input_gradient(*saved, gradient, strides, pads, dilation), _kernel_gradient(
        *saved, gradient, strides, pads, dilation
    )


_convolve_on_cpu.defvjp(_forward, _backward)
