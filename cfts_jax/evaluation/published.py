"""How the two papers read each benchmark, and what they scored."""

from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Row:
    """Percentages. Those for reading are with the strong, weak and generic lexicon."""

    name: str
    detection: tuple[float, float, float]  # precision, recall and H-mean
    end_to_end: tuple[float, ...] = ()
    word_spotting: tuple[float, ...] = ()


@dataclass(frozen=True)
class Published:
    rows: tuple[Row, ...] = ()
    settings: dict[str, Any] = field(default_factory=dict)
    detection_protocol: str = ""  # where it is not the benchmark's usual one


def _pelee_text(side: int, one: Row, four: Row, protocol: str = "", **thresholds: float) -> Published:
    return Published((one, four), {"sides": (side,), **thresholds}, protocol)


_ONE, _FOUR = "the paper, one scale", "the paper, four scales"

PUBLISHED = {
    ("paper", "icdar2015"): Published(
        (Row("the paper", (88.4, 77.1, 82.9), (70.2, 63.4, 52.4), (74.3, 67.1, 54.6)),), {"longer_side": 2880}
    ),
    ("paper", "icdar2013"): Published(
        (Row("the paper", (85.1, 83.4, 84.2), (80.1, 76.4, 67.1), (83.9, 80.0, 69.1)),), {"longer_side": 1280}
    ),
    ("pelee-text", "icdar2015"): _pelee_text(
        1024, Row(_ONE, (85.19, 72.27, 78.20)), Row(_FOUR, (87.73, 73.66, 80.08), (73.81, 71.14, 58.66))
    ),
    ("pelee-text", "icdar2013"): _pelee_text(
        768, Row(_ONE, (80.13, 79.87, 80.00)), Row(_FOUR, (88.41, 82.28, 85.24), (87.63, 87.21, 82.11)), "icdar2013"
    ),
    ("pelee-text", "born_digital"): _pelee_text(
        768,
        Row(_ONE, (89.88, 91.65, 90.76)),
        Row(_FOUR, (94.99, 87.26, 90.96), (85.33, 84.63, 81.95)),
        "icdar2013",
        detection_score=0.7,
        final_overlap=0.1,
    ),
    ("pelee-text", "msra_td500"): _pelee_text(
        768, Row(_ONE, (74.78, 73.88, 74.33)), Row(_FOUR, (89.40, 73.88, 80.90)), detection_score=0.9, final_overlap=0.1
    ),
}


def published_for(architecture: str, data_set: str) -> Published:
    """A model that is from neither paper stands beside Context-Free TextSpotter, with its own settings."""
    beside = replace(PUBLISHED.get(("paper", data_set), Published()), settings={})
    return PUBLISHED.get((architecture, data_set), beside)
