"""TensorFlow as this project uses it: quiet, and off the accelerator that JAX needs."""

import os

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # no arithmetic of ours gains, and it prints a notice

import tensorflow as tf

tf.config.set_visible_devices([], "GPU")

__all__ = ["tf"]
