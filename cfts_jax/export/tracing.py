"""A network as a TensorFlow function and as a LiteRT file, traced at one size."""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import tensorflow as tf
from jax.experimental import jax2tf
from jaxlib.mlir.dialects import stablehlo

from cfts_jax.nn.layers import normalise

STABLEHLO = "1.10.0"  # which every TensorFlow that we allow reads


def to_tensorflow(function: Callable[[Any], Any], shape: tuple[int, ...]) -> Any:
    converted = jax2tf.convert(function, with_gradient=False, native_serialization_platforms=("cpu",))

    def traced(inputs: Any) -> Any:
        # JAX writes a StableHLO only weeks old, and has no setting for that. An installed TensorFlow is often older.
        with patch.object(stablehlo, "get_version_from_compatibility_requirement", return_value=STABLEHLO):
            return converted(inputs)

    return tf.function(traced, input_signature=[tf.TensorSpec(shape, tf.float32, "input")], autograph=False)


def _converter(function: Callable[[Any], Any], shape: tuple[int, ...]) -> Any:
    traced = to_tensorflow(function, shape)
    return tf.lite.TFLiteConverter.from_concrete_functions([traced.get_concrete_function()], traced)


def to_litert(function: Callable[[Any], Any], shape: tuple[int, ...]) -> bytes:
    """The converter also folds batch norm into the convolutions."""
    return _converter(function, shape).convert()


def to_int8_litert(function: Callable[[Any], Any], inputs: Sequence[np.ndarray], output_range: float | None) -> bytes:
    """Outputs are clipped to plus or minus `output_range`. Without one, the last layer stays in floats."""
    clipped = (lambda x: function(x).clip(-output_range, output_range)) if output_range else function
    converter = _converter(clipped, inputs[0].shape)
    with _quiet():
        last_layer = tf.lite.Interpreter(model_content=converter.convert()).get_output_details()[0]["name"]
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.representative_dataset = lambda: ([np.asarray(normalise(each))] for each in inputs)
        if output_range:
            return converter.convert()
        # The debugger is the converter's only way to leave a layer out.
        options = tf.lite.experimental.QuantizationDebugOptions(denylisted_nodes=[last_layer])
        debugger = tf.lite.experimental.QuantizationDebugger(
            converter=converter, debug_dataset=converter.representative_dataset, debug_options=options
        )
        return debugger.get_nondebug_quantized_model()


def open_litert(file: Path) -> Callable[[np.ndarray], np.ndarray]:
    with _quiet():
        interpreter = tf.lite.Interpreter(str(file))
    interpreter.allocate_tensors()

    def run(inputs: np.ndarray) -> np.ndarray:
        interpreter.set_tensor(interpreter.get_input_details()[0]["index"], inputs)
        interpreter.invoke()
        return interpreter.get_tensor(interpreter.get_output_details()[0]["index"])

    return run


def _quiet() -> warnings.catch_warnings:
    """The interpreter warns that it will move to a package of its own."""
    return warnings.catch_warnings(action="ignore")


def save_saved_model(function: Callable[[Any], Any], shape: tuple[int, ...], folder: Path) -> None:
    module = tf.Module()
    module.run = to_tensorflow(function, shape)
    tf.saved_model.save(module, str(folder), module.run.get_concrete_function())


def run_saved_model(folder: Path, inputs: np.ndarray) -> np.ndarray:
    return tf.saved_model.load(str(folder)).run(inputs).numpy()
