"""The losses of `fast`, its choice between scales, and its hard negatives."""

import jax
import numpy as np
import pytest

from cfts_jax import geometry
from cfts_jax.annotation import HARD_NEGATIVE, Sample
from cfts_jax.models.fast import layout
from cfts_jax.models.fast.duplicates import merge
from cfts_jax.models.fast.engine import FastEngine
from cfts_jax.models.fast.finder_targets import finder_targets
from cfts_jax.models.fast.glance import marks_of, places_to_look
from cfts_jax.models.fast.hard_negatives import HardNegatives
from cfts_jax.models.fast.loss import finder_losses, reader_losses
from cfts_jax.models.fast.reader_targets import Frame
from cfts_jax.models.loading import open_model
from cfts_jax.text.alphabet import OTHER_SCRIPT
from cfts_jax.text.reading import Reading
from tests.helpers import box

ALPHABET = " ab." + OTHER_SCRIPT
SURE = 20.0


def finder_case():
    """One row of two cells: a word's, with its top left quarter marked, and an ignored one."""
    maps, care = np.zeros((1, 2, 4, 2), np.uint8), np.array([[[255, 255, 0, 0]] * 2], np.uint8)
    maps[0, 0, 0, 0] = 255
    batch = {"maps": maps, "care": care, "shapes": np.ones((1, 1, 2, 3)), "word_weights": np.array([[[2.0, 0]]])}
    outputs = np.full((1, 1, 2, layout.FINDER_CHANNELS), -SURE)
    outputs[0, 0, 0, 0], outputs[..., layout.SHAPE] = SURE, 1
    return outputs, batch


def test_the_finder_is_not_blamed_for_true_maps_or_for_ignored_cells():
    outputs, batch = finder_case()
    outputs[0, 0, 1] = SURE
    assert max(jax.jit(finder_losses)(outputs, batch).values()) < 1e-6


def test_the_finders_losses_by_hand():
    outputs, batch = finder_case()
    outputs[0, 0, 0, 0], outputs[0, 0, 0, layout.SHAPE] = 0, (1.5, 1, 0)
    losses = jax.jit(finder_losses)(outputs, batch)
    weight = 1.5 * 2
    assert losses["region"] == pytest.approx(5 * weight * np.log(2) / 8 + 1 - (weight + 1) / (1.5 * weight + 1))
    assert losses["shape"] == pytest.approx(2 * (0.5 + 0.6) / 3)


def reader_loss(fired, kind=Frame.UPRIGHT, upside_down=-SURE, fit=0.0):
    """Of a row of four frames that truly says "ab". `fired` has a character for each frame, or "-" for none."""
    outputs = np.full((1, 1, 4, layout.READER_CLASSES.start + len(ALPHABET)), -SURE)
    outputs[..., layout.READER_UPSIDE_DOWN], outputs[..., layout.READER_FIT] = upside_down, fit
    for frame, character in enumerate(fired):
        if character != "-":
            outputs[0, 0, frame, [layout.READER_REGION, layout.READER_CLASSES.start + ALPHABET.index(character)]] = SURE
    batch = {
        "frames": np.full((1, 4), kind),
        "fits": np.array([[[0, 0, 0, 1]] * 2 + [[0, 0, 0, 0]] * 2], np.float32),
        "classes": np.array([[[1, 1], [2, 2]]]),
        "windows": np.array([[[0, 3], [0, 3]]]),
        "lengths": np.array([0 if kind in (Frame.UPSIDE_DOWN, Frame.OTHER_SCRIPT) else 2]),
    }
    return jax.jit(reader_losses, static_argnums=2)(outputs, batch, ALPHABET)


def test_the_reader_is_blamed_for_wrong_characters_alone():
    assert max(reader_loss("a-b-").values()) < 1e-5
    assert min(reader_loss(fired)["characters"] for fired in ("b-a-", "a---", "a.b-")) > 6


def test_unrecorded_punctuation_is_forgiven_at_half_its_probability():
    assert reader_loss("a.b-", Frame.UNPUNCTUATED)["characters"] == pytest.approx(np.log(2) / 3, abs=1e-4)


def test_every_frame_of_another_script_must_say_so():
    whole, part = (
        reader_loss(fired, Frame.OTHER_SCRIPT)["characters"] for fired in (OTHER_SCRIPT * 4, OTHER_SCRIPT + "---")
    )
    assert (whole < 1e-5, part > 6) == (True, True)


def test_an_upside_down_strip_teaches_only_that():
    losses = reader_loss("b.a-", Frame.UPSIDE_DOWN, upside_down=0)
    assert (losses["characters"], losses["upside_down"]) == pytest.approx((0, np.log(2) / 2), abs=1e-5)


def test_the_fit_counts_where_it_is_known():
    assert reader_loss("a-b-", fit=0.1)["fit"] == pytest.approx(0.1 * (2 + 1 + 0.7) / 2)


def reading(text, score, left, top, right, bottom):
    points = np.linspace((left, (top + bottom) / 2), (right, (top + bottom) / 2), 2 * len(text) + 1)[1::2]
    return Reading(text, score, geometry.rails_of(geometry.box_polygon(left, top, right, bottom)), points, None)


@pytest.mark.parametrize(
    ("coarse", "expected"),
    [
        (reading("HARBOUR", 0.9, 0, 0, 700, 100), ["note", "HARBOUR"]),
        (reading("HARBOUR", 0.2, 0, 0, 700, 100), ["HAR", "UR", "note"]),
        (reading("QUAY", 0.2, 0, 200, 400, 300), ["HAR", "UR", "note", "QUAY"]),
    ],
)
def test_a_coarse_reading_replaces_its_pieces_if_it_is_better_but_never_small_print_inside_it(coarse, expected):
    fine = [
        reading("HAR", 0.99, 0, 0, 300, 100),
        reading("UR", 0.99, 500, 0, 700, 100),
        reading("note", 0.5, 320, 40, 380, 55),
    ]
    assert [each.text for each in merge(fine, [coarse])] == expected


def test_doubtful_false_alarms_become_hard_negatives_and_sure_ones_are_ignored(monkeypatch):
    found = [
        reading("7", 0.3, 20, 30, 70, 100),
        reading("4", 0.3, 300, 40, 320, 80),
        reading("4", 0.9, 100, 40, 120, 80),
    ]
    monkeypatch.setattr(FastEngine, "read", lambda *_: found)
    sample = Sample(np.zeros((320, 400, 3), np.uint8), [box("###", 20, 30, 70, 100)])
    _, hard_negative, sure = HardNegatives(open_model("fast")).relabel(sample)
    assert (hard_negative.text, sure.text) == (HARD_NEGATIVE, "###")
    np.testing.assert_allclose(hard_negative.polygon.mean(0), (310, 60))
    targets = finder_targets(Sample(sample.image, [hard_negative, sure]))
    assert (targets["maps"].any(), targets["care"][30, 155], targets["care"][30, 55]) == (False, 255, 0)


def test_a_closer_look_is_taken_at_small_text_and_all_that_its_box_reaches():
    outputs = np.full((60, 100, layout.FINDER_CHANNELS), -SURE)
    for rows, columns, height in ((10, slice(10, 30), 6), (12, slice(32, 50), 30), (40, slice(10, 30), 30)):
        outputs[rows, columns, 0], outputs[rows, columns, layout.SHAPE.start] = 0, np.log(height / layout.USUAL_HEIGHT)
    assert places_to_look(marks_of(outputs, 12)).tolist() == [[7, 7, 53, 16]]
