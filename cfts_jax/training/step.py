"""The optimiser, its schedule and the jitted step."""

from collections.abc import Callable
from typing import Any

import flax.linen as nn
import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array

from cfts_jax.nn.layers import compute_dtype, normalise
from cfts_jax.training.presets import Preset
from cfts_jax.training.tasks import Task

State = dict[str, Any]  # params, batch_stats and optimiser
Metrics = dict[str, Array]

WARM_UP_STEPS = 100
DECAY_SHARE = 0.7


def schedule(step: int, progress: float) -> float:
    """The share of the peak learning rate: a warm-up, a plateau, then a straight line to zero."""
    return min((step + 1) / WARM_UP_STEPS, 1.0, max(1 - progress, 0) / DECAY_SHARE)


def build_optimiser(preset: Preset) -> optax.GradientTransformation:
    """At the peak learning rate. The step scales its updates by the schedule, which may follow the clock."""
    if preset.optimiser == "adam":
        return optax.adam(preset.learning_rate)

    def matrices(params: Any) -> Any:
        # Convolution kernels are orthogonalised as matrices; heads, scales and biases take Adam.
        kernel = optax.contrib.MuonDimensionNumbers((0, 1, 2), 3)
        return jax.tree.map(lambda value: kernel if value.ndim == 4 else None, params)

    return optax.contrib.muon(
        preset.learning_rate,
        weight_decay=preset.weight_decay,
        muon_weight_dimension_numbers=matrices,
        consistent_rms=0.2,
    )


def network_inputs(task: Task, batch: dict[str, Array]) -> list[Array]:
    return [normalise(x, compute_dtype()) for x in task.inputs(batch)]


def initial_state(network: nn.Module, preset: Preset, batch: dict[str, Any], seed: int) -> State:
    @jax.jit
    def initialise(batch: dict[str, Array]) -> State:
        key = jax.random.key(seed, impl="rbg")  # compiles several times faster than the default
        variables = network.init(key, *network_inputs(preset.stages[0].task, batch))
        return {**variables, "optimiser": build_optimiser(preset).init(variables["params"])}

    return initialise(batch)


def build_step(network: nn.Module, preset: Preset, task: Task) -> Callable[[State, Any, float], tuple[State, Metrics]]:
    """The step is data-parallel over however the batch is sharded."""
    optimiser = build_optimiser(preset)

    def step(state: State, batch: dict[str, Array], rate: float) -> tuple[State, Metrics]:
        def loss(params: Any) -> tuple[Array, tuple[Metrics, Any]]:
            variables = {"params": params, "batch_stats": state["batch_stats"]}
            outputs, updated = network.apply(variables, *network_inputs(task, batch), train=True, mutable="batch_stats")
            losses = task.losses(outputs, batch, preset.alphabet)
            return jnp.stack(list(losses.values())).sum(), (losses, updated)

        (total, (losses, updated)), gradients = jax.value_and_grad(loss, has_aux=True)(state["params"])
        updates, moments = optimiser.update(gradients, state["optimiser"], state["params"])
        params = jax.tree.map(lambda value, update: value + rate * update, state["params"], updates)
        # The weights' norm also shows when this step's own update is not finite, before it can be saved.
        norms = {"gradient_norm": optax.tree.norm(gradients), "weight_norm": optax.tree.norm((params, updated))}
        metrics = {"loss": total, **losses, **norms}
        return {"params": params, **updated, "optimiser": moments}, metrics

    return jax.jit(step, donate_argnums=0)
