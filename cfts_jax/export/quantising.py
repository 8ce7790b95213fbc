"""Static int8 quantisation."""

import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx

from cfts_jax.arrays import PIXEL_SCALE, PIXEL_ZERO
from cfts_jax.runtime.backends import import_onnx_runtime

import_onnx_runtime()

from onnxruntime import quantization  # noqa: E402

OUTPUT_STEPS = 128  # on each side of zero


class _Calibration(quantization.CalibrationDataReader):
    def __init__(self, inputs: Sequence[np.ndarray]) -> None:
        self._feeds = ({"input": (pixels.astype(np.float32) - PIXEL_ZERO) * PIXEL_SCALE} for pixels in inputs)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._feeds, None)


def quantised(model: onnx.ModelProto, inputs: Sequence[np.ndarray], output_range: float | None) -> onnx.ModelProto:
    """Outputs are clipped to plus or minus `output_range`. Without one, the last layer stays in float."""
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
        return onnx.load(target)
