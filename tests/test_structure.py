"""Page structure and search, on words that are placed by hand."""

import json
import random
import textwrap

import cv2
import numpy as np
import pytest

from cfts_jax import InputError, Result, Spotter, geometry
from cfts_jax.text.assembly import result_of
from cfts_jax.text.reading import Reading
from tests.helpers import SAMPLES

EM = 20
WORDS = "the river runs past an old mill where little boats wait for morning light and nobody will hurry home".split()


def advance(character, monospaced):
    return EM * (0.6 if monospaced else 0.27 if character in " iljtfr.,-" else 0.8 if character in "mw" else 0.52)


def typeset(lines, left=0, top=0, leading=1.3, width=None, monospaced=False, scale=1):
    """In ems. With a `width`, all lines but the last are justified. A line's word is (text, edges, middle, size)."""
    words = []
    for number, line in enumerate(lines):
        advances = np.array([advance(each, monospaced) * scale for each in line])
        if width and number < len(lines) - 1:
            advances[[each == " " for each in line]] += (width * EM - advances.sum()) / line.count(" ")
        edges, start = left * EM + np.append(0, advances.cumsum()), 0
        for text in line.split(" "):
            if text:
                words.append((text, edges[start : start + len(text) + 1], (top + leading * number) * EM, scale * EM))
            start += len(text) + 1
    return words


def reading_of(word, matrix):
    text, edges, middle, size = word
    rails = geometry.rails_of(geometry.box_polygon(edges[0] - 2, middle - size / 2, edges[-1] + 2, middle + size / 2))
    points = np.stack([(edges[1:] + edges[:-1]) / 2, np.full(len(text), middle)], 1)
    return Reading(
        text, 1, geometry.transform(matrix, rails), geometry.transform(matrix, points), np.ones((len(text), 1))
    )


def result_for(words, degrees=0, unread=()):
    matrix = cv2.getRotationMatrix2D((0, 0), degrees, 1) + np.array([0, 0, 3000])
    readings = [reading_of(word, matrix) for word in random.Random(0).sample(words, len(words))]
    kept, dropped = ([each for each in readings if (each.text in unread) == flag] for flag in (False, True))
    return result_of(kept, dropped, 6000, 6000)


def prose(seed, lines, width):
    rng, wrapped = random.Random(seed), [""]
    while len(wrapped) <= lines:
        longer = f"{wrapped[-1]} {(word := rng.choice(WORDS))}".strip()
        wrapped[-1:] = [longer] if sum(advance(each, False) for each in longer) <= width * EM else [wrapped[-1], word]
    return wrapped[:-1]


@pytest.mark.parametrize("alphabetical", [True, False])
def test_an_index_is_read_down_its_columns_and_a_table_of_its_shape_across(alphabetical):
    terms = sorted(set(WORDS))[:16] if alphabetical else WORDS[:16]
    numbers, words = [str(11 + 37 * place % 80) for place in range(16)], []
    for left, part in ((0, slice(8)), (17, slice(8, 16))):
        words += typeset(terms[part], left) + typeset(numbers[part], left + 14)
    entries = [f"{term}\t{number}" for term, number in zip(terms, numbers, strict=True)]
    rows = ["\t".join(pair) for pair in zip(entries[:8], entries[8:], strict=True)]
    assert [line.text for line in result_for(words).lines] == (entries if alphabetical else rows)


def test_terms_stay_beside_descriptions_that_look_like_running_text():
    terms, lines = ["--verbose", "--recursive", "--force", "--preserve", "--target", "--quiet"], prose(1, 6, 24)
    result = result_for(typeset(terms) + typeset(lines, 8))
    assert [line.text for line in result.lines] == ["\t".join(row) for row in zip(terms, lines, strict=True)]


def test_a_short_river_does_not_part_a_paragraph():
    whole, left, right = prose(1, 2, 30), prose(2, 3, 14), prose(3, 3, 14)
    words = typeset(whole[:1]) + typeset(left, 0, 1.3) + typeset(right, 15, 1.3) + typeset(whole[1:], 0, 5.2)
    across = [whole[0], *map(" ".join, zip(left, right, strict=True)), whole[1]]
    assert result_for(words).text.split() == " ".join(across).split()


def test_terms_that_hang_above_their_descriptions_stay_with_them():
    words, expected = [], []
    for number, term in enumerate(["verbose", "recursive", "interactive", "preserve"]):
        lines = prose(number, 3, 24)
        words += typeset([term], 0, 6 * number) + typeset(lines, 7, 6 * number + 1.3)
        expected += [term, *lines]
    assert [line.text for line in result_for(words).lines] == expected


@pytest.mark.parametrize("degrees", [0, 2, -9, 90, 180])
@pytest.mark.parametrize("justified", [False, True])
def test_columns_an_em_apart_are_read_in_turn_between_what_spans_them(degrees, justified):
    title, caption = ["A title that goes across the page"], prose(9, 1, 44)
    words, expected = typeset(title, 4, 0, scale=2), list(title)
    for top, lines in ((3, 9), (25, 6)):
        for number in range(3):
            column = prose(top + number, lines, 16)
            words += typeset(column, 17 * number, top + 0.4 * (number == 2), width=16 * justified)
            expected += column
        if top == 3:
            words, expected = words + typeset(caption, 3, 22), expected + caption
    assert [line.text for line in result_for(words, degrees).lines] == expected


def test_a_running_head_and_foot_and_a_stamp_stay_out_of_the_columns():
    left, right = prose(1, 10, 20), prose(2, 10, 20)
    words = typeset(left, 0, 3) + typeset(right, 22, 3) + typeset(["Journal of Rivers"], 33) + typeset(["17"], 0, 18)
    level = np.array([[1, 0, 200], [0, 1, 200.0]])
    stamp = [reading_of(word, np.array([[0, 1, 150], [-1, 0, 500.0]])) for word in typeset(["draft copy"])]
    result = result_of([reading_of(word, level) for word in words] + stamp, [], 2000, 2000)
    assert [line.text for line in result.lines] == ["Journal of Rivers", *left, *right, "17", "draft copy"]


def test_a_side_bar_is_read_apart_though_it_shares_the_baselines():
    bar, body = ["Home", "Downloads", "Manual", "Contact us", "News", "Licence"], prose(3, 9, 30)
    assert [line.text for line in result_for(typeset(bar) + typeset(body, 8)).lines] == bar + body


@pytest.mark.parametrize("degrees", [0, 3])
@pytest.mark.parametrize(
    "rows",
    [
        [("Tea", "2", "2.50"), ("Carrot cake", "1", "4.00"), ("Total", "3", "6.50")],
        [("1.1", "Getting started with it", "3"), ("1.2", "The rest of the story", "14"), ("2", "Index", "120")],
        [(f"Name of the {n}th worker", f"Street of the {n}th worker", "Town") for n in range(4, 14)],
    ],
)
def test_a_table_has_a_line_for_each_row(rows, degrees):
    words = [
        word for number, cells in enumerate(zip(*rows, strict=True)) for word in typeset(cells, 14 * number, 0, 1.7)
    ]
    result = result_for(words, degrees)
    assert result.text == result.paragraphs[0].text == "\n".join(map("\t".join, rows))


def test_wrapped_cells_are_read_one_by_one():
    cells = [[prose(2 * row + side, 3, 14) for side in (0, 1)] for row in range(4)]
    words = [w for n, row in enumerate(cells) for k, cell in enumerate(row) for w in typeset(cell, 16 * k, 5 * n)]
    assert [line.text for line in result_for(words).lines] == [line for row in cells for cell in row for line in cell]


def test_code_keeps_its_indentation_across_blank_lines():
    code = textwrap.dedent("""\
        def count(items):
            total  = 0  # aligned
            for item in items:
                if item.ready:
                    total += item.size

            return total""")
    assert result_for(typeset(code.split("\n"), 3, monospaced=True)).text == code


def test_paragraphs_begin_at_a_gap_an_indent_or_a_bullet():
    first, second, third = ([*prose(seed, 3, 22), "the end."] for seed in range(3))
    words = (
        typeset(first) + typeset(["and then a line that was indented on the page"], 2, 5.2) + typeset(second, 0, 6.5)
    )
    words += typeset(third, 0, 12.5) + typeset(["• " + prose(5, 1, 20)[0], "• " + prose(6, 1, 20)[0]], 1, 17.7)
    result = result_for(words)
    assert [len(paragraph.lines) for paragraph in result.paragraphs] == [4, 5, 4, 1, 1]
    assert result.paragraphs[0].text == " ".join(first)
    assert result.text.startswith("\n".join([*first, "", "and then"]))
    np.testing.assert_allclose(result.paragraphs[0].polygon[0], (2998, 2990), atol=0.5)


def test_an_unread_word_makes_no_tab():
    lines = prose(1, 2, 25)
    words = typeset(["some xxxxxxxxxx in a line that goes on as far as it can", *lines])
    result = result_for(words, unread=["xxxxxxxxxx"])
    assert result.text.split("\n") == ["some in a line that goes on as far as it can", *lines]
    assert len(result.unread) == 1


@pytest.mark.parametrize(
    ("head", "tail", "mended"),
    [
        ("func-", "tion,", "function,"),
        ("Regie-", "rung", "Regierung"),
        ("прави-", "тельство", "правительство"),
        ("proftpd-", "basic", "proftpd-basic"),
        ("well-", "known", "well-known"),
        ("e-", "mail", "e-mail"),
        ("1990-", "1995", "1990-1995"),
        ("zorb-", "latt", "zorb-latt"),
        ("quux-", "ifier", "quuxifier"),  # the page spells it so
        ("set-", "up", "set-up"),
        ("-", "dash", "- dash"),
    ],
)
def test_a_broken_word_loses_its_hyphen_only_where_that_is_known(head, tail, mended):
    lines = [f"the quuxifier has a set-up with its own {head}", f"{tail} and more"]
    result = result_for(typeset(lines))
    assert result.text == "\n".join(lines)
    assert result.paragraphs[0].text == f"the quuxifier has a set-up with its own {mended} and more"


def test_finding_a_phrase():
    result = result_for(
        typeset(["To Save Changes, press the autosave func-", "tion button, or “save chanqes” again."]), 30
    )
    (match,) = result.find("save  changes")
    assert match.text == "Save Changes,"
    np.testing.assert_allclose(match.polygon[0], match.words[0].polygon[0], atol=0.3)
    np.testing.assert_allclose(match.polygon[2], match.words[1].polygon[2], atol=0.3)
    assert [each.errors for each in result.find("save changes", errors=1)] == [0, 1]
    assert [each.text for each in result.find("function button")] == ["func- tion button,"]
    assert [each.text for each in result.find('"save')] == ["“save"]
    assert len(result.find("save")) == 2
    assert result.find("ton") == []
    with pytest.raises(InputError):
        result.find(" ")


def test_a_record_gives_its_result_back():
    table = typeset(["Tea", "Cake"]) + typeset(["2.50", "4.00"], 9)
    code = typeset(["while running:", "    print(value, other)"], 0, 5, monospaced=True)
    photograph = next(Spotter().read_many([SAMPLES / "street.jpg"]))
    for result in (result_for(table + code, 5, unread=["Cake"]), photograph, result_for([])):
        assert Result.from_dict(json.loads(json.dumps(result.to_dict()))) == result
    with pytest.raises(InputError, match="record"):
        Result.from_dict({"words": [{}]})


def test_any_heap_of_words_keeps_every_word_once():
    rng = random.Random(0)
    for _ in range(60):
        readings = [
            reading_of(word, cv2.getRotationMatrix2D((400, 400), rng.choice([0, 0, 0, 90, rng.uniform(0, 360)]), 1))
            for _ in range(rng.randint(1, 25))
            for word in typeset(prose(rng.random(), rng.randint(1, 4), 9), rng.randint(0, 40), rng.uniform(0, 30))
        ]
        result = result_of(readings, [], 900, 900)
        assert sorted(result.text.split()) == sorted(each.text for each in readings)
