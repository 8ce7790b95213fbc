"""Which of two readings of one place stands."""

from types import SimpleNamespace

import numpy as np
import pytest

from cfts_jax import geometry
from cfts_jax.models.fast import bands, duplicates
from cfts_jax.models.fast.routing import TwoReaders
from cfts_jax.text.alphabet import EAST_ASIAN, OTHER_SCRIPT
from cfts_jax.text.reading import Reading


def reading(text, score, left, top, right, bottom):
    band = bands.band_of(geometry.rails_of(geometry.box_polygon(left, top, right, bottom)))
    points = np.linspace((left, (top + bottom) / 2), (right, (top + bottom) / 2), len(text) + 2)[1:-1]
    return Reading(text, score, band, points, np.ones((len(text), 1)))


@pytest.mark.parametrize(("wide", "expected"), [(EAST_ASIAN * 3, ["Coffee"]), ("BAR", ["Coffee", "BAR"])])
def test_small_words_overrule_a_large_one_only_if_it_is_unspelled(wide, expected):
    merged = duplicates.merge([reading("Coffee", 0.99, 50, 50, 150, 70)], [reading(wide, 0.5, 0, 0, 300, 200)])
    assert [each.text for each in merged] == expected


@pytest.mark.parametrize(("seen", "expected"), [(OTHER_SCRIPT * 8, OTHER_SCRIPT * 8), (EAST_ASIAN * 8, "ソム")])
def test_the_second_reader_does_not_take_a_line_in_another_script(seen, expected):
    def reader(*texts):
        def read(_image, lines, _trust):
            for line, band in enumerate(lines):
                top, bottom = band[:, 0, 1]
                yield line, reading(texts[int(top > 0)], 0.8, 0, top, 120, bottom)

        return SimpleNamespace(read=read, alphabet="")

    lines = np.array([reading("x", 1, 0, top, 120, top + 20).rails for top in (0, 100)])
    both = TwoReaders(reader(EAST_ASIAN * 6, seen), lambda: reader("図書館の入口", "ソム"))
    found = sorted((line, word.text) for line, word in both.read(None, lines, np.ones(2)))
    assert found == [(0, "図書館の入口"), (1, expected)]
