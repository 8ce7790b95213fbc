"""Scores as Markdown tables."""

from collections.abc import Mapping, Sequence

from cfts_jax.evaluation.challenges import LEXICONS, Challenge
from cfts_jax.scoring.tally import Tally


def markdown(rows: Sequence[Sequence[object]]) -> str:
    cells = [[f"{value:.1f}" if isinstance(value, float) else str(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)


def paper_table(name: str, scores: Mapping[str, Tally], challenge: Challenge | None) -> str:
    """In the form of the paper's tables 1 and 2, with word F1 added."""
    lexicons = [key.partition("/")[2] for key in scores if key.startswith("end-to-end/")]
    protocols = {"word-spotting": "Spotting", "end-to-end": "End-to-end"}
    columns = [(protocol, lexicon) for protocol in protocols for lexicon in lexicons]
    header = ["", "Det. P", "Det. R", "Det. H", *(f"{protocols[p]} {lexicon}" for p, lexicon in columns), "Word F1"]
    detection = scores["detection"]
    fractions = [detection.precision, detection.recall, detection.hmean]
    fractions += [scores[f"{protocol}/{lexicon}"].hmean for protocol, lexicon in columns] + [scores["word-f1"].hmean]
    rows: list[Sequence[object]] = [header, [name, *(100.0 * fraction for fraction in fractions)]]
    if challenge:
        published = dict(
            zip([(p, lexicon) for p in protocols for lexicon in LEXICONS], challenge.paper_row[3:], strict=True)
        )
        rows.append(["the paper", *challenge.paper_row[:3], *(published.get(column, "") for column in columns), ""])
    return markdown(rows)
