"""Names for the array shapes that pass between modules."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:  # reading does not depend on jaxtyping, and an alias is evaluated only when asked for
    from jaxtyping import Float, UInt8

# Networks see (pixel - PIXEL_ZERO) * PIXEL_SCALE, which ONNX can state as a plain dequantisation.
PIXEL_ZERO = 128
PIXEL_SCALE = 1 / 64

type Rgb = UInt8[np.ndarray, "height width 3"]
type Grey = UInt8[np.ndarray, "height width"]
type Map = Float[np.ndarray, "height width"]
type Points = Float[np.ndarray, "points xy"]
type Quads = Float[np.ndarray, "quads 4 xy"]
type Boxes = Float[np.ndarray, "boxes x_y_width_height"]  # x and y are the centre's
type Rails = Float[np.ndarray, "top_bottom rungs xy"]
type Bands = Float[np.ndarray, "bands top_bottom rungs xy"]
type Vector = Float[np.ndarray, " length"]
type Probabilities = Float[np.ndarray, "characters classes"]
