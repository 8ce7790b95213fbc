"""Scores as Markdown tables."""

from collections.abc import Mapping, Sequence

from cfts_jax.evaluation.challenges import LEXICONS
from cfts_jax.models.architecture import PublishedRow
from cfts_jax.scoring.tally import Tally
from cfts_jax.scoring.texts import TextTally


def markdown(rows: Sequence[Sequence[object]]) -> str:
    cells = [[f"{value:.1f}" if isinstance(value, float) else str(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths, strict=True)) + " |" for row in cells)


def text_table(tallies: Sequence[tuple[str, TextTally]]) -> str:
    """A row for each set whose truth is plain text."""
    rows: list[Sequence[object]] = [["Plain text", "Precision", "Recall", "Exact F1", "CER", "Exact pictures"]]
    for name, tally in tallies:
        fractions = [*tally.tokens.as_fractions().values(), tally.character_error_rate]
        rows.append([name, *(100.0 * each for each in fractions), f"{tally.exact_pictures} of {tally.pictures}"])
    return markdown(rows)


def paper_table(name: str, scores: Mapping[str, Tally], published: Sequence[PublishedRow]) -> str:
    """In the form of the papers' tables, with word F1 added."""
    titles = {"word-spotting": "Spotting", "end-to-end": "End-to-end"}
    columns = {
        key: f"{title} {key.partition('/')[2]}"
        for protocol, title in titles.items()
        for key in scores
        if key.startswith(protocol)
    }
    columns |= {"word-f1": "Word F1"} if "word-f1" in scores else {}
    fractions = [*scores["detection"].as_fractions().values(), *(scores[key].hmean for key in columns)]
    rows: list[Sequence[object]] = [
        ["", "Det. P", "Det. R", "Det. H", *columns.values()],
        [name, *(100.0 * each for each in fractions)],
    ]
    for row in published:
        figures = {
            f"{protocol}/{lexicon}": figure
            for protocol, three in zip(titles, (row.word_spotting, row.end_to_end), strict=True)
            for lexicon, figure in zip(LEXICONS, three, strict=False)
        }
        rows.append([row.name, *row.detection, *(figures.get(key, "") for key in columns)])
    return markdown(rows)
