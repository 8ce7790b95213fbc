"""Presets, losses and the one training loop."""
