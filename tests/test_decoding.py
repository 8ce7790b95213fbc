"""True maps must decode back to the true words."""

import cv2
import numpy as np
import pytest

from cfts_jax import geometry
from cfts_jax.annotation import Label, Sample
from cfts_jax.data.splitting import split_equally
from cfts_jax.models.fast import bands, layout
from cfts_jax.models.fast.finder_targets import finder_targets
from cfts_jax.models.fast.row import END_MARGIN, Pyramid, Row
from cfts_jax.models.fast.strip_words import RowWords
from cfts_jax.models.fast.text_lines import find_text_lines
from cfts_jax.models.paper.boxes import assemble_boxes
from cfts_jax.models.paper.engine import PaperEngine, Settings
from cfts_jax.models.paper.spotting import spot_characters
from cfts_jax.models.paper.targets import craft_targets
from cfts_jax.randomness import RandomGenerator
from cfts_jax.runtime.tiling import run_tiled
from cfts_jax.scoring.protocols import score
from cfts_jax.strips import FRAME, standardise, straighten
from cfts_jax.synth.blocks import bend, set_paragraph
from cfts_jax.synth.scenes import draw_scored_scene
from cfts_jax.synth.typesetting import Run
from cfts_jax.text.alphabet import ASCII
from tests.helpers import box, sign

ALPHABET = " " + ASCII


def turned(label, degrees):
    matrix = cv2.getRotationMatrix2D(label.polygon.mean(0).tolist(), -degrees, 1)
    return label.moved(lambda points: geometry.transform(matrix, points))


def blank_sample(labels, side=512):
    return Sample(np.zeros((side, side, 3), np.uint8), [split_equally(label) for label in labels])


def true_lines(sample, affinity_threshold):
    targets = finder_targets(sample)
    rows, columns = targets["word_weights"].shape
    maps = targets["maps"].reshape(rows, 2, columns, 2, 2).transpose(0, 2, 4, 1, 3).reshape(rows, columns, 8)
    outputs = np.concatenate([(maps - 127.5) / 32, targets["shapes"]], -1, dtype=np.float32)
    lines = find_text_lines(outputs, 0.5, affinity_threshold, 0.5)
    return [Label("", geometry.polygon_of(band)) for band in lines.bands]


def test_the_finders_true_maps_give_the_true_outlines(assets):
    scenes = {seed: draw_scored_scene(RandomGenerator(seed), assets, ASCII, (384, 384), (12, 70)) for seed in range(20)}
    truths = {seed: scene.labels for seed, scene in scenes.items()}
    tally = score("iou", truths, {seed: true_lines(scene, 0.999) for seed, scene in scenes.items()})
    assert tally.truths > 100
    assert tally.hmean > 0.95


@pytest.mark.parametrize("angle", [2.5, -2.5, 4.5])
def test_a_line_follows_an_arc(assets, angle):
    block = bend(set_paragraph(RandomGenerator(1), [[Run("CONSTANTINOPLES", assets.fonts[0])]]), angle)
    labels = [label.moved(lambda points: points + 20) for label in block.labels]
    assert score("iou", {"": labels}, {"": true_lines(blank_sample(labels), 0.5)}).hmean == 1


def test_affinity_joins_neighbours_on_a_line_but_not_the_next_line():
    words = [box("one", 20, 20, 80, 40), box("two", 90, 20, 150, 40), box("three", 20, 42, 120, 62)]
    lines = [box("", 20, 20, 150, 40), words[2]]
    assert score("iou", {"": lines}, {"": true_lines(blank_sample(words), 0.5)}).hmean == 1


def test_true_frames_give_the_true_words_in_their_places():
    rails = [geometry.rails_of(geometry.box_polygon(*corners)) for corners in ((0, 0, 240, 24), (0, 50, 60, 74))]
    row = Row(np.array([bands.band_of(each) for each in rails]))
    outputs = np.zeros((len(row.owners), layout.READER_CLASSES.start + len(ALPHABET)), np.float32)
    outputs[:, layout.READER_REGION] = -9
    for strip, text in enumerate(["Hall 22", "ok"]):
        for frame, character in zip(row.frames(strip, (np.arange(len(text)) + 0.5) / len(text)), text, strict=True):
            # A character may fire on two frames, and is still one.
            outputs[
                round(frame) - 1 : round(frame) + 1, [0, layout.READER_CLASSES.start + ALPHABET.index(character)]
            ] = 12

    words = RowWords(row, outputs, ALPHABET, (0.5, 0.5))

    readings = [words.reading(index, words.scores[index], 1, True, 0) for index in range(len(words.scores))]
    assert [reading.text for reading in readings] == ["Hall", "22", "ok"]
    assert words.scores.min() > 0.98
    edges = [reading.rails[0, [0, -1], 0] for reading in readings]
    np.testing.assert_allclose(edges, [(0, 137), (171, 240), (0, 60)], atol=11)


def test_reading_cuts_the_strips_that_training_cuts():
    image, rails = np.asarray(sign()), geometry.rails_of(turned(box("", 30, 50, 290, 82), 5).polygon)
    row = Row(bands.band_of(rails)[None])
    margin, width = END_MARGIN * 32, FRAME * row.frame_counts[0]
    trained_on = standardise(straighten(image[..., 0].copy(), rails, -margin, 260 + margin, width))
    assert abs(row.pixels(Pyramid(image))[:, :width] - trained_on.astype(int)).max() <= 3


class TrueMaps:
    """A network that outputs the targets, with each character's class as the features around its centre."""

    size_step = 1

    def __init__(self, sample):
        targets = craft_targets(sample, ASCII)
        self.outputs = np.concatenate([targets["maps"], np.zeros((128, 128, 94))], -1, dtype=np.float32)
        for x, y, index, _ in targets["spots"]:
            self.outputs[y - 1 : y + 2, x - 1 : x + 2, 2 + index] = 12

    def run(self, network, inputs):
        return self.outputs[None] if network == "spot" else inputs


def read_true_maps(network, **settings):
    return PaperEngine(network, ASCII, Settings(longer_side=512, **settings)).read(np.zeros((512, 512, 3), np.uint8))


@pytest.mark.parametrize("spotting", ["hybrid", "peaks", "labelling"])
def test_the_papers_true_maps_give_the_true_words(spotting):
    words = [
        box("Hello!", 20, 20, 200, 60),
        turned(box("tilted", 250, 80, 450, 125), 25),
        box("BIG", 60, 300, 420, 450),
    ]
    readings = read_true_maps(TrueMaps(blank_sample(words)), spotting=spotting)
    found = [Label(reading.text, geometry.polygon_of(reading.rails)) for reading in readings]
    assert [label.text for label in found] == ["Hello!", "tilted", "BIG"]
    assert score("end-to-end", {"": words}, {"": found}).hmean == 1


def test_unsure_characters_are_filtered_and_unreadable_boxes_dropped():
    network = TrueMaps(blank_sample([box("abc", 20, 20, 140, 60), box("xyz", 20, 200, 140, 240)]))
    network.outputs[40:, :, 2:] = network.outputs[:, 17:23, 2:] = 0
    assert [reading.text for reading in read_true_maps(network)] == ["ac"]
    assert [reading.text for reading in read_true_maps(network, drop_unreadable=False)] == ["ac", ""]


@pytest.mark.parametrize(("mode", "counts"), [("peaks", [2, 2]), ("labelling", [1, 1]), ("hybrid", [2, 1])])
def test_hybrid_spotting_parts_small_characters_and_keeps_a_large_one_whole(mode, counts):
    region = np.zeros((60, 60), np.float32)
    for rows, columns, tops in ((slice(2, 5), slice(2, 9), (3, 7)), (slice(20, 50), slice(20, 50), (28, 42))):
        y, x = np.mgrid[rows, columns]
        region[rows, columns] = 0.99 - 0.01 * (np.minimum(abs(x - tops[0]), abs(x - tops[1])) + abs(y - int(y.mean())))
    boxes = assemble_boxes(region, 0 * region, 0.4, 0.4, 0.6)
    assert [len(spot_characters(region, each, mode, 20, 0.4, 0.6)) for each in boxes] == counts


@pytest.mark.parametrize("size", [(50, 70), (128, 128), (129, 40), (333, 517)])
def test_tiles_join_into_what_one_pass_would_give(size):
    image = np.random.default_rng(0).integers(0, 255, (*size, 3), np.uint8)
    outputs = run_tiled(lambda pixels: pixels[:, ::4, ::4], image, (4, 4), (32, 32), 128, 16)
    np.testing.assert_array_equal(outputs, image[::4, ::4])
