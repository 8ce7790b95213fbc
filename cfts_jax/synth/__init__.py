"""Synthetic text: fonts, phrases, typesetting and scenes."""
