"""Names for the array shapes that pass between modules."""

from typing import TYPE_CHECKING, TypeAlias

import numpy as np

# Networks see (pixel - PIXEL_ZERO) * PIXEL_SCALE, which ONNX can state as a plain dequantisation.
PIXEL_ZERO = 128
PIXEL_SCALE = 1 / 64

if TYPE_CHECKING:
    from jaxtyping import Float, UInt8

    Rgb: TypeAlias = UInt8[np.ndarray, "height width 3"]
    Grey: TypeAlias = UInt8[np.ndarray, "height width"]
    Map: TypeAlias = Float[np.ndarray, "height width"]
    Points: TypeAlias = Float[np.ndarray, "points xy"]
    Quads: TypeAlias = Float[np.ndarray, "quads 4 xy"]
    Boxes: TypeAlias = Float[np.ndarray, "boxes x_y_width_height"]  # x and y are the centre's
    Rails: TypeAlias = Float[np.ndarray, "top_bottom rungs xy"]
    Bands: TypeAlias = Float[np.ndarray, "bands top_bottom rungs xy"]
    Vector: TypeAlias = Float[np.ndarray, " length"]
    Probabilities: TypeAlias = Float[np.ndarray, "characters classes"]
else:
    # Reading does not depend on jaxtyping.
    Rgb = Grey = Map = Points = Quads = Boxes = Rails = Bands = Vector = Probabilities = np.ndarray
