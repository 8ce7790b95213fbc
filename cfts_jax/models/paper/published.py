"""How the paper read each benchmark, and what it scored."""

from cfts_jax.models.architecture import Published, PublishedRow

PUBLISHED = {
    "icdar2015": Published(
        (PublishedRow("the paper", (88.4, 77.1, 82.9), (70.2, 63.4, 52.4), (74.3, 67.1, 54.6)),), {"longer_side": 2880}
    ),
    "icdar2013": Published(
        (PublishedRow("the paper", (85.1, 83.4, 84.2), (80.1, 76.4, 67.1), (83.9, 80.0, 69.1)),), {"longer_side": 1280}
    ),
}
