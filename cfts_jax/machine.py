"""What this process may use of the machine, which in a container is less than the machine has."""

import ctypes
import math
import os
import platform
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

CGROUPS = Path("/sys/fs/cgroup")
OWN_CGROUPS = Path("/proc/self/cgroup")
CPU_INFO = Path("/proc/cpuinfo")


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = [*_limits("", "cpu.max"), *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return min([cores, *(math.ceil(quota / period) for quota, period in quotas)])


def usable_memory() -> float:
    """In bytes. Infinite where the system does not say."""
    whole = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if hasattr(os, "sysconf") else math.inf
    limits = [*_limits("", "memory.max"), *_limits("memory", "memory.limit_in_bytes")]
    return min([whole, *(limit for (limit,) in limits)])


@cache
def multiplies_bfloat16() -> bool:
    return not {"avx512_bf16", "amx_bf16"}.isdisjoint(_text(CPU_INFO).split())


def _limits(controller: str, *names: str) -> Iterator[list[int]]:
    """The numbers in those files, for our control group and each above it. Version 2 has no named controllers."""
    for line in _text(OWN_CGROUPS).splitlines():
        _, controllers, group = line.split(":", 2)
        if controller in controllers.split(","):
            for folder in (own := Path(group.lstrip("/")), *own.parents):
                fields = " ".join(_text(CGROUPS / controller / folder / name) for name in names).split()
                if fields and all(map(str.isdigit, fields)):  # "max" and "-1" mean no limit
                    yield [int(field) for field in fields]


def _text(file: Path) -> str:
    with suppress(OSError):
        return file.read_text()
    return ""


def return_freed_memory() -> None:
    """glibc keeps what each thread has freed."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
