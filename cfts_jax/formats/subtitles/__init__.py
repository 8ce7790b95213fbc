"""Subtitles: from the readings of every frame to one cue for each text that stays on screen."""
