"""Data sets, packs and batches. Only `builders` and `pipeline` need TensorFlow."""
