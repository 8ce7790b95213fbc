"""python -m preparation STEP..."""

import argparse
from pathlib import Path

from preparation import applications, docbank, east_asian, fonts, pdfs, screens, text, typescripts, vocabulary

WITH_PACKAGES = {
    "fonts": fonts.prepare,
    "text": text.prepare,
    "validation-screens": screens.prepare_validation,
    "screens": screens.prepare,
}
FROM_DATA = {
    "pdfs": pdfs.prepare,
    "docbank": docbank.prepare,
    "typescripts": typescripts.prepare,
    "applications": applications.prepare,
    "vocabulary": vocabulary.prepare,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m preparation", description="See docs/data.md.")
    parser.add_argument("steps", nargs="+", choices=[*WITH_PACKAGES, *FROM_DATA, "east-asian"])
    parser.add_argument("--data", type=Path, default="data", help="what training may use")
    parser.add_argument("--validation", type=Path, default="validation", help="what it must not")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache" / "cfts-preparation", help="for packages")
    parser.add_argument("--peers", type=Path, default=".peers/bin/python", help="the Python that has PP-OCRv6")
    arguments = parser.parse_args()
    try:
        for step in arguments.steps:
            if step in FROM_DATA:
                FROM_DATA[step](arguments.data)
            elif step == "east-asian":
                east_asian.prepare(arguments.data, arguments.validation, arguments.cache, arguments.peers)
            else:
                WITH_PACKAGES[step](arguments.data, arguments.validation, arguments.cache)
    except FileExistsError as error:
        parser.exit(1, f"{Path(error.filename).parent}: was prepared before; remove it first\n")


if __name__ == "__main__":
    main()
