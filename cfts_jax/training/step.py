"""The optimiser and the jitted step."""

from collections.abc import Callable, Mapping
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

MOMENTUM = 0.9
HEAD_INPUTS = 512  # a head with more learns that much slower


def build_optimiser(preset: Preset) -> optax.GradientTransformation:
    """At the peak learning rate. The step scales its updates by the schedule, which may follow the clock."""
    if preset.optimiser == "adam":
        return optax.adam(preset.learning_rate)
    if preset.optimiser == "sgd":
        return optax.chain(optax.add_decayed_weights(preset.weight_decay), optax.sgd(preset.learning_rate, MOMENTUM))
    return _muon(preset)


def _muon(preset: Preset) -> optax.GradientTransformation:
    """Convolution kernels are orthogonalised as matrices; heads, scales and biases take Adam."""

    def is_head(path: Any, value: Array) -> bool:
        return value.ndim == 4 and "head" in path[-2].key

    def matrices(params: Any) -> Any:
        kernel = optax.contrib.MuonDimensionNumbers((0, 1, 2), 3)
        return jax.tree.map_with_path(
            lambda path, value: kernel if value.ndim == 4 and not is_head(path, value) else None, params
        )

    def tempered(path: Any, change: Array) -> Array:
        # Adam moves every weight alike, so a head's outputs would jump in proportion to its inputs.
        return change * min(1, HEAD_INPUTS * change.shape[-1] / change.size) if is_head(path, change) else change

    muon = optax.contrib.muon(
        preset.learning_rate,
        weight_decay=preset.weight_decay,
        muon_weight_dimension_numbers=matrices,
        consistent_rms=0.2,
    )

    def update(updates: Any, state: Any, params: Any = None) -> tuple[Any, Any]:
        updates, state = muon.update(updates, state, params)
        return jax.tree.map_with_path(tempered, updates), state

    return optax.GradientTransformation(muon.init, update)


def network_inputs(task: Task, batch: dict[str, Array]) -> list[Array]:
    return [normalise(x, compute_dtype()) for x in task.inputs(batch)]


def initial_state(network: nn.Module, preset: Preset, batches: Mapping[Task, Any], seed: int) -> State:
    """`batches` has one for a task of each subnetwork. Each has an optimiser of its own."""

    @jax.jit
    def initialise(arrays: list[dict[str, Array]]) -> State:
        key = jax.random.key(seed, impl="rbg")  # compiles several times faster than the default
        state: State = {}
        for task, batch in zip(batches, arrays, strict=True):
            variables = network.init(key, *network_inputs(task, batch), train=False, method=_method(task))
            own = _trained_by(variables, task)
            state = _with_trained(state, task, own | {"optimiser": build_optimiser(preset).init(own["params"])})
        return state

    return initialise(list(batches.values()))


def build_step(network: nn.Module, preset: Preset, task: Task) -> Callable[[State, Any, float], tuple[State, Metrics]]:
    """The step is data-parallel over however the batch is sharded."""
    optimiser = build_optimiser(preset)

    def step(state: State, batch: dict[str, Array], rate: float) -> tuple[State, Metrics]:
        own = _trained_by(state, task)

        def loss(params: Any) -> tuple[Array, tuple[Metrics, Any]]:
            variables = _with_trained({}, task, {"params": params, "batch_stats": own["batch_stats"]})
            inputs = network_inputs(task, batch)
            outputs, updated = network.apply(
                variables, *inputs, train=True, method=_method(task), mutable="batch_stats"
            )
            losses = task.losses(outputs, batch, preset.alphabet)
            return jnp.stack(list(losses.values())).sum(), (losses, _trained_by(updated, task))

        (total, (losses, updated)), gradients = jax.value_and_grad(loss, has_aux=True)(own["params"])
        updates, moments = optimiser.update(gradients, own["optimiser"], own["params"])
        params = jax.tree.map(lambda value, update: value + rate * update, own["params"], updates)
        # The weights' norm also shows when this step's own update is not finite, before it can be saved.
        norms = {"gradient_norm": optax.tree.norm(gradients), "weight_norm": optax.tree.norm((params, updated))}
        metrics = {"loss": total, **losses, **norms}
        return _with_trained(state, task, {"params": params, **updated, "optimiser": moments}), metrics

    return jax.jit(step, donate_argnums=0)


def _method(task: Task) -> Callable[..., Any]:
    return lambda network, *inputs, train: getattr(network, task.subnetwork or "__call__")(*inputs, train=train)


def _trained_by(state: Mapping[str, Any], task: Task) -> State:
    return {name: tree[task.subnetwork] if task.subnetwork else tree for name, tree in state.items()}


def _with_trained(state: State, task: Task, own: State) -> State:
    return (
        {name: state.get(name, {}) | {task.subnetwork: tree} for name, tree in own.items()} if task.subnetwork else own
    )
