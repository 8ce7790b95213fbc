"""The second reader's loss. No array in it has both a frame axis and the whole alphabet."""

import jax.numpy as jnp
from jaxtyping import Array
from optax import softmax_cross_entropy_with_integer_labels as cross_entropy

from cfts_jax.models.fast.east_asian.layout import first_feature, frame_alphabet
from cfts_jax.models.fast.east_asian.network import Classifier, Frames
from cfts_jax.models.fast.loss import frame_log_probabilities, pose_losses
from cfts_jax.nn.alignment import alignment_loss_and_shares
from cfts_jax.training.tasks import Losses

FRAMES_FOR_A_POINT = 6  # a row seldom has more gathered characters than this allows; the rest go untaught


def losses(frames: Frames, classify: Classifier, batch: dict[str, Array], alphabet: str) -> Losses:
    outputs, features = jnp.split(frames[:, 0], [first_feature(alphabet)], -1)
    at_frames, count = frame_alphabet(alphabet), batch["lengths"].sum() + 1
    blank, spotted = frame_log_probabilities(outputs, batch["frames"], at_frames)
    coarse = jnp.minimum(batch["classes"], len(at_frames) - 1)
    spotting, shares = alignment_loss_and_shares(blank, spotted, coarse, batch["windows"], batch["lengths"])

    # Each character is named at the frame that most likely holds it. In a row that cannot be aligned, none does.
    classes = batch["classes"][..., 0]
    is_gathered = (classes >= len(at_frames)) & (shares.sum(0) > 0.5)
    chosen = jnp.argsort(~is_gathered, 1)[:, : outputs.shape[1] // FRAMES_FOR_A_POINT]
    points, classes, weights = (
        jnp.take_along_axis(each, chosen, 1) for each in (shares.argmax(0), classes, is_gathered)
    )
    logits = classify(jnp.take_along_axis(features, points[..., None], 1)[:, None])[:, 0]
    naming = (cross_entropy(logits, classes) * weights).sum()
    return pose_losses(outputs, batch) | {"spotting": spotting / count, "naming": naming / count}
