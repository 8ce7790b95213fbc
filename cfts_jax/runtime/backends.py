"""Running a model's networks. Each takes byte pixels or float features, and gives floats, channels last."""

import ctypes
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Protocol
from weakref import WeakSet

import numpy as np

from cfts_jax.errors import InputError, blame
from cfts_jax.machine import usable_cores

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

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

    def __init__(
        self,
        files: dict[str, Path],
        threads: int | None = None,
        device: str = "cpu",
        read: Callable[[Path], bytes] = Path.read_bytes,
    ) -> None:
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
        self.files = {network: file.absolute() for network, file in files.items()}
        self._read = read
        self._open_session = partial(runtime.InferenceSession, sess_options=options, providers=[provider])
        self._sessions = self._open_sessions()
        _BACKENDS.add(self)

    def run(self, network: str, inputs: np.ndarray) -> np.ndarray:
        self._sessions = self._sessions or self._open_sessions()
        with blame(f"{self.files[network]}: cannot be run", Exception):
            return self._sessions[network].run(None, {"pixels" if inputs.dtype == np.uint8 else "input": inputs})[0]

    def output_channels(self, network: str) -> int:
        return self._sessions[network].get_outputs()[0].shape[-1]

    def abandon_sessions(self) -> None:
        """In a forked child their threads are gone, and freeing a session would wait for them for ever."""
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._sessions))
        self._sessions = {}

    def _open_sessions(self) -> dict[str, "InferenceSession"]:
        sessions = {}
        for network, file in self.files.items():
            with blame(file, Exception):  # the runtime's errors share no narrower base
                sessions[network] = self._open_session(self._read(file))
        return sessions


def _after_fork() -> None:
    for backend in _BACKENDS:
        backend.abandon_sessions()


_BACKENDS: WeakSet[OnnxBackend] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
