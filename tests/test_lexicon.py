import numpy as np
import pytest

from cfts_jax.models.fast.lookalikes import settled
from cfts_jax.text.alphabet import WESTERN
from cfts_jax.text.lexicon import Lexicon, weighted_distances
from cfts_jax.text.reading import Reading
from cfts_jax.text.restriction import restricted


def reading(text, score=0.5, runners_up=None):
    probabilities = np.eye(len(WESTERN), dtype=np.float32)[[WESTERN.index(character) for character in text]]
    for position, character in (runners_up or {}).items():
        probabilities[position] *= 0.7
        probabilities[position, WESTERN.index(character)] = 0.3
    return Reading(text, score, np.zeros((2, 2, 2)), np.zeros((len(text), 2)), probabilities)


def by_the_book(text, chances, candidate):
    sure = [chances[j][character] for j, character in enumerate(text)]
    table = np.add.outer(np.arange(len(candidate) + 1.0), np.arange(len(text) + 1.0))
    for i, letter in enumerate(candidate, 1):
        for j in range(len(text)):
            inserting = (sure[j] + sure[min(j + 1, len(text) - 1)]) / 2
            replacing = max(0, 1 - 5 * chances[j].get(letter, 0) / sure[j])
            table[i, j + 1] = min(table[i, j] + sure[j], table[i - 1, j + 1] + inserting, table[i - 1, j] + replacing)
    return table[-1, -1]


@pytest.mark.parametrize("seed", range(10))
def test_the_weighted_distance_follows_its_definition(seed):
    rng, letters = np.random.default_rng(seed), "ABCDEF"
    probabilities = rng.dirichlet([0.2] * 6, rng.integers(1, 7)).astype(np.float32)
    text = "".join(letters[index] for index in probabilities.argmax(1))
    candidates = ["".join(rng.choice(list(letters + "Ж"), rng.integers(1, 8))) for _ in range(20)]
    chances = [dict(zip(letters, row, strict=True)) for row in probabilities]
    expected = [by_the_book(text, chances, candidate) for candidate in candidates]
    np.testing.assert_allclose(weighted_distances(text, probabilities, letters, candidates), expected, atol=1e-4)


def test_the_readers_doubts_choose_between_equally_near_entries():
    doubtful = reading("bake", runners_up={0: "c"})
    assert Lexicon(["Lake", "Cake"]).match(doubtful, WESTERN).text == "Cake"
    assert Lexicon(["Lake", "Cake"], weighted=False).match(doubtful, WESTERN).text == "Lake"


def test_case_and_outer_punctuation_do_not_count():
    assert Lexicon(["Straße", "café"]).match(reading("(CAFÉ)"), WESTERN).text == "café"
    assert Lexicon(["Straße", "café"]).match(reading("straße,"), WESTERN).text == "Straße"


@pytest.mark.parametrize("text", ["2024", "&"])
def test_a_word_near_no_entry_stands_only_if_it_is_sure(text):
    assert Lexicon(["Bakery"]).match(reading(text, 0.99), WESTERN).text == text
    assert Lexicon(["Bakery"]).match(reading(text, 0.3), WESTERN) is None


def test_allowed_characters_replace_lookalikes_and_sink_the_rest():
    digits = np.array([character.isdigit() for character in WESTERN])
    lookalike = restricted(reading("1O,5", 0.7, {1: "0"}), WESTERN, digits)
    assert (lookalike.text, lookalike.score > 0.5) == ("105", True)
    assert restricted(reading("SHOP", 0.99), WESTERN, digits).score < 0.01


@pytest.mark.parametrize(
    ("read", "doubts", "expected"),
    [
        ("FRoM", {2: "O"}, "FROM"),
        ("25Om", {2: "0"}, "250m"),
        ("0sborne", {0: "O"}, "Osborne"),
        ("S1.99", {0: "$"}, "$1.99"),
        ("S1.99", {}, "S1.99"),
        ("Our", {0: "o"}, "our"),
        ("Our", {}, "Our"),
        ("McDonald", {}, "McDonald"),
        ("B2b", {1: "."}, "B2b"),
    ],
)
def test_the_rest_of_the_word_settles_lookalikes(read, doubts, expected):
    text, probabilities = settled(reading(read, runners_up=doubts).probabilities, WESTERN)
    assert text == "".join(WESTERN[index] for index in probabilities.argmax(1)) == expected
