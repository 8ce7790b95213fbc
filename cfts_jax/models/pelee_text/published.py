"""How the paper read each benchmark, and what it scored."""

from cfts_jax.models.architecture import Published, PublishedRow


def _at_side(side: int, one: PublishedRow, four: PublishedRow, protocol: str = "", **thresholds: float) -> Published:
    return Published((one, four), {"sides": (side,), **thresholds}, protocol)


_ONE, _FOUR = "the paper, one scale", "the paper, four scales"

PUBLISHED = {
    "icdar2015": _at_side(
        1024,
        PublishedRow(_ONE, (85.19, 72.27, 78.20)),
        PublishedRow(_FOUR, (87.73, 73.66, 80.08), (73.81, 71.14, 58.66)),
    ),
    "icdar2013": _at_side(
        768,
        PublishedRow(_ONE, (80.13, 79.87, 80.00)),
        PublishedRow(_FOUR, (88.41, 82.28, 85.24), (87.63, 87.21, 82.11)),
        "icdar2013",
    ),
    "born_digital": _at_side(
        768,
        PublishedRow(_ONE, (89.88, 91.65, 90.76)),
        PublishedRow(_FOUR, (94.99, 87.26, 90.96), (85.33, 84.63, 81.95)),
        "icdar2013",
        detection_score=0.7,
        final_overlap=0.1,
    ),
    "msra_td500": _at_side(
        768,
        PublishedRow(_ONE, (74.78, 73.88, 74.33)),
        PublishedRow(_FOUR, (89.40, 73.88, 80.90)),
        detection_score=0.9,
        final_overlap=0.1,
    ),
}
