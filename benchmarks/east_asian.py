"""Two measures for Chinese, Japanese and Korean that the usual protocols lack. See docs/east-asian.md."""

import argparse
import json
import random
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from rapidfuzz.distance import Levenshtein

from benchmarks.engines import MODEL, SMALL
from benchmarks.remote import Worker
from cfts_jax import Spotter, geometry
from cfts_jax.annotation import Label
from cfts_jax.arrays import Rgb
from cfts_jax.contact_sheet import close_up, contact_sheet
from cfts_jax.evaluation.tables import markdown
from cfts_jax.inputs.images import encode_image, images_in, load_image
from cfts_jax.scoring.texts import score_texts
from cfts_jax.wide_characters import is_letter

SURE = 0.9  # the peer's score for a line
SHOWN = 50


def texts(folders: Sequence[Path]) -> str:
    """Exact F1 sees neither spaces nor the width of punctuation here. The strict error rate sees both."""

    def plain(text: str) -> str:
        return " ".join(unicodedata.normalize("NFC", text).split())

    spotter, rows = Spotter(MODEL), [("Set", "Pictures", "Exact F1", "Strict character error rate")]
    for folder in folders:
        results = {file.stem: spotter.read(file) for file in images_in(folder)}
        truths = {name: plain((folder / f"{name}.txt").read_text("utf-8")) for name in results}
        tally = score_texts(truths, {name: " ".join(w.text for w in each.words) for name, each in results.items()})
        edits = sum(Levenshtein.distance(truths[name], plain(each.text)) for name, each in results.items())
        rate = edits / sum(map(len, truths.values()))
        rows.append((folder.name, str(len(results)), f"{100 * tally.tokens.hmean:.2f}", f"{100 * rate:.2f}"))
    return markdown(rows)


def agreement(folder: Path, peers: Path, answers: Path, sheet: Path) -> str:
    """The share of the peer's sure East Asian letters that we read too, within the same box. It is not accuracy."""
    spotter, alike, total = Spotter(MODEL), 0, 0
    differences: list[Rgb] = []
    for name, lines in _peer_lines(folder, peers, answers).items():
        image = load_image(folder / name)
        ours = [each for word in spotter.read(image).words for each in word.characters if is_letter(each.text)]
        for line in (each for each in lines if each["score"] >= SURE):
            box, wanted = shapely.Polygon(line["polygon"]), "".join(filter(is_letter, line["text"]))
            read = "".join(each.text for each in ours if box.contains(shapely.Point(each.point)))
            shared = (Counter(wanted) & Counter(read)).total()
            alike, total = alike + shared, total + len(wanted)
            if shared < len(wanted):
                outline = Label("", geometry.box_polygon(*np.array(box.bounds)))
                differences.append(close_up(image, outline, f"{wanted}\n{read}"))
    shown = random.Random(0).sample(differences, min(SHOWN, len(differences)))
    sheet.write_bytes(encode_image(contact_sheet(shown), "PNG"))
    return f"{100 * alike / total:.1f}% of {total:,} letters. {len(differences)} lines differ; {sheet} shows some"


def _peer_lines(folder: Path, peers: Path, answers: Path) -> dict[str, list[dict[str, Any]]]:
    if not answers.exists():
        with Worker(SMALL, peers) as worker:
            found = {file.name: worker.ask("read", file.absolute())["words"] for file in images_in(folder)}
        answers.write_text(json.dumps(found))
    return json.loads(answers.read_text())


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.east_asian", description=__doc__)
    parser.add_argument("--printed", type=Path, nargs="+", help="folders of pictures with their text in NAME.txt")
    parser.add_argument("--photographs", type=Path, help="a folder of pictures without transcriptions")
    parser.add_argument("--peers", type=Path, help="a Python with benchmarks/requirements.txt")
    parser.add_argument("--answers", type=Path, default="peer_answers.json", help="keeps the peer's, for the next run")
    parser.add_argument("--sheet", type=Path, default="differences.png")
    options = parser.parse_args()
    if not (options.printed or options.photographs) or (options.photographs and not options.peers):
        parser.error("give --printed, or --photographs and --peers")
    if options.printed:
        print(texts(options.printed))
    if options.photographs:
        print(agreement(options.photographs, options.peers.absolute(), options.answers, options.sheet))


if __name__ == "__main__":
    main()
