"""Accuracy against time, for every engine on the same photographs."""

from pathlib import Path

from benchmarks.engines import ENGINES, OURS, TESSERACT
from benchmarks.remote import race
from cfts_jax.data.entries import Entry
from cfts_jax.evaluation.tables import markdown
from cfts_jax.scoring.tally import Tally
from cfts_jax.scoring.word_f1 import word_f1


def plot(entries: list[Entry], peers: Path, file: Path) -> str:
    """Writes the plot, and returns its figures as a table."""
    from matplotlib.figure import Figure

    engines = [engine for engine in ENGINES if engine != TESSERACT]  # it is not made for photographs
    result = race(engines, [entry.image for entry in entries], peers)
    figure = Figure((6.4, 3.4), layout="constrained")
    axes = figure.subplots()
    rows: list[tuple[object, ...]] = [("Engine", "Word F1", "Median ms")]
    for engine, found in result.words.items():
        tally = sum((word_f1(entry.labels(), words) for entry, words in zip(entries, found, strict=True)), Tally())
        point = (1000 * result.median(engine), 100 * tally.hmean)
        axes.scatter(*point, 60, "tab:green" if engine == OURS else "tab:grey")
        axes.annotate(
            engine.replace(" (", "\n("), point, (0, -9), textcoords="offset points", ha="center", va="top", size=8
        )
        rows.append((engine, point[1], point[0]))
    axes.set(xscale="log", xlabel="Median milliseconds a photograph", ylabel="Word F1")
    axes.set_title(f"{len(entries)} ICDAR 2015 test photographs", size=10)
    axes.set_xticks((10, 20, 50, 100, 200, 500), ("10", "20", "50", "100", "200", "500"))
    axes.margins(0.18, 0.25)
    axes.grid(alpha=0.3)
    figure.savefig(file, dpi=110)
    return markdown(rows)
