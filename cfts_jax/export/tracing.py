"""A network as a TensorFlow function and as a LiteRT file, traced at one size."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import tensorflow as tf
from jax.experimental import jax2tf
from jaxlib.mlir.dialects import stablehlo

STABLEHLO = "1.10.0"  # which every TensorFlow that we allow reads


def to_tensorflow(function: Callable[[Any], Any], shape: tuple[int, ...]) -> Any:
    converted = jax2tf.convert(function, with_gradient=False, native_serialization_platforms=("cpu",))

    def traced(inputs: Any) -> Any:
        # JAX writes a StableHLO only weeks old, and has no setting for that. An installed TensorFlow is often older.
        with patch.object(stablehlo, "get_version_from_compatibility_requirement", return_value=STABLEHLO):
            return converted(inputs)

    return tf.function(traced, input_signature=[tf.TensorSpec(shape, tf.float32, "input")], autograph=False)


def to_litert(function: Callable[[Any], Any], shape: tuple[int, ...]) -> bytes:
    """The converter also folds batch norm into the convolutions."""
    traced = to_tensorflow(function, shape)
    return tf.lite.TFLiteConverter.from_concrete_functions([traced.get_concrete_function()], traced).convert()


def run_litert(file: Path, inputs: np.ndarray) -> np.ndarray:
    with warnings.catch_warnings(action="ignore"):  # that the interpreter will move to a package of its own
        interpreter = tf.lite.Interpreter(str(file))
    interpreter.allocate_tensors()
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], inputs)
    interpreter.invoke()
    return interpreter.get_tensor(interpreter.get_output_details()[0]["index"])


def save_saved_model(function: Callable[[Any], Any], shape: tuple[int, ...], folder: Path) -> None:
    module = tf.Module()
    module.run = to_tensorflow(function, shape)
    tf.saved_model.save(module, str(folder), module.run.get_concrete_function())


def run_saved_model(folder: Path, inputs: np.ndarray) -> np.ndarray:
    return tf.saved_model.load(str(folder)).run(inputs).numpy()
