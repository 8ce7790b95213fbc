"""The likelihood of a row's characters, summed over the frames at which each could be spotted.

This is CTC with a window for each character and a choice of two classes, which optax's lacks.
"""

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int

IMPOSSIBLE = -1e4


def alignment_loss(
    blank: Float[Array, "rows frames"],
    spotted: Float[Array, "rows frames classes"],
    classes: Int[Array, "rows characters 2"],
    windows: Int[Array, "rows characters 2"],
    lengths: Int[Array, " rows"],
) -> Float[Array, " rows"]:
    """`blank` and `spotted` are log probabilities. A row whose characters cannot fit has no loss."""
    return _summed_over_paths(blank, _emissions(spotted, classes, windows), classes, lengths)


def alignment_loss_and_shares(
    blank: Float[Array, "rows frames"],
    spotted: Float[Array, "rows frames classes"],
    classes: Int[Array, "rows characters 2"],
    windows: Int[Array, "rows characters 2"],
    lengths: Int[Array, " rows"],
) -> tuple[Float[Array, ""], Float[Array, "frames rows characters"]]:
    """The rows' total, and the chance that each frame holds each character.

    Those chances are the loss's own gradient, so one pass each way gives both.
    """
    inputs = blank, _emissions(spotted, classes, windows)
    loss, slopes = jax.value_and_grad(lambda both: _summed_over_paths(both[0], both[1], classes, lengths).sum())(
        jax.lax.stop_gradient(inputs)
    )
    for value, slope in zip(inputs, slopes, strict=True):
        loss += (slope * (value - jax.lax.stop_gradient(value))).sum()
    return loss, -slopes[1]


def _emissions(
    spotted: Float[Array, "rows frames classes"],
    classes: Int[Array, "rows characters 2"],
    windows: Int[Array, "rows characters 2"],
) -> Float[Array, "frames rows characters"]:
    _, frames, class_count = spotted.shape
    allowed = jax.nn.one_hot(classes, class_count).max(2)
    likelihoods = jnp.einsum("rfc,rnc->frn", jnp.exp(spotted), allowed, precision="highest")
    frame = jnp.arange(frames)[:, None, None]
    within = (frame >= windows[..., 0]) & (frame <= windows[..., 1])
    return jnp.where(within, jnp.log(likelihoods + 1e-20), IMPOSSIBLE)


def _summed_over_paths(
    blank: Float[Array, "rows frames"],
    emissions: Float[Array, "frames rows characters"],
    classes: Int[Array, "rows characters 2"],
    lengths: Int[Array, " rows"],
) -> Float[Array, " rows"]:
    # Equal neighbours need a blank between them, or they would be read as one.
    repeats = jnp.where(classes[..., 0] == jnp.roll(classes[..., 0], 1, 1), IMPOSSIBLE, 0.0)

    def shifted(on_character: Array) -> Array:
        return jnp.pad(on_character, ((0, 0), (1, 0)), constant_values=IMPOSSIBLE)

    def advance(state: tuple[Array, Array], frame: tuple[Array, Array]) -> tuple[tuple[Array, Array], None]:
        (on_blank, on_character), (blank, emission) = state, frame
        previous = shifted(on_character)
        entered = jnp.logaddexp(on_blank[:, :-1], previous[:, :-1] + repeats)
        return (
            jnp.logaddexp(on_blank, previous) + blank[:, None],
            jnp.logaddexp(on_character, entered) + emission,
        ), None

    nothing = jnp.full_like(repeats, IMPOSSIBLE)
    (on_blank, on_character), _ = jax.lax.scan(
        advance, (shifted(nothing).at[:, 0].set(0), nothing), (blank.T, emissions)
    )
    loss = -jnp.logaddexp(on_blank, shifted(on_character))[jnp.arange(len(lengths)), lengths]
    return jnp.where(loss < -IMPOSSIBLE / 2, loss, 0)
