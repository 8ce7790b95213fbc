"""One engine in a process of its own: a JSON request on each line in, a JSON answer on each line out."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks.engines import ENGINES, Engine


def memory(field: str) -> float:
    """VmRSS now, or VmHWM at the peak, in MiB."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status[field].split()[0]) / 1024


def answer(engine: Engine, request: str, argument: Any) -> Any:
    if request == "memory":
        return memory(argument)
    if request == "language":
        return engine.tell_language(argument)
    if request == "batch":
        assert engine.read_files is not None
        start = time.perf_counter()
        engine.read_files([Path(name) for name in argument])
        return time.perf_counter() - start
    content = Path(argument).read_bytes()
    start = time.perf_counter()
    result = engine.read(content)
    return {"seconds": time.perf_counter() - start, "words": engine.words(result)}


if __name__ == "__main__":
    engine = ENGINES[sys.argv[1]](int(sys.argv[2]) or None)
    for line in sys.stdin:
        print(json.dumps(answer(engine, *json.loads(line))), flush=True)
