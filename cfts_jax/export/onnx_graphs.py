"""ONNX graphs that take byte pixels of any height and width."""

import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import tf2onnx
from onnx import helper, numpy_helper

from cfts_jax.arrays import PIXEL_SCALE, PIXEL_ZERO
from cfts_jax.export.tracing import to_litert

OPSET = 17
SIZE_FREE = {"Add", "AveragePool", "Concat", "Conv", "MaxPool", "Mul", "Relu", "Resize", "Slice", "Transpose"}


def to_onnx(function: Callable[[Any], Any], shape: tuple[int, ...], any_size: bool = True) -> onnx.ModelProto:
    """tf2onnx cannot read jax2tf's output, so the graph goes by way of LiteRT."""
    litert = to_litert(function, shape)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        (file := Path(folder, "network.tflite")).write_bytes(litert)
        model, _ = tf2onnx.convert.from_tflite(str(file), opset=OPSET)
    if any_size:
        _open_slices(model)
        _free_sizes(model.graph)
    _shorten_names(model.graph)
    model.graph.doc_string = ""  # tf2onnx puts the temporary path there
    return model


def _open_slices(model: onnx.ModelProto) -> None:
    """Slices pick channels. Along an axis that one keeps whole, it must run to the end, not to the traced size."""
    graph = model.graph
    constants = {each.name: numpy_helper.to_array(each) for each in graph.initializer}
    inferred = onnx.shape_inference.infer_shapes(model).graph.value_info
    shapes = {value.name: [side.dim_value for side in value.type.tensor_type.shape.dim] for value in inferred}
    for index, node in enumerate(graph.node):
        if node.op_type == "Slice":
            ends, shape = constants[node.input[2]], np.array(shapes[node.input[0]])
            sides = shape[constants[node.input[3]]] if node.input[3:4] not in ([], [""]) else shape
            node.input[2] = f"ends{index}"
            opened = np.where(ends >= sides, np.iinfo(np.int32).max, ends).astype(ends.dtype)
            graph.initializer.append(numpy_helper.from_array(opened, node.input[2]))


def _free_sizes(graph: onnx.GraphProto) -> None:
    """Every resize here doubles. Stating that as a scale leaves the arithmetic on sizes unused."""
    graph.initializer.append(numpy_helper.from_array(np.array([1, 1, 2, 2], np.float32), "doubling"))
    for node in graph.node:
        if node.op_type == "Resize":
            modes = {"mode": "nearest", "nearest_mode": "floor", "coordinate_transformation_mode": "asymmetric"}
            node.CopyFrom(helper.make_node("Resize", [node.input[0], "", "doubling"], node.output, **modes))
        elif node.op_type == "Reshape" and node.input[0] == graph.input[0].name:
            # tf2onnx moves a single channel to the front with a reshape.
            node.CopyFrom(helper.make_node("Transpose", node.input[:1], node.output, perm=(0, 3, 1, 2)))
    listings = _open_listings(graph)
    drop_unused(graph)
    if baked := {node.op_type for node in graph.node if node.name not in listings} - SIZE_FREE:
        raise NotImplementedError(f"these operators may bake in the traced size: {', '.join(sorted(baked))}")
    del graph.value_info[:]
    for value, names in ((graph.input[0], ("height", "width")), (graph.output[0], ("rows", "columns"))):
        for dimension, name in zip(value.type.tensor_type.shape.dim[1:3], names, strict=True):
            dimension.dim_param = name


def _open_listings(graph: onnx.GraphProto) -> set[str]:
    """Lets each reshape of a map into one row take any number of cells, and returns their names."""
    constants = {each.name: each for each in graph.initializer}
    names: set[str] = set()
    for node in graph.node:
        if node.op_type == "Reshape" and node.input[1] in constants:
            *leading, _, channels = numpy_helper.to_array(constants[node.input[1]]).tolist()
            if leading == [1, 1]:
                node.input[1] = f"listing{len(names)}"
                graph.initializer.append(numpy_helper.from_array(np.array([1, 1, -1, channels]), node.input[1]))
                names.add(node.name)
    return names


def drop_unused(graph: onnx.GraphProto) -> None:
    needed = {output.name for output in graph.output}
    for node in reversed(list(graph.node)):
        if needed.intersection(node.output):
            needed.update(node.input)
        else:
            graph.node.remove(node)
    for initializer in [each for each in graph.initializer if each.name not in needed]:
        graph.initializer.remove(initializer)


def _shorten_names(graph: onnx.GraphProto) -> None:
    """The converters' names list every fused operation, and would take up much of the file."""
    names = {"": "", graph.input[0].name: "input", graph.output[0].name: "outputs"}
    for index, node in enumerate(graph.node):
        node.name = f"{node.op_type}{index}"
        for values in (node.input, node.output):
            values[:] = [names.setdefault(name, f"t{len(names)}") for name in values]
    for value in (*graph.initializer, *graph.input, *graph.output):
        value.name = names[value.name]


def take_bytes(model: onnx.ModelProto) -> None:
    """Moves normalisation into the graph. Before a quantised layer, the runtime cancels it away."""
    graph = model.graph
    graph.initializer.extend(
        [
            numpy_helper.from_array(np.array(PIXEL_SCALE, np.float32), "pixel_scale"),
            numpy_helper.from_array(np.array(PIXEL_ZERO, np.uint8), "pixel_zero"),
        ]
    )
    graph.node.insert(0, helper.make_node("DequantizeLinear", ["pixels", "pixel_scale", "pixel_zero"], ["input"]))
    graph.input[0].name = "pixels"
    graph.input[0].type.tensor_type.elem_type = onnx.TensorProto.UINT8
