"""Making samples smaller without making their text illegible."""

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import Sample


def text_heights(sample: Sample) -> list[float]:
    return [geometry.height_of(geometry.rails_of(label.polygon)) for label in sample.labels if label.legible]


def shrink(sample: Sample, text_height: float, least_side: int, most_side: int) -> Sample:
    """Scales down until the smaller words are `text_height` high, within bounds on the longer side."""
    heights, side = text_heights(sample), max(sample.image.shape[:2])
    scale = text_height / float(np.percentile(heights, 20)) if heights else 0
    scale = min(max(scale, least_side / side), most_side / side)
    if scale > 0.85:
        return sample
    size = np.maximum(np.rint(np.array(sample.image.shape[1::-1]) * scale), 1).astype(int)
    factors = (size / sample.image.shape[1::-1]).astype(np.float32)
    image = cv2.resize(sample.image, size.tolist(), interpolation=cv2.INTER_AREA)
    return Sample(image, [label.moved(lambda points: points * factors) for label in sample.labels])


def crop_to_text(sample: Sample, surroundings: float) -> Sample:
    """Keeps the legible words and so many pixels around them; of a picture without any, its middle."""
    size = np.array(sample.image.shape[1::-1])
    corners = np.concatenate([label.polygon for label in sample.labels if label.legible] or [size[None] / 2])
    low = (corners.min(0) - surroundings).clip(0, size - 1).astype(int)
    high = (corners.max(0) + surroundings).clip(low + 1, size).astype(int)
    inside = [label for label in sample.labels if ((label.polygon.max(0) > low) & (label.polygon.min(0) < high)).all()]
    origin = low.astype(np.float32)
    labels = [label.moved(lambda points: points - origin) for label in inside]
    return Sample(sample.image[low[1] : high[1], low[0] : high[0]], labels)
