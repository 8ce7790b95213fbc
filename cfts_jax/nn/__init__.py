"""Flax blocks that the models share. A module's fields are its config."""
