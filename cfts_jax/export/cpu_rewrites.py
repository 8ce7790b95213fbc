"""Restating two int8 operators in forms that ONNX Runtime's CPU kernels run much faster. No value changes."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

from cfts_jax.export.onnx_graphs import drop_unused

CHANNELS_LAST, CHANNELS_FIRST = (0, 2, 3, 1), (0, 3, 1, 2)


def rewrite_for_cpu(graph: onnx.GraphProto) -> None:
    """Takes a quantised graph whose first node dequantises its pixels."""
    _fold_patch_columns(graph)
    _resize_by_copying(graph)
    drop_unused(graph)
    del graph.value_info[:]


def _constant(graph: onnx.GraphProto, name: str, values: list[int]) -> str:
    graph.initializer.append(numpy_helper.from_array(np.array(values, np.int64), name))
    return name


def _fold_patch_columns(graph: onnx.GraphProto) -> None:
    """The fast kernel needs channels in fours. Where patches do not overlap, their columns can count as channels."""
    convolution = next(node for node in graph.node if node.op_type == "Conv")
    attributes = {attribute.name: attribute for attribute in convolution.attribute}
    kernel, strides = attributes["kernel_shape"].ints, attributes["strides"].ints
    if kernel[1] != strides[1] or kernel[1] % 4:
        return
    weights_name = next(node.input[0] for node in graph.node if node.output[0] == convolution.input[1])
    weights = next(each for each in graph.initializer if each.name == weights_name)
    values = numpy_helper.to_array(weights).transpose(0, 3, 1, 2)
    values = values.reshape(len(values), -1, kernel[0], 1)
    weights.CopyFrom(numpy_helper.from_array(values, weights_name))
    kernel[1] = strides[1] = 1
    graph.node[0].input[0] = "patches"
    shape = _constant(graph, "patch_shape", [0, 0, -1, values.shape[1]])
    graph.node.insert(0, helper.make_node("Reshape", ["pixels", shape], ["patches"]))


def _resize_by_copying(graph: onnx.GraphProto) -> None:
    """Resize moves bytes one at a time on one core. With channels last, doubling is two concatenations."""
    producers = {node.output[0]: node for node in graph.node}
    doubling, nodes = _constant(graph, "doubled_sides", [1, 2, 2, 1]), []
    for node in graph.node:
        resize = producers.get(node.input[0])
        if node.op_type != "QuantizeLinear" or resize is None or resize.op_type != "Resize":
            nodes.append(node)
            continue
        cells, shape, doubled, wide, tall, resized = (f"{resize.name}_{step}" for step in range(6))
        nodes += [
            helper.make_node("Transpose", producers[resize.input[0]].input[:1], [cells], perm=CHANNELS_LAST),
            helper.make_node("Shape", [cells], [shape]),
            helper.make_node("Mul", [shape, doubling], [doubled]),
            helper.make_node("Concat", [cells, cells], [wide], axis=3),
            helper.make_node("Concat", [wide, wide], [tall], axis=2),
            helper.make_node("Reshape", [tall, doubled], [resized]),
            helper.make_node("Transpose", [resized], node.output, perm=CHANNELS_FIRST),
        ]
    del graph.node[:]
    graph.node.extend(nodes)
