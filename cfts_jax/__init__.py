"""A scene-text spotter: a photograph goes in; its words, their outlines and scores come out."""

from cfts_jax.errors import InputError
from cfts_jax.result import Character, Line, Match, Paragraph, Result, Word
from cfts_jax.spotter import Spotter

__all__ = ["Character", "InputError", "Line", "Match", "Paragraph", "Result", "Spotter", "Word"]
