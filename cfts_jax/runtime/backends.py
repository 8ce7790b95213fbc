"""Running a model's networks. Each takes byte pixels or float features, and gives floats, channels last."""

import os
from pathlib import Path
from types import ModuleType
from typing import Protocol

import numpy as np

from cfts_jax.errors import InputError, blame
from cfts_jax.machine import usable_cores

JAX_DEVICES = ("jax", "gpu", "tpu")


class Backend(Protocol):
    size_step: int  # inputs are best padded to multiples of this, to bound the number of shapes

    def run(self, network: str, inputs: np.ndarray) -> np.ndarray: ...


def import_onnx_runtime() -> ModuleType:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it is on by default, and read at import
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


class OnnxBackend:
    size_step = 1

    def __init__(self, files: dict[str, Path], threads: int | None = None, device: str = "cpu") -> None:
        runtime = import_onnx_runtime()
        offered = {name.removesuffix("ExecutionProvider").lower(): name for name in runtime.get_available_providers()}
        offered.pop("azure", None)  # not a device, but a way to call remote services
        if not (provider := offered.get(device.removesuffix("ExecutionProvider").lower())):
            raise InputError(f"there is no device {device} here; there are {', '.join([*offered, *JAX_DEVICES])}")
        options = runtime.SessionOptions()
        options.intra_op_num_threads = threads or min(usable_cores(), 8)
        options.log_severity_level = 3
        # Memory patterns are kept for each input shape, so they grow with a stream of mixed sizes.
        options.enable_mem_pattern = False
        # Otherwise one network's idle threads spin on the cores that the other needs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry("session.dynamic_block_base", "4")  # smaller tasks share out better
        self._sessions = {}
        for network, file in files.items():
            with blame(file, Exception):  # the runtime's errors share no narrower base
                self._sessions[network] = runtime.InferenceSession(file.read_bytes(), options, [provider])

    def run(self, network: str, inputs: np.ndarray) -> np.ndarray:
        return self._sessions[network].run(None, {"pixels" if inputs.dtype == np.uint8 else "input": inputs})[0]
