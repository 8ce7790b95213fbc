"""What a run shows of itself: messages, a progress bar, and TensorBoard curves and pictures."""

import sys
import time
from pathlib import Path
from typing import Self

import jax
import numpy as np
from tensorboardX import SummaryWriter
from tqdm import tqdm

from cfts_jax.training.validation import Report

LOG_EVERY = 20  # steps
QUIET_SECONDS = 60  # between lines of progress, where there is no terminal for a bar


class Monitor:
    """Silent on every host but the first."""

    def __init__(self, workdir: Path) -> None:
        self._leads = jax.process_index() == 0
        self._writer = SummaryWriter(str(workdir / "tensorboard"), write_to_disk=self._leads, flush_secs=20)
        self._bar: tqdm | None = None
        self._window: list[dict[str, float]] = []
        self._window_start = (time.monotonic(), 0.0)
        self._said_at, self._seen = -np.inf, 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
        self._writer.close()

    def say(self, message: str) -> None:
        if self._leads:
            tqdm.write(message, sys.stderr)

    def begin_stage(self) -> None:
        self._window, self._seen = [], 0

    def step(self, step: int, progress: float, metrics: dict[str, float], waited: float) -> None:
        now, progress = time.monotonic(), min(progress, 1)
        if self._bar is None:
            shape = "{percentage:3.0f}% {bar} {elapsed}<{remaining}{postfix}"
            self._bar = tqdm(total=1.0, initial=progress, bar_format=shape, disable=None if self._leads else True)
        self._seen += 1
        if self._seen <= 2:  # their time goes to compiling, so it counts toward no rate
            self._window_start = (now, progress)
            return
        self._bar.set_postfix_str(f"step {step:,}, loss {metrics['loss']:.3f}", refresh=False)
        self._bar.update(max(0, progress - self._bar.n))
        self._window.append(metrics | {"waiting_seconds": waited})
        # The first window is short, so that a slow run says soon how long it will take.
        if len(self._window) == (LOG_EVERY if self._said_at > -np.inf else 3):
            self._log(step, progress, now)

    def _log(self, step: int, progress: float, now: float) -> None:
        seconds, gained = now - self._window_start[0], progress - self._window_start[1]
        means = {name: float(np.mean([each[name] for each in self._window])) for name in self._window[0]}
        means["step_seconds"] = seconds / len(self._window)
        for name, value in means.items():
            self._writer.add_scalar(f"train/{name}", value, step)
        if self._said_at == -np.inf or (not sys.stderr.isatty() and now - self._said_at > QUIET_SECONDS):
            left = tqdm.format_interval(seconds / max(gained, 1e-12) * (1 - progress))
            waiting = means["waiting_seconds"] / means["step_seconds"]
            self.say(
                f"Step {step:,}: loss {means['loss']:.3f}, {means['step_seconds']:.2f} s a step "
                f"({waiting:.0%} waiting for data), about {left} to go"
            )
            self._said_at = now
        self._window, self._window_start = [], (now, progress)

    def validation(self, step: int, title: str, report: Report) -> None:
        for group, scores in {"validation": report.overall, **report.by_source}.items():
            for name, value in scores.items():
                self._writer.add_scalar(f"{group}/{name}", value, step)
        for name, picture in report.pictures.items():
            self._writer.add_image(name, picture, step, dataformats="HWC")
        self.say(f"{title}: validation {report}")

    def self_labelling(self, step: int, figures: dict[str, float]) -> None:
        for name, value in figures.items():
            self._writer.add_scalar(f"self_labelling/{name.replace(' ', '_')}", value, step)
            self.say(f"Self-labelling: {name} {value:.2f}")
