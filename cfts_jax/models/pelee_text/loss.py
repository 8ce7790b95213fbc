"""Pelee-Text's equation 1, with hard-negative mining, and CRNN's CTC."""

import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array, Float

from cfts_jax.models.pelee_text import ctc, priors
from cfts_jax.models.pelee_text.box_targets import BACKGROUND, TEXT
from cfts_jax.nn.alignment import alignment_loss
from cfts_jax.training.tasks import Losses


def box_losses(
    outputs: Float[Array, "batch priors outputs"], batch: dict[str, Array], negative_ratio: float, alpha: float
) -> Losses:
    text, background = batch["kinds"] == TEXT, batch["kinds"] == BACKGROUND
    logits = outputs[..., priors.CLASSES]
    margin = logits[..., TEXT] - logits[..., BACKGROUND]
    mistakes = jax.nn.softplus(jnp.where(text, -margin, margin))  # a two-way softmax's cross-entropy
    # Each picture's worst negatives, so many for each of its positives.
    order = jnp.argsort(jnp.where(background, -jax.lax.stop_gradient(margin), jnp.inf), 1)
    wanted = jnp.arange(order.shape[1]) < negative_ratio * text.sum(1, keepdims=True)
    mined = background & jnp.put_along_axis(wanted, order, wanted, 1, inplace=False)
    misses = optax.huber_loss(outputs[..., priors.OFFSETS], batch["offsets"].astype(jnp.float32)).sum(-1)
    matches = jnp.maximum(text.sum(), 1)
    return {"confidence": (mistakes * (text | mined)).sum() / matches, "place": alpha * (misses * text).sum() / matches}


def word_loss(logits: Float[Array, "batch frames logits"], batch: dict[str, Array]) -> Float[Array, ""]:
    logs = jax.nn.log_softmax(logits)
    blank, characters = logs[..., ctc.BLANK], logs[..., ctc.BLANK + 1 :]
    losses = alignment_loss(blank, characters, batch["classes"], batch["windows"], batch["lengths"])
    return losses.sum() / (batch["lengths"].sum() + 1)
