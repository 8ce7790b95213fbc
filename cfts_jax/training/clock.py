"""Time spent on steps, as against time on the wall."""

import time


class Clock:
    """`training` goes on from the given seconds, but only while the clock runs."""

    def __init__(self, seconds: float) -> None:
        self._began, self._counted = time.monotonic(), seconds
        self._running_since: float | None = None

    @property
    def wall(self) -> float:
        return time.monotonic() - self._began

    @property
    def training(self) -> float:
        return self._counted + (0 if self._running_since is None else time.monotonic() - self._running_since)

    def start(self) -> None:
        self._counted, self._running_since = self.training, time.monotonic()

    def stop(self) -> None:
        self._counted, self._running_since = self.training, None
