"""Settings of the whole process that make training faster."""

import ctypes
import os
import platform
from contextlib import suppress
from pathlib import Path

import jax

TRIM_THRESHOLD, MMAP_MAX, ARENA_MAX = -1, -4, -8  # glibc's numbers for them


def keep_freed_memory() -> None:
    """XLA frees its buffers after each step. Taking them back from the system costs a quarter of a CPU's time."""
    if platform.libc_ver()[0] == "glibc":
        for parameter, value in ((TRIM_THRESHOLD, 2**31 - 1), (MMAP_MAX, 0), (ARENA_MAX, 1)):
            ctypes.CDLL(None).mallopt(parameter, value)


def cache_compilations() -> None:
    """With the user, not in the work directory: compiled code is run, and a work directory may be someone else's."""
    if jax.config.values["jax_compilation_cache_dir"] is None:
        with suppress(OSError, RuntimeError):  # there is no home, or it cannot be written
            folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "cfts-jax")
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            jax.config.update("jax_compilation_cache_dir", str(folder))
