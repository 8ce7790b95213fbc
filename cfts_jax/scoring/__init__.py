"""The scoring protocols. docs/evaluating.md states their rules."""
