"""From Flax weights to files that other runtimes load."""
