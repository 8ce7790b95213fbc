"""Keeping TensorFlow off the accelerator, whose memory JAX needs. Only commands do so, never an import."""

from contextlib import suppress


def keep_tensorflow_on_the_cpu() -> None:
    import tensorflow as tf

    with suppress(RuntimeError):  # the host program has taken its devices already
        tf.config.set_visible_devices([], "GPU")
