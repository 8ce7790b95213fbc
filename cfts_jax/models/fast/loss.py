"""The losses of the finder and of the reader."""

import string

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, UInt8
from optax import sigmoid_binary_cross_entropy as cross_entropy

from cfts_jax.models.fast import layout
from cfts_jax.models.fast.reader_targets import UNSPELLED_FRAMES, Frame
from cfts_jax.nn.alignment import alignment_loss
from cfts_jax.text.alphabet import QUOTES_AND_DASHES
from cfts_jax.training.tasks import Losses

Quarters = Float[Array, "batch rows columns 4"]

WORD_WEIGHT = 1.5  # of a cell on a word, against one on the background
CROSS_ENTROPY_WEIGHT = 5
REGION_DICE_WEIGHT, AFFINITY_DICE_WEIGHT = 1, 0.25
SHAPE_WEIGHTS = (1.0, 0.4, 0.6)  # for the channels of layout.SHAPE
FIT_WEIGHTS = (2.0, 1.0, 0.7)  # and of layout.READER_FIT
UPSIDE_DOWN_WEIGHT = 0.5
UNRECORDED = " " + string.punctuation + QUOTES_AND_DASHES
FORGIVEN = 0.5  # of its probability: unrecorded punctuation is forgiven, not encouraged


def finder_losses(outputs: Float[Array, "batch rows columns maps"], batch: dict[str, Array]) -> Losses:
    on_words = batch["word_weights"][..., None]
    weights = _by_cell(batch["care"]) * jnp.where(on_words > 0, WORD_WEIGHT * on_words, 1)
    region, affinity = _by_cell(batch["maps"][..., 0]), _by_cell(batch["maps"][..., 1])
    shape_errors = jnp.abs(outputs[..., layout.SHAPE] - batch["shapes"]) * jnp.array(SHAPE_WEIGHTS)
    return {
        "region": _map_loss(outputs[..., layout.REGION], region, weights, REGION_DICE_WEIGHT),
        "affinity": _map_loss(outputs[..., layout.AFFINITY], affinity, weights, AFFINITY_DICE_WEIGHT),
        "shape": (on_words * shape_errors).sum() / (on_words.sum() + 1),
    }


def _by_cell(maps: UInt8[Array, "batch height width"]) -> Quarters:
    batch, height, width = maps.shape
    blocks = maps.reshape(batch, height // 2, 2, width // 2, 2).swapaxes(2, 3)
    return blocks.reshape(batch, height // 2, width // 2, 4) / 255


def _map_loss(logits: Quarters, truth: Quarters, weights: Quarters, dice_weight: float) -> Float[Array, ""]:
    predicted = jax.nn.sigmoid(logits)
    shared, total = (weights * predicted * truth).sum(), (weights * (predicted + truth)).sum()
    dice = 1 - (2 * shared + 1) / (total + 1)
    return CROSS_ENTROPY_WEIGHT * (weights * cross_entropy(logits, truth)).mean() + dice_weight * dice


def reader_losses(outputs: Float[Array, "rows 1 frames outputs"], batch: dict[str, Array], alphabet: str) -> Losses:
    blank, spotted = frame_log_probabilities(outputs[:, 0], batch["frames"], alphabet)
    losses = alignment_loss(blank, spotted, batch["classes"], batch["windows"], batch["lengths"])
    return pose_losses(outputs[:, 0], batch) | {"characters": losses.sum() / (batch["lengths"].sum() + 1)}


def pose_losses(outputs: Float[Array, "rows frames outputs"], batch: dict[str, Array]) -> Losses:
    """Where the text lies in its strip, and which way up."""
    frames = batch["frames"]
    true_fits, fit_is_known = batch["fits"][..., :-1], batch["fits"][..., -1]
    misfit = jnp.abs(outputs[..., layout.READER_FIT] - true_fits) @ jnp.array(FIT_WEIGHTS)
    turned = cross_entropy(outputs[..., layout.READER_UPSIDE_DOWN], (frames == Frame.UPSIDE_DOWN).astype(jnp.float32))
    return {
        "fit": (misfit * fit_is_known).mean(),
        "upside_down": UPSIDE_DOWN_WEIGHT * (turned * (frames != Frame.GAP)).mean(),
    }


def frame_log_probabilities(
    outputs: Float[Array, "rows frames outputs"], frames: UInt8[Array, "rows frames"], alphabet: str
) -> tuple[Float[Array, "rows frames"], Float[Array, "rows frames classes"]]:
    """Of what counts as blank, which a frame is with probability 1 - region, and of each class."""
    region = outputs[..., layout.READER_REGION]
    spotted = jax.nn.log_sigmoid(region)[..., None] + jax.nn.log_softmax(outputs[..., layout.READER_CLASSES])
    blank = jax.nn.log_sigmoid(-region)

    punctuation = jnp.exp(spotted) @ np.array([each in UNRECORDED for each in alphabet], np.float32)
    blank_or_punctuation = jnp.logaddexp(blank, jnp.log(FORGIVEN * punctuation + 1e-20))
    blank = jnp.where(frames == Frame.UNPUNCTUATED, blank_or_punctuation, blank)
    for marker, kind in UNSPELLED_FRAMES.items():
        if marker in alphabet:  # every frame of such a stretch has its class
            blank = jnp.where(frames == kind, spotted[..., alphabet.index(marker)], blank)
    blank = jnp.where(frames == Frame.UPSIDE_DOWN, 0, blank)  # whatever is read there is thrown away
    return blank, spotted
