import numpy as np
import pytest

from cfts_jax.text.alphabet import WESTERN
from cfts_jax.text.edit_distance import weighted_distances
from cfts_jax.text.lexicon import CompetitionLexicon, Lexicon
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
    assert CompetitionLexicon(["Lake", "Cake"]).match(doubtful, WESTERN).text == "Cake"
    assert CompetitionLexicon(["Lake", "Cake"], weighted=False).match(doubtful, WESTERN).text == "Lake"


def test_case_and_outer_punctuation_do_not_count():
    assert Lexicon(["Straße", "café"]).match(reading("(CAFÉ)"), WESTERN).text == "(café)"
    assert Lexicon(["Straße", "café"]).match(reading("straße,"), WESTERN).text == "Straße,"
    assert CompetitionLexicon(["Straße", "café"]).match(reading("(CAFÉ)"), WESTERN).text == "café"
    assert Lexicon(["MW", "mW"]).match(reading("mW"), WESTERN).text == "mW"


@pytest.mark.parametrize(("text", "entry"), [("Ampicillin", "Amoxicillin"), ("illegal", "legal"), ("2025", "2024")])
def test_a_sure_word_yields_only_to_a_competitions_lexicon(text, entry):
    sure = reading(text, 0.95)
    assert Lexicon([entry]).match(sure, WESTERN) is sure
    assert CompetitionLexicon([entry]).match(sure, WESTERN).text == entry


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("500mg", "250mg"),
        ("2025", "2024"),
        ("-100", "100"),
        ("€15", "$15"),
        ("1.50", "150"),
        ("A123", "A1230"),
        ("B12", "B1"),
    ],
)
@pytest.mark.parametrize("score", [0.3, 0.85])
def test_digits_and_signs_that_were_not_doubted_stay(text, entry, score):
    matched = Lexicon([entry]).match(reading(text, score), WESTERN)
    assert matched is None or matched.text == text


def test_a_doubted_digit_yields():
    assert Lexicon(["2024"]).match(reading("2025", 0.6, {3: "4"}), WESTERN).text == "2024"


def test_a_respelled_words_score_is_the_likelihood_of_that_spelling():
    def score(entries, **doubts):
        return Lexicon(entries).match(reading("harbonr", 0.7, **doubts), WESTERN).score

    others = [f"entry{number}" for number in range(400)]
    doubted = {"runners_up": {5: "u"}}
    assert score(["harbour", *others]) < score(["harbour", *others], **doubted) < 0.8
    assert score(["harbour", "harboar"]) == pytest.approx(score(["harbour"]) / 2, rel=0.1)


@pytest.mark.parametrize(("text", "entry"), [("Ampicillin", "Amoxicillin"), ("illegal", "legal")])
def test_a_short_lexicon_does_not_outweigh_a_plain_reading(text, entry):
    assert Lexicon([entry]).match(reading(text, 0.82), WESTERN).text == text


def test_a_respelled_word_has_its_own_characters():
    matched = Lexicon(["harbour"]).match(reading("hrbonr", 0.6, {4: "u"}), WESTERN)
    assert (matched.text, len(matched.points)) == ("harbour", 7)
    assert matched.character_scores.tolist() == pytest.approx([1, 0, 1, 1, 1, 0.3, 1])


@pytest.mark.parametrize("text", ["2024", "&"])
def test_a_word_near_no_entry_stands_only_if_it_is_sure(text):
    assert Lexicon(["Bakery"]).match(reading(text, 0.99), WESTERN).text == text
    assert Lexicon(["Bakery"]).match(reading(text, 0.3), WESTERN) is None


def test_allowed_characters_replace_lookalikes_and_sink_the_rest():
    digits = "0123456789"
    lookalike = restricted(reading("1O,5", 0.7, {1: "0"}), WESTERN, digits)
    assert (lookalike.text, lookalike.score > 0.5) == ("105", True)
    assert restricted(reading("SHOP", 0.99), WESTERN, digits).score < 0.01
