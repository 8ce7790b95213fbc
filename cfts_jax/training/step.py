"""The optimiser and the jitted step."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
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

Step = Callable[[State, Array, Any, float], tuple[State, Array, Metrics]]

OUTLIER = 4  # times the usual norm of the gradients
NORM_ADAPTATION = 0.02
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


def initial_state(
    network: nn.Module, preset: Preset, batches: Mapping[Task, Any], trained: Sequence[Task], seed: int
) -> State:
    """`batches` has one for a task of each subnetwork. Each that is `trained` has an optimiser of its own."""

    @jax.jit
    def initialise(arrays: list[dict[str, Array]]) -> State:
        key = jax.random.key(seed, impl="rbg")  # compiles several times faster than the default
        state: State = {}
        for task, batch in zip(batches, arrays, strict=True):
            variables = network.init(key, *network_inputs(task, batch), train=False, method=_method(task))
            state = _with_trained(state, task, _trained_by(variables, task))
        for task in trained:
            params = _trained_by({"params": state["params"]}, task)["params"]
            state = _with_trained(state, task, {"optimiser": build_optimiser(preset).init(params)})
        return state

    return initialise(list(batches.values()))


def build_step(network: nn.Module, preset: Preset, alphabet: str, task: Task) -> Step:
    """The step is data-parallel over however the batch is sharded. One that is not finite changes nothing."""
    optimiser = build_optimiser(preset)

    def step(state: State, usual_norm: Array, batch: dict[str, Array], rate: float) -> tuple[State, Array, Metrics]:
        own = _trained_by(state, task)

        def loss(params: Any) -> tuple[Array, tuple[Metrics, Any]]:
            variables = _with_trained({}, task, {"params": params, "batch_stats": own["batch_stats"]})
            inputs = network_inputs(task, batch)
            outputs, updated = network.apply(
                variables, *inputs, train=True, method=_method(task), mutable="batch_stats"
            )
            losses = task.losses(outputs, batch, alphabet)
            return jnp.stack(list(losses.values())).sum(), (losses, _trained_by(updated, task))

        (total, (losses, statistics)), gradients = jax.value_and_grad(loss, has_aux=True)(own["params"])
        gradients, gradient_norm, next_norm = clip_outliers(gradients, usual_norm)
        updates, moments = optimiser.update(gradients, own["optimiser"], own["params"])
        params = jax.tree.map(lambda value, update: value + rate * update, own["params"], updates)
        weight_norm = optax.tree.norm((params, statistics))

        finite = jnp.isfinite(total + gradient_norm + weight_norm)
        stepped = ({"params": params, **statistics, "optimiser": moments}, next_norm)
        own, next_norm = jax.tree.map(partial(jnp.where, finite), stepped, (own, usual_norm))
        metrics = {"loss": total, **losses, "gradient_norm": gradient_norm, "weight_norm": weight_norm}
        return _with_trained(state, task, own), next_norm, metrics

    return jax.jit(step, donate_argnums=0)


def clip_outliers(gradients: Any, usual_norm: Array) -> tuple[Any, Array, Array]:
    """Returns the gradients, their norm before clipping, and the new usual norm, which is zero until it is known.

    The limit follows the run, because the models' gradients differ a hundredfold.
    """
    norm = optax.tree.norm(gradients)
    usual_norm = jnp.where(usual_norm > 0, usual_norm, norm)
    allowed = jnp.minimum(norm, OUTLIER * usual_norm)
    scale = jnp.where(allowed < norm, allowed / norm, 1)
    clipped = jax.tree.map(lambda gradient: scale * gradient, gradients)
    return clipped, norm, usual_norm + NORM_ADAPTATION * (allowed - usual_norm)


def _method(task: Task) -> Callable[..., Any]:
    return lambda network, *inputs, train: getattr(network, task.subnetwork or "__call__")(*inputs, train=train)


def _trained_by(state: Mapping[str, Any], task: Task) -> State:
    return {name: tree[task.subnetwork] if task.subnetwork else tree for name, tree in state.items()}


def _with_trained(state: State, task: Task, own: State) -> State:
    if not task.subnetwork:
        return state | own
    return state | {name: state.get(name, {}) | {task.subnetwork: tree} for name, tree in own.items()}
