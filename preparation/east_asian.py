"""All that the second reader is trained and validated on, in folders of its own beside the first reader's."""

from pathlib import Path

from preparation import east_asian_fonts, east_asian_pages, east_asian_screens, east_asian_signs, east_asian_text


def prepare(data: Path, validation: Path, cache: Path, peers: Path) -> None:
    """After the step `text`."""
    own, held_out = data.with_name(f"{data.name}_east_asian"), validation / "east_asian"
    east_asian_fonts.prepare(own, cache)
    east_asian_text.prepare(own, held_out, cache, data / "text")
    east_asian_pages.prepare(own, held_out, data / "pdfs")
    east_asian_signs.prepare(own, data / "msra_td500", peers)
    east_asian_screens.prepare(held_out, cache, data / "text")
