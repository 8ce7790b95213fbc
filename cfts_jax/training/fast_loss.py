"""The losses of the two looks."""

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float
from optax import sigmoid_binary_cross_entropy as cross_entropy

from cfts_jax.data.reader_batches import Frame
from cfts_jax.decode import layout
from cfts_jax.training.alignment import alignment_loss

Losses = dict[str, Float[Array, ""]]


def _by_cell(maps: Float[Array, "batch height width"]) -> Float[Array, "batch rows columns 4"]:
    batch, height, width = maps.shape
    return (
        maps.reshape(batch, height // 2, 2, width // 2, 2).swapaxes(2, 3).reshape(batch, height // 2, width // 2, 4)
        / 255
    )


def finder_losses(outputs: Float[Array, "batch rows columns maps"], batch: dict[str, Array]) -> Losses:
    care, words = _by_cell(batch["care"]), batch["word_weights"][..., None]
    weights = care * jnp.where(words > 0, 1.5 * words, 1)
    losses = {}
    for index, (name, channels, share) in enumerate(
        (("region", layout.REGION, 1), ("affinity", layout.AFFINITY, 0.25))
    ):
        logits, truth = outputs[..., channels], _by_cell(batch["maps"][..., index])
        predicted = jax.nn.sigmoid(logits)
        dice = 1 - (2 * (weights * predicted * truth).sum() + 1) / ((weights * (predicted + truth)).sum() + 1)
        losses[name] = 5 * (weights * cross_entropy(logits, truth)).mean() + share * dice
    errors = jnp.abs(outputs[..., layout.SHAPE] - batch["shapes"]) * jnp.array([1.0, 0.4, 0.6])
    return losses | {"shape": (words * errors).sum() / (words.sum() + 1)}


def reader_losses(outputs: Float[Array, "rows 1 frames outputs"], batch: dict[str, Array], alphabet: str) -> Losses:
    outputs, frames = outputs[:, 0], batch["frames"]
    region = outputs[..., layout.READER_REGION]
    spotted = jax.nn.log_sigmoid(region)[..., None] + jax.nn.log_softmax(outputs[..., layout.READER_CLASSES])
    blank = jax.nn.log_sigmoid(-region)
    punctuation = jnp.exp(spotted) @ np.array([not character.isalnum() for character in alphabet], np.float32)
    # At half its probability: unrecorded punctuation is forgiven, not encouraged.
    blank = jnp.where(frames == Frame.UNPUNCTUATED, jnp.logaddexp(blank, jnp.log(punctuation / 2 + 1e-20)), blank)
    blank = jnp.where(frames == Frame.UPSIDE_DOWN, 0, blank)
    characters = alignment_loss(blank, spotted, batch["classes"], batch["windows"], batch["lengths"])
    turned = cross_entropy(outputs[..., layout.READER_UPSIDE_DOWN], (frames == Frame.UPSIDE_DOWN).astype(jnp.float32))
    misfit = jnp.abs(outputs[..., layout.READER_FIT] - batch["fits"][..., :3]) @ jnp.array([2.0, 1.0, 0.7])
    return {
        "fit": (misfit * batch["fits"][..., 3]).mean(),
        "characters": characters.sum() / (batch["lengths"].sum() + 1),
        "upside_down": 0.5 * (turned * (frames != Frame.GAP)).mean(),
    }
