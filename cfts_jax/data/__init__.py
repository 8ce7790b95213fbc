"""From data sets and fonts to training batches. Only `builders` and `pipeline` need TensorFlow."""
