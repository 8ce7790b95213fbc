"""Stage one of weak supervision: equal splitting of a word along its line (section 3.4)."""

from dataclasses import replace

import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import ILLEGIBLE, UNTRANSCRIBED, Label
from cfts_jax.wide_characters import is_letter

# Labels are trusted to start at the text's top left unless another start makes the word this much slimmer.
SLIMMER = 1.6


def split_equally(label: Label) -> Label:
    """Puts the polygon in rail order and, where the reading direction is known, places its characters."""
    label, to_split = prepared_for_splitting(label)
    if not to_split:
        return label
    rails = geometry.rails_of(label.polygon)
    cuts = np.linspace(0, geometry.distances_along(rails)[-1], len(label.text) + 1)
    return replace(label, characters=geometry.quads_of(geometry.rungs_at(rails, cuts)))


def prepared_for_splitting(label: Label) -> tuple[Label, bool]:
    """The label with its polygon in rail order, and whether its characters can and need be placed."""
    text = " ".join(label.text.split())
    if text in ("", ILLEGIBLE) or len(label.polygon) < 4 or abs(geometry.signed_area(label.polygon)) < 4:
        return replace(label, text=ILLEGIBLE, characters=None), False
    if label.characters is not None or text == UNTRANSCRIBED:
        return label, False
    polygon = geometry.with_even_corners(label.polygon)
    if geometry.signed_area(polygon) < 0:
        polygon = np.roll(polygon[::-1], 1, 0)
    starts = [np.roll(polygon, -start, 0) for start in range(len(polygon) // 2)]
    heights = [geometry.height_of(geometry.rails_of(start)) for start in starts]
    is_east_asian = any(map(is_letter, text))
    if len(text) > 2 - is_east_asian and heights[0] > SLIMMER * min(heights):
        # There, it is a column that was outlined as it stands, and runs down from its top right.
        return replace(label, text=text, polygon=starts[int(np.argmin(heights))]), is_east_asian
    return replace(label, text=text, polygon=polygon), True
