"""The training loop, the same for every preset."""

import ctypes
import math
import platform
import time
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import jax
import numpy as np
from jax.experimental import multihost_utils
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from cfts_jax.data.batches import Batch, make_batch
from cfts_jax.data.corpus import Corpus
from cfts_jax.data.feeder import Feeder
from cfts_jax.data.pack import Pack
from cfts_jax.data.sources import describe, given_pack, pack_folders
from cfts_jax.errors import InputError
from cfts_jax.machine import usable_cores
from cfts_jax.models.loading import open_model
from cfts_jax.nn.variables import to_arrays
from cfts_jax.runtime.model_folders import WORKDIR_MODEL, save_model
from cfts_jax.training import workdir
from cfts_jax.training.monitor import Monitor
from cfts_jax.training.plan import Plan, Request, initial_weights, make_plan
from cfts_jax.training.presets import Stage
from cfts_jax.training.schedule import schedule
from cfts_jax.training.self_labelling import self_label
from cfts_jax.training.step import Metrics, State, build_step, initial_state
from cfts_jax.training.tasks import Relabelling
from cfts_jax.training.validation import validate

WEIGHTS = ("params", "batch_stats")


def train(request: Request) -> None:
    """Starts the run in the request's work directory, or continues it."""
    _keep_freed_memory()
    with workdir.locked(request.workdir, jax.process_index()):
        plan = make_plan(request)
        workdir.check_config(request.workdir, plan.config())
        pack = _open_pack(request)
        if jax.process_index() == 0:
            workdir.store_config(request.workdir, plan.config())
        with Monitor(request.workdir) as monitor:
            monitor.say(f"Training {plan.preset.name} on {jax.device_count()} x {jax.devices()[0].device_kind}, with")
            monitor.say(describe(pack))
            lighter = [f"{name}={value}" for name, value in plan.preset.on_cpu.items() if name not in request.changes]
            if lighter and jax.default_backend() == "cpu":
                monitor.say(f"Without an accelerator, and unless --set says otherwise: {', '.join(lighter)}")
            Run(plan, pack, monitor).run()


def _keep_freed_memory() -> None:
    """XLA frees its buffers after each step. Taking them back from the system costs a quarter of a CPU's time."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max, arena_max = -1, -4, -8
        for parameter, value in ((trim_threshold, 2**31 - 1), (mmap_max, 0), (arena_max, 1)):
            ctypes.CDLL(None).mallopt(parameter, value)


def _open_pack(request: Request) -> Pack:
    if pack := given_pack(request.data, request.fonts, request.backgrounds):
        return pack
    path = request.workdir / "data.pack"
    if jax.process_index() == 0 and not (path.exists() and workdir.has_begun(request.workdir)):
        pack_folders(path, request.data, request.fonts, request.backgrounds)
    multihost_utils.sync_global_devices("packed")
    return Pack(path)


class Run:
    def __init__(self, plan: Plan, pack: Pack, monitor: Monitor) -> None:
        self.plan, self.pack, self.monitor, self.began = plan.for_data(pack), pack, monitor, time.monotonic()
        if added := self.plan.preset.alphabet[len(plan.preset.alphabet) :]:
            monitor.say(f"The labels add to the alphabet: {added}")
        self.request, self.preset, self.network = plan.request, self.plan.preset, self.plan.network()
        self.step_for = cache(partial(build_step, self.network, self.preset))
        self.leads = jax.process_index() == 0
        self.mesh = Mesh(np.array(jax.devices()), ("batch",))
        self.checkpoints = workdir.Checkpoints(self.request.workdir)
        self.state, self.position = self._restored_or_new()
        self.resumed_at = self.saved_at = self.validated_at = self.position.seconds
        self.saved_step = self.position.step

    def _restored_or_new(self) -> tuple[State, workdir.Position]:
        preset, seed = self.preset, self.request.seed
        corpus, tasks = Corpus(self.pack), {stage.task.subnetwork: stage.task for stage in preset.stages}.values()
        batches = {task: make_batch(task.recipe, corpus, preset.alphabet, seed, 0, 0) for task in tasks}
        everywhere = NamedSharding(self.mesh, PartitionSpec())
        shapes = jax.eval_shape(lambda: initial_state(self.network, preset, batches, seed))
        placed = jax.tree.map(lambda each: jax.ShapeDtypeStruct(each.shape, each.dtype, sharding=everywhere), shapes)
        if restored := self.checkpoints.restore(placed):
            self.monitor.say(f"Resuming from step {restored[1].step:,}")
            return restored
        state = jax.device_get(initial_state(self.network, preset, batches, seed))
        if self.plan.initial:
            state |= initial_weights(self.plan.initial, {name: state[name] for name in WEIGHTS})
        return jax.device_put(state, everywhere), workdir.Position()

    def run(self) -> None:
        if self.plan.initial and self.position.step == 0:
            self._validate(self.plan.initial.folder, "Before training")
        for index, stage in enumerate(self.preset.stages):
            if self.plan.progress(self.position) < stage.until and not self._piece_is_over():
                self._train_stage(index, stage)
        self._save()
        finished = self.plan.progress(self.position) >= 1
        self._validate(self.request.workdir, "After training" if finished else f"Step {self.position.step:,}")
        self.monitor.say(f"The model is in {self.request.workdir}" if finished else "Run the same command to continue")

    def _piece_is_over(self) -> bool:
        return self.position.seconds - self.resumed_at >= 60 * (self.request.stop_after or math.inf)

    def _train_stage(self, index: int, stage: Stage) -> None:
        step = self.step_for(stage.task)
        self.monitor.begin_stage()
        self_labels = self._self_labels(index, stage) if stage.self_labelled and self.preset.self_labelling else None
        # On a CPU the step needs the cores more than the feeder does.
        workers = self.request.workers or max(1, usable_cores() // (4 if jax.default_backend() == "cpu" else 1))
        share = self.plan.parts // jax.process_count()
        parts = range(jax.process_index() * share, (jax.process_index() + 1) * share)
        pending: Metrics = {}
        with Feeder(self.pack.path, self.preset.alphabet, self.request.seed, workers, self_labels) as feeder:
            for batch, waited in _timed(feeder.batches(stage.task.recipe, self.position.step, parts)):
                rate = schedule(self.preset, index, self.position.step, self.plan.progress(self.position))
                self.state, metrics = step(self.state, self._sharded(batch), rate)
                # The step before is checked while this one runs.
                self._record(pending, waited)
                pending = metrics
                self._advance()
                over = self.plan.progress(self.position) >= stage.until or self._piece_is_over()
                if over or self.position.seconds - self.saved_at >= 60 * self.request.save_every:
                    self._record(pending, 0)
                    pending = {}
                    self._save()
                    if over:
                        return
                    if self.position.seconds - self.validated_at >= 60 * self.request.validate_every:
                        self._validate(self.request.workdir, f"Step {self.position.step:,}")

    def _sharded(self, batch: Batch) -> Any:
        return jax.make_array_from_process_local_data(NamedSharding(self.mesh, PartitionSpec("batch")), batch)

    def _advance(self) -> None:
        seconds = self.resumed_at + time.monotonic() - self.began
        self.position.step += 1
        # Every host must stop and save at the same step, so all follow the first one's clock.
        self.position.seconds = (
            float(multihost_utils.broadcast_one_to_all(seconds)) if jax.process_count() > 1 else seconds
        )

    def _record(self, metrics: Metrics, waited: float) -> None:
        values = {name: float(value) for name, value in jax.device_get(metrics).items()}
        if not all(map(math.isfinite, values.values())):
            raise InputError(
                f"{self.request.workdir}: the loss is not finite at step {self.position.step}; the last save, of step "
                f"{self.saved_step}, is unharmed. Start a new run with a lower --set learning_rate"
            )
        if values:
            self.monitor.step(self.position.step, self.plan.progress(self.position), values, waited)

    def _save(self) -> None:
        if self.position.step > self.saved_step:
            self.checkpoints.save(self.state, self.position)
        if self.leads:
            weights = to_arrays(jax.device_get({name: self.state[name] for name in WEIGHTS}))
            save_model(self.request.workdir / WORKDIR_MODEL, self.plan.description(), weights)
        self.saved_step, self.saved_at = self.position.step, self.position.seconds

    def _validate(self, model: Path, title: str) -> None:
        if self.leads:
            self.monitor.validation(self.position.step, title, validate(model, self.pack, self.preset.alphabet))
        self.validated_at = self.position.seconds

    def _self_labels(self, index: int, stage: Stage) -> Path:
        """Made once for each stage and kept, so that a resumed run sees the same labels."""
        file = self.request.workdir / f"self_labels_{index}.json"
        if self.leads and not file.exists():
            self._save()
            assert isinstance(stage.task, Relabelling)
            labeller = stage.task.labeller(open_model(self.request.workdir))
            self_label(labeller, self.pack, file)
            self.monitor.self_labelling(self.position.step, labeller.figures())
        multihost_utils.sync_global_devices("self-labelled")
        return file


def _timed(batches: Iterator[Batch]) -> Iterator[tuple[Batch, float]]:
    while True:
        start = time.monotonic()
        yield next(batches), time.monotonic() - start
