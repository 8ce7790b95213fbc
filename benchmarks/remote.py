"""Driving the workers."""

import json
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from benchmarks.engines import OURS
from cfts_jax.annotation import Label

ROOT = Path(__file__).parent.parent
ROUNDS = 5


class Worker:
    def __init__(self, engine: str, peers: Path, threads: int = 0) -> None:
        command = [sys.executable if engine == OURS else str(peers), "-m", "benchmarks.worker", engine, str(threads)]
        self._engine = engine
        self._process = subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, request: str, argument: Any) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        print(json.dumps([request, argument], default=str), file=self._process.stdin, flush=True)
        if not (answer := self._process.stdout.readline()):
            raise SystemExit(f"{self._engine} stopped at: {request} {argument}")
        return json.loads(answer)

    def read(self, file: Path) -> tuple[float, list[Label]]:
        answer = self.ask("read", file)
        return answer["seconds"], [
            Label(word["text"], np.array(word["polygon"], np.float32)) for word in answer["words"]
        ]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()


@dataclass(frozen=True)
class Race:
    seconds: dict[str, list[float]]
    words: dict[str, list[list[Label]]]

    def median(self, engine: str) -> float:
        return float(np.median(self.seconds[engine]))

    def ratios(self, peer: str) -> list[float]:
        """The peer's median over ours, in each round."""
        theirs, ours = (np.array_split(self.seconds[engine], ROUNDS) for engine in (peer, OURS))
        return [float(np.median(slow) / np.median(fast)) for slow, fast in zip(theirs, ours, strict=True)]


def race(engines: Sequence[str], files: Sequence[Path], peers: Path, threads: int = 0) -> Race:
    """The engines take turns, so that a slow spell of the machine falls on all of them."""
    result = Race({engine: [] for engine in engines}, {engine: [] for engine in engines})
    with ExitStack() as stack:
        workers = {engine: stack.enter_context(Worker(engine, peers, threads)) for engine in engines}
        for worker in workers.values():
            worker.read(files[-1])
        for share in np.array_split(np.arange(len(files)), ROUNDS):
            for engine, worker in workers.items():
                for index in share.tolist():
                    seconds, words = worker.read(files[index])
                    result.seconds[engine].append(seconds)
                    result.words[engine].append(words)
    return result
