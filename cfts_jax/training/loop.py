"""The training loop, the same for every preset."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from cfts_jax.data.batches import Batch, make_batch
from cfts_jax.data.corpus import Corpus
from cfts_jax.data.feeder import Feeder
from cfts_jax.data.pack import Pack
from cfts_jax.errors import InputError
from cfts_jax.machine import usable_cores
from cfts_jax.models.loading import open_model
from cfts_jax.nn.variables import to_arrays
from cfts_jax.runtime.model_folders import WORKDIR_MODEL, save_model
from cfts_jax.training.checkpoints import Checkpoints, saved_steps
from cfts_jax.training.clock import Clock
from cfts_jax.training.hosts import as_on_first_host, first_host_alone
from cfts_jax.training.monitor import Monitor
from cfts_jax.training.plan import Plan, initial_weights
from cfts_jax.training.schedule import WARM_UP_STEPS, CoolDown, Course, Position, Schedule
from cfts_jax.training.self_labelling import self_label
from cfts_jax.training.step import Metrics, State, build_step, initial_state
from cfts_jax.training.tasks import Relabelling
from cfts_jax.training.validation import validate

WEIGHTS = ("params", "batch_stats")
SELF_LABELS = "self_labels_{}.json"
MOST_SKIPPED = 20  # steps in a row
VALIDATION_MINUTES, VALIDATION_SHARE = 15, 0.04  # by default, no oftener than that, and no more of the time


class Run:
    """It writes to `folder`: the work directory, or a cool-down's own. `changed` is for a new length or new data."""

    def __init__(self, plan: Plan, pack: Pack, monitor: Monitor, folder: Path, changed: bool) -> None:
        self.plan, self.request, self.pack, self.monitor, self.folder = plan, plan.request, pack, monitor, folder
        self.schedule = Schedule(plan.preset, plan.minutes)
        self.step_for = cache(partial(build_step, plan.network(), plan.preset, plan.alphabet))
        self.mesh = Mesh(np.array(jax.devices()), ("batch",))
        self.everywhere = NamedSharding(self.mesh, PartitionSpec())
        self.checkpoints = Checkpoints(folder)
        self.course: Course = self.schedule
        self.state, self.position = self._restored_or_new()
        if changed:
            if self.schedule.progress(self.position) > 1:
                raise InputError(f"{folder}: the run here is past that length already; give a longer one")
            self.position.warm_up_from = self.position.step
        self.clock, self.wall_seconds = Clock(self.position.seconds), 0.0
        self.saved_at = self.validated_at = self.position.seconds
        self.validation_seconds, self.skipped_in_a_row = 0.0, 0

    def _restored_or_new(self) -> tuple[State, Position]:
        plan, corpus = self.plan, Corpus(self.pack)
        tasks = {stage.task.subnetwork: stage.task for stage in plan.preset.stages}.values()
        trained = list({stage.task.subnetwork: stage.task for stage in self.schedule.stages}.values())
        batches = {task: make_batch(task.recipe, corpus, plan.alphabet, plan.batch_seed, 0, 0) for task in tasks}
        new_state = partial(initial_state, plan.network(), plan.preset, batches, trained, self.request.seed)
        if saved_steps(self.request.workdir):
            shapes = jax.eval_shape(new_state)
            return self._restored(jax.tree.map(lambda each: each.update(sharding=self.everywhere), shapes))
        state = jax.device_get(new_state())
        if plan.initial:
            state |= initial_weights(plan.initial, {name: state[name] for name in WEIGHTS})
        return jax.device_put(state, self.everywhere), Position()

    def _restored(self, like: State) -> tuple[State, Position]:
        state, position = Checkpoints(self.request.workdir).restore(like, self.monitor.say)
        if self.request.cool_down:
            if self.schedule.stage(position) is None:
                raise InputError(f"{self.request.workdir}: the run here has ended, so it has cooled down already")
            self.course = CoolDown(self.schedule, replace(position), self.request.cool_down)
            if saved_steps(self.folder):
                state, position = self.checkpoints.restore(like, self.monitor.say)
        self.monitor.say(f"Resuming from step {position.step:,}")
        return state, position

    def run(self) -> None:
        if self.plan.initial and self.position.step == 0:
            self._validate(self.plan.initial.folder, "Before training")
        first_step = self.position.step
        while (number := self.course.stage(self.position)) is not None:
            self._train_stage(number)
            if self._piece_is_over():
                break
        self._save()
        finished = self.course.stage(self.position) is None
        self._validate(self.folder, "After training" if finished else f"Step {self.position.step:,}")
        self._report(self.position.step - first_step, finished)

    def _report(self, made: int, finished: bool) -> None:
        position = self.position
        skipped = f", {position.skipped_steps:,} of them skipped" if position.skipped_steps else ""
        self.monitor.say(
            f"Steps: {made:,} now; {position.step:,} in all{skipped}, in {position.seconds / 60:.1f} minutes"
        )
        if finished and position.step < WARM_UP_STEPS:
            self.monitor.say(f"Warning: warming up alone takes {WARM_UP_STEPS} steps, so the model has learned little")
        self.monitor.say(f"The model is in {self.folder}" if finished else "Run the same command to continue")

    def _piece_is_over(self) -> bool:
        return self.wall_seconds >= 60 * (self.request.stop_after or math.inf)

    def _train_stage(self, number: int) -> None:
        stage, position = self.schedule.stages[number], self.position
        step = self.step_for(stage.task)
        self.monitor.begin_stage()
        if number != position.furthest_stage:
            position.furthest_stage, position.usual_gradient_norm = max(number, position.furthest_stage), 0.0
        usual_norm = jax.device_put(np.float32(position.usual_gradient_norm), self.everywhere)
        share = self.plan.parts // jax.process_count()
        parts = range(jax.process_index() * share, (jax.process_index() + 1) * share)
        pending: Metrics = {}
        with self._feeder(number) as feeder:
            for batch, waited in _timed(feeder.batches(stage.task.recipe, position.step, parts)):
                self.state, usual_norm, metrics = step(
                    self.state, usual_norm, self._sharded(batch), self.course.rate(position)
                )
                self.clock.start()  # only now, since the first call compiles
                self._record(pending, waited)  # the step before is checked while this one runs
                pending = metrics
                self._advance()
                over = self.course.stage(position) != number or self._piece_is_over()
                if over or position.seconds - self.saved_at >= 60 * self.request.save_every:
                    self._record(pending, 0)
                    pending, position.usual_gradient_norm = {}, float(usual_norm)
                    self.clock.stop()
                    self._save()
                    if over:
                        return
                    self._validate_if_due()

    def _feeder(self, number: int) -> Feeder:
        relabelled = self.schedule.stages[number].self_labelled and self.plan.preset.self_labelling
        # On a CPU the step needs the cores more than the feeder does.
        workers = self.request.workers or max(1, usable_cores() // (4 if jax.default_backend() == "cpu" else 1))
        self_labels = self._self_labels(number) if relabelled else None
        return Feeder(self.pack.path, self.plan.alphabet, self.plan.batch_seed, workers, self_labels)

    def _sharded(self, batch: Batch) -> Any:
        return jax.make_array_from_process_local_data(NamedSharding(self.mesh, PartitionSpec("batch")), batch)

    def _advance(self) -> None:
        self.position.step += 1
        # Every host must stop and save at the same step, so all follow the first one's clock.
        times = as_on_first_host(self.clock.training, self.clock.wall, self.validation_seconds)
        self.position.seconds, self.wall_seconds, self.validation_seconds = times

    def _record(self, metrics: Metrics, waited: float) -> None:
        if not (values := {name: float(value) for name, value in jax.device_get(metrics).items()}):
            return
        step = self.position.step
        if all(map(math.isfinite, values.values())):
            self.skipped_in_a_row = 0
            self.monitor.step(step, self.course.progress(self.position), values, waited)
            return
        self.skipped_in_a_row += 1
        self.position.skipped_steps += 1
        if self.skipped_in_a_row == 1:
            self.monitor.say(f"Step {step:,} is not finite, so it is skipped")
        if self.skipped_in_a_row >= MOST_SKIPPED:
            raise InputError(
                f"{self.folder}: {MOST_SKIPPED} steps in a row were not finite, up to step {step}; the saves are "
                "unharmed. Start a new run with a lower --set learning_rate"
            )

    def _save(self) -> None:
        # The checkpoint comes first, so that a model never stands without one.
        if self.position.step not in saved_steps(self.folder):
            self.checkpoints.save(self.state, self.position)
        first_host_alone("model", self._save_model)
        self.saved_at = self.position.seconds

    def _save_model(self) -> None:
        weights = to_arrays(jax.device_get({name: self.state[name] for name in WEIGHTS}))
        save_model(self.folder / WORKDIR_MODEL, self.plan.description(), weights)

    def _validate_if_due(self) -> None:
        usual = max(60 * VALIDATION_MINUTES, self.validation_seconds / VALIDATION_SHARE)
        if self.position.seconds - self.validated_at >= (60 * (self.request.validate_every or 0) or usual):
            self._validate(self.folder, f"Step {self.position.step:,}")

    def _validate(self, model: Path, title: str) -> None:
        def score() -> None:
            self.monitor.validation(self.position.step, title, validate(model, self.pack, self.plan.alphabet))

        began = self.clock.wall
        first_host_alone("validation", score)
        self.validated_at, self.validation_seconds = self.position.seconds, self.clock.wall - began

    def _self_labels(self, number: int) -> Path:
        """Made once for each stage and kept, so that a resumed run sees the same labels."""
        file, task = self.request.workdir / SELF_LABELS.format(number), self.schedule.stages[number].task
        assert isinstance(task, Relabelling)

        def relabel() -> None:
            if not file.exists():
                labeller = task.labeller(open_model(self.folder))
                self_label(labeller, self.pack, file)
                self.monitor.self_labelling(self.position.step, labeller.figures())

        self._save()
        first_host_alone("self-labelling", relabel)
        return file


def _timed(batches: Iterator[Batch]) -> Iterator[tuple[Batch, float]]:
    while True:
        start = time.monotonic()
        yield next(batches), time.monotonic() - start
