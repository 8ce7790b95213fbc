"""Static int8 quantisation."""

import logging
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from cfts_jax.arrays import PIXEL_SCALE, PIXEL_ZERO
from cfts_jax.export.onnx_graphs import OPSET, drop_unused
from cfts_jax.runtime.backends import import_onnx_runtime

import_onnx_runtime()

from onnxruntime import quantization  # noqa: E402

OUTPUT_STEPS = 128  # on each side of zero
LARGEST_WEIGHT = 63


class _Calibration(quantization.CalibrationDataReader):
    def __init__(self, inputs: Sequence[np.ndarray]) -> None:
        self._feeds = ({"input": (pixels.astype(np.float32) - PIXEL_ZERO) * PIXEL_SCALE} for pixels in inputs)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._feeds, None)


def quantised(model: onnx.ModelProto, inputs: Sequence[np.ndarray], output_range: float | None) -> onnx.ModelProto:
    """Outputs are clipped to plus or minus `output_range`. Without one, the last layer gives floats."""
    nodes = model.graph.node
    last_convolution = max(index for index, node in enumerate(nodes) if node.op_type == "Conv")
    pixel_grid = [{"scale": np.array(PIXEL_SCALE, np.float32), "zero_point": np.array(PIXEL_ZERO, np.uint8)}]
    grids = {"input": pixel_grid, nodes[0].output[0]: pixel_grid}
    if output_range:
        output_grid = [
            {"scale": np.array(output_range / OUTPUT_STEPS, np.float32), "zero_point": np.array(OUTPUT_STEPS, np.uint8)}
        ]
        grids |= {node.output[0]: output_grid for node in nodes[last_convolution:]}
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
        onnx.save(model, source)
        logging.disable(logging.WARNING)  # its advice to preprocess: the converter has already folded all it can
        try:
            quantization.quantize_static(
                source,
                target,
                _Calibration(inputs),
                per_channel=True,
                # Unsigned activations take the fast kernels. Weights of 7 bits keep AVX2's pair sums from saturating.
                activation_type=quantization.QuantType.QUInt8,
                reduce_range=True,
                nodes_to_exclude=[] if output_range else [node.name for node in nodes[last_convolution:]],
                # The mean of each input's extremes, not the most extreme of all.
                extra_options={"TensorQuantOverrides": grids, "CalibMovingAverage": True},
            )
        finally:
            logging.disable(logging.NOTSET)
        model = onnx.load(target)
    if not output_range:
        _multiply_head_in_integers(model.graph)
    return model


def quantised_head(head: Callable[[Any], Any], channels: int) -> onnx.ModelProto:
    """A linear map of (1, 1, points, channels) features. Each call finds their range, so it needs no calibration."""
    bias, *rows = np.asarray(head(np.eye(channels + 1, channels, -1, np.float32)[None, None]))[0, 0]
    constants = _in_bytes(np.array(rows) - bias) | {"bias": bias}
    nodes = [
        helper.make_node("DynamicQuantizeLinear", ["input"], ["bytes", "scale", "zero"]),
        helper.make_node("MatMulInteger", ["bytes", "head_bytes", "zero"], ["sums"]),
        helper.make_node("Cast", ["sums"], ["floats"], to=onnx.TensorProto.FLOAT),
        helper.make_node("Mul", ["scale", "head_scales"], ["scales"]),
        helper.make_node("Mul", ["floats", "scales"], ["products"]),
        helper.make_node("Add", ["products", "bias"], ["outputs"]),
    ]
    inputs, outputs = (
        [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, (1, 1, "points", size))]
        for name, size in (("input", channels), ("outputs", len(bias)))
    )
    initializers = [numpy_helper.from_array(value, name) for name, value in constants.items()]
    graph = helper.make_graph(nodes, "head", inputs, outputs, initializers)
    return helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", OPSET)])


def _in_bytes(matrix: np.ndarray) -> dict[str, np.ndarray]:
    scales = abs(matrix).max(0).clip(1e-9) / LARGEST_WEIGHT
    return {"head_bytes": np.rint(matrix / scales).astype(np.int8), "head_scales": scales}


def _multiply_head_in_integers(graph: onnx.GraphProto) -> None:
    """As a matrix product, a point-wise head can take bytes and give floats, which a convolution cannot."""
    producers = {node.output[0]: node for node in graph.node}
    last = producers[graph.output[0].name]
    if last.op_type != "Transpose" or (head := producers[last.input[0]]).op_type != "Conv":
        return
    kernel = numpy_helper.to_array(next(each for each in graph.initializer if each.name == head.input[1]))
    if kernel.shape[2:] != (1, 1) or (features := producers[head.input[0]]).op_type != "DequantizeLinear":
        return
    constants = _in_bytes(kernel[..., 0, 0].T)
    constants["head_zeros"] = np.zeros(len(kernel), np.int8)
    graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in constants.items())
    graph.node.remove(last)
    graph.node.extend(
        [
            helper.make_node("Transpose", features.input[:1], ["cell_bytes"], perm=(0, 2, 3, 1)),
            helper.make_node("DequantizeLinear", ["cell_bytes", *features.input[1:]], ["cells"]),
            helper.make_node("DequantizeLinear", list(constants), ["head"], axis=1),
            helper.make_node("MatMul", ["cells", "head"], ["products"]),
            helper.make_node("Add", ["products", head.input[2]], last.output),
        ]
    )
    drop_unused(graph)
