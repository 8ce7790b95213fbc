"""A model's engines, opened in whichever process comes to use them."""

import os
from functools import cached_property, lru_cache, partial
from typing import Any

from cfts_jax.machine import return_freed_memory, usable_cores
from cfts_jax.models.architecture import Decoding, Engine, Partnered
from cfts_jax.models.loading import loaded, open_backend, partner_of
from cfts_jax.runtime.model_folders import SHIPPED, Model

MOST_THREADS = 8


class Engines:
    """One engine gives a picture all the threads. The other gives it one, for reading several pictures at once."""

    def __init__(self, model: Model, settings: Decoding, threads: int | None, device: str | None) -> None:
        self._model, self._settings, self._chosen_threads, self._device = model, settings, threads, device
        self._identity = os.urandom(16)
        self._start({})
        self.get()  # a bad model or device is refused at once

    @cached_property
    def partner(self) -> Model | None:
        return partner_of(self._settings)

    def get(self, alone: bool = True) -> Engine:
        threads = self.threads if alone else 1
        if (engine := self._by_threads.get(threads)) is None:
            engine = self._opened(threads)
        return self._by_threads.setdefault(threads, engine)

    def _opened(self, threads: int) -> Engine:
        backend, alphabet = open_backend(self._model, threads, self._device), self._model.description.alphabet
        if self.partner and isinstance(self._settings, Partnered):
            return self._settings.engine_with(backend, alphabet, partial(loaded, self.partner, threads, self._device))
        return self._settings.engine(backend, alphabet)

    def free_memory(self) -> None:
        """The serial engine keeps buffers for as many pictures as it has ever read at once."""
        if self.threads > 1:
            self._by_threads.pop(1, None)
        return_freed_memory()

    def __getstate__(self) -> dict[str, Any]:
        """A shipped partner is found again by its name, which is far shorter than its alphabet."""
        is_shipped = self.partner is not None and self.partner.folder.parent == SHIPPED
        local = ["threads", "_by_threads", *["partner"] * is_shipped]
        return {name: value for name, value in vars(self).items() if name not in local}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Opens nothing: a `multiprocessing` pool hangs on an error that is raised in unpickling."""
        vars(self).update(state)
        self._start(_shared_by_copies(self._identity))

    def _start(self, by_threads: dict[int, Engine]) -> None:
        self.threads, self._by_threads = self._chosen_threads or min(usable_cores(), MOST_THREADS), by_threads


@lru_cache(maxsize=2)
def _shared_by_copies(_identity: bytes) -> dict[int, Engine]:
    """A worker is sent a new copy with each task, and opening an engine takes longer than reading a picture."""
    return {}
