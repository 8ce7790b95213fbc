"""Non-maximum suppression on polygons."""

import numpy as np

from cfts_jax.arrays import Quads, Vector


def suppress(quads: Quads, scores: Vector, overlap: float) -> list[int]:
    """Best first, those whose intersection over union with every better one that is kept is under `overlap`."""
    import shapely  # here, so that reading with `fast` does not wait for it

    shapes = shapely.convex_hull(shapely.linestrings(quads))  # a regressed quadrilateral can cross itself
    areas, tree = shapely.area(shapes), shapely.STRtree(shapes)
    alive, kept = areas >= 1, []
    for best in np.argsort(-scores, kind="stable").tolist():
        if alive[best]:
            kept.append(best)
            near = tree.query(shapes[best])
            near = near[alive[near]]
            shared = shapely.area(shapely.intersection(shapes[best], shapes[near]))
            alive[near] = shared < overlap * (areas[best] + areas[near] - shared)
    return kept
