"""Writes the worked example of docs/porting.md: trace_reading.py FOLDER."""

import json
import sys
from pathlib import Path
from typing import Any, cast

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cfts_jax import Spotter
from cfts_jax.inputs.images import load_image
from cfts_jax.models.fast import layout
from cfts_jax.models.fast.engine import Settings
from cfts_jax.models.fast.row import Pyramid, Row
from cfts_jax.models.loading import open_backend


def trace(picture: Path) -> tuple[dict[str, Any], np.ndarray]:
    """Each stage's values, and the row of strips."""

    def rounded(values: np.ndarray) -> list[Any]:
        return values.astype(float).round(2).tolist()

    spotter, image = Spotter(settings={"enlarge_below": 0, "sure_score": 0}), load_image(picture)
    backend = open_backend(spotter.model)
    alphabet = spotter.model.description.alphabet
    lines = cast(Settings, spotter.settings).engine(backend, alphabet).find(image)[0]
    row = Row(lines.bands).pixels(Pyramid(image))
    frames = backend.run("read", row[None, ..., None])[0, 0]
    stages = {
        "find, cell row 12, column 20": rounded(backend.run("find", image[None])[0, 12, 20]),
        "band, corners": rounded(lines.bands[0][:, [0, -1]]),
        "band, score": rounded(lines.scores),
        "read, region logits": rounded(frames[:, layout.READER_REGION]),
        "read, best classes": "".join(alphabet[best] for best in frames[:, layout.READER_CLASSES].argmax(1)),
        "words": [[word.text, word.score, word.polygon] for word in spotter.read(image).words],
    }
    return stages, row


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    canvas = Image.new("RGB", (256, 96), (240, 230, 200))
    ImageDraw.Draw(canvas).text((128, 48), "Gate 24", "navy", ImageFont.load_default(40), "mm")
    canvas.save(folder / "input.png")
    values, strips = trace(folder / "input.png")
    Image.fromarray(strips).save(folder / "strips.png")
    lines = [f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in values.items()]
    (folder / "trace.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
