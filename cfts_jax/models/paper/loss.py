"""Equations 3 to 5."""

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float


def detection_loss(maps: Float[Array, "batch rows columns 2"], batch: dict[str, Array]) -> Float[Array, ""]:
    return (batch["care"] * ((maps - batch["maps"]) ** 2).sum(-1)).mean()


def recognition_loss(logits: Float[Array, "batch points classes"], batch: dict[str, Array]) -> Float[Array, ""]:
    """Where a label does not record case, either case is right."""
    allowed = jax.nn.one_hot(batch["classes"], logits.shape[-1]).max(2) > 0
    cross_entropy = jax.nn.logsumexp(logits, -1) - jax.nn.logsumexp(logits, -1, where=allowed)
    return (batch["counted"] * cross_entropy).sum() / jnp.maximum(batch["counted"].sum(), 1)
