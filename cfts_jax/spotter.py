"""The one object that reads pictures."""

import os
import unicodedata
from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError
from cfts_jax.inputs.images import Picture, name_of
from cfts_jax.inputs.page import Page
from cfts_jax.inputs.pages import only_page
from cfts_jax.inputs.regions import Region, check_region, part_of
from cfts_jax.inputs.streaming import OnError, Stream, listed, page_groups
from cfts_jax.machine import return_freed_memory
from cfts_jax.models import registry
from cfts_jax.models.engines import Engines
from cfts_jax.models.loading import ModelName, decoding_of, open_model
from cfts_jax.resizing import with_square_pixels
from cfts_jax.result import Result
from cfts_jax.text.alphabet import MARKERS
from cfts_jax.text.assembly import result_of
from cfts_jax.text.reading import Reading
from cfts_jax.text.restriction import restricted

if TYPE_CHECKING:
    from cfts_jax.formats.subtitles.cues import Cue
    from cfts_jax.text.lexicon import Matcher

HUGE = 50_000_000  # pixels


class Spotter:
    """Reads the words in pictures. One instance can serve many threads, and be pickled for other machines.

    model: a shipped model's name, a model folder or a work directory.
    lexicon: the words to expect, or a file with one on each line.
    characters: the only characters to report.
    least_score: words that score less are dropped. By default, those that the model cannot make out are.
    threads: the cores to use. The default is all, up to eight.
    device: an ONNX Runtime provider such as "cuda", or "gpu" or "tpu" for JAX.
    settings: changes to the model's decoding settings.
    """

    def __init__(
        self,
        model: ModelName = "fast",
        *,
        lexicon: str | os.PathLike[str] | Iterable[str] | None = None,
        characters: str | None = None,
        least_score: float | None = None,
        threads: int | None = None,
        device: str | None = None,
        settings: Mapping[str, object] | None = None,
    ) -> None:
        if least_score is not None and not 0 <= least_score <= 1:
            raise InputError(f"the least score must be from 0 to 1, not {least_score}")
        if threads is not None and threads < 1:
            raise InputError(f"the number of threads must be at least 1, not {threads}")
        self.model = open_model(model)
        description = self.model.description
        self._detects_alone = registry.architecture(description.architecture).detects_alone
        self._alphabet = description.alphabet
        self.settings = decoding_of(self.model, settings)
        self._lexicon = None if lexicon is None else _open_lexicon(lexicon)
        self._least_score = least_score
        self._engines = Engines(self.model, self.settings, threads, device)
        self._allowed = None if characters is None else self._checked(characters)

    def read(self, picture: Picture, *, region: Region | None = None) -> Result:
        """Takes a path, an open file, the bytes of an image file, a PIL image, or an RGB array.

        region: the left, top, right and bottom of the part to read. Coordinates stay those of the whole picture.
        """
        check_region(region)
        return self._read(*only_page(picture), region=region, name=name_of(picture))

    def read_many(
        self,
        pictures: Picture | Iterable[Picture],
        *,
        every: float = 0.0,
        region: Region | None = None,
        recursive: bool = False,
        on_error: OnError = None,
    ) -> Generator[Result]:
        """Streams a result for each picture, page and frame, in order. Folders are read by file name.

        Those of a list, folder or file are read several at once. An iterator is asked for
        its next picture only when the last one's results have been taken.

        every: of a video, read one frame in so many seconds.
        recursive: read a folder's subfolders too.
        on_error: is given each bad input's error, and the rest are read. Without it, the error is raised.
        """
        groups = page_groups(pictures, every, region, recursive)
        return self.read_pages(lambda _, result, __: result, groups, region=region, on_error=on_error)

    def read_subtitles(
        self, video: Picture, *, every: float = 0.0, region: Region | None = None, on_error: OnError = None
    ) -> "list[Cue]":
        """A cue for each stretch in which a text stays on screen, with its frames' readings voted into one."""
        from cfts_jax.formats.subtitles.cues import cues_of
        from cfts_jax.formats.subtitles.frames import read_frames

        check_region(region)
        frames = read_frames(partial(self.read_pages, region=region), video, every, region, on_error)
        return cues_of(frames, name_of(video), every)

    def write_pdf(
        self, picture: Picture, path: str | os.PathLike[str], *, region: Region | None = None, on_error: OnError = None
    ) -> Path:
        """Writes the pages of a PDF or picture with a layer of invisible text. Returns the path, which was free.

        on_error: is given the error of a PDF's page that cannot be read, which then stays as it is.
        """
        from cfts_jax.formats.pdf import write_searchable

        return write_searchable(partial(self.read_pages, region=region), picture, Path(path), on_error)

    def read_pages[T](
        self,
        finish: Callable[[Page, Result, Rgb], T],
        groups: Iterable[Iterable[Page]],
        *,
        region: Region | None = None,
        on_error: OnError = None,
    ) -> Generator[T]:
        """Streams what `finish` makes of each page with its result and its pixels, which are then let go."""

        def work(page: Page, alone: bool) -> T:
            image = page.load()
            if page.pixels > HUGE:
                return_freed_memory()  # the decoder's own copy
            read = partial(self._read, aspect=page.aspect, region=region, name=page.name, alone=alone)
            result = page.still.read_once(read) if page.still else read(image)
            return finish(page, replace(result, source=page.source, page=page.number, time=page.seconds), image)

        check_region(region)
        return Stream(work, self._engines.threads, on_error, self._engines.free_memory).over(groups)

    def read_crops(self, crops: Iterable[Picture]) -> list[Result]:
        """Reads pictures that each hold one word or line, without searching them for text."""
        read = self._engines.get().read_crop
        return [
            self.assemble(_on_square_pixels(read, image, aspect), image, self._lexicon, usual_score=0)
            for image, aspect in map(only_page, listed(crops))
        ]

    def heat_maps(self, picture: Picture) -> np.ndarray:
        """The region and affinity maps, from 0 to 1, as (2, rows, columns). They span the whole picture."""
        return self._engines.get().heat_maps(with_square_pixels(*only_page(picture)))

    def readings(self, image: Rgb) -> list[Reading]:
        """The first stage: everything that may be a word, however doubtful."""
        return self._engines.get().read(image)

    def assemble(
        self, readings: list[Reading], image: Rgb, lexicon: "Matcher | None", usual_score: float | None = None
    ) -> Result:
        """The last stage: from all that the engine read in the image to the words that stand, in order."""
        unspelled = [reading for reading in readings if not reading.is_spelled]
        unread = [each for each in unspelled if each.surely_text or each.score >= self.settings.least_score]
        readings = [reading for reading in readings if reading.is_spelled]
        if self._allowed is not None:
            narrowed = (restricted(each, each.alphabet or self._alphabet, self._allowed) for each in readings)
            readings = list(filter(None, narrowed))
        if lexicon:
            # A match is evidence of its own, so a doubtful reading may stand.
            matched = (lexicon.match(each, each.alphabet or self._alphabet) for each in readings)
            readings, usual_score = list(filter(None, matched)), 0
        if self._least_score is None:
            least = self.settings.least_score if usual_score is None else usual_score
            unread += [reading for reading in readings if reading.score < least and reading.surely_text]
            readings = [reading for reading in readings if reading.score >= least]
        else:
            readings = [reading for reading in readings if reading.exact_score >= self._least_score]
        return result_of(readings, unread, *image.shape[1::-1])

    def words_and_boxes(self, readings: list[Reading], image: Rgb) -> tuple[Result, Result]:
        """The words without a lexicon, and the boxes to score: those, or all that a separate detector found."""
        words = self.assemble(readings, image, None)
        return words, self.assemble(readings, image, None, usual_score=0) if self._detects_alone else words

    def _read(self, image: Rgb, aspect: float, region: Region | None, name: str, alone: bool = True) -> Result:
        part, corner = part_of(image, region, name)
        readings = _on_square_pixels(self._engines.get(alone).read, np.ascontiguousarray(part), aspect)
        if any(corner):
            shift = np.array(corner, np.float32)
            readings = [replace(each, rails=each.rails + shift, points=each.points + shift) for each in readings]
        return self.assemble(readings, image, self._lexicon)

    def _checked(self, characters: str) -> str:
        partner = self._engines.partner
        known = set(self._alphabet + (partner.description.alphabet if partner else "")).difference(MARKERS)
        if unknown := "".join(sorted(set(characters) - known - {" "})):
            raise InputError(f"the model cannot read these characters: {unknown}")
        if not characters.strip():
            raise InputError("the allowed characters are none")
        return characters.replace(" ", "")


def _open_lexicon(source: str | os.PathLike[str] | Iterable[str]) -> "Matcher":
    from cfts_jax.formats.word_lists import read_word_list
    from cfts_jax.text.lexicon import Lexicon

    if isinstance(source, str | os.PathLike):
        return Lexicon(read_word_list(Path(source)))
    return Lexicon(unicodedata.normalize("NFC", entry) for entry in source)


def _on_square_pixels(read: Callable[[Rgb], list[Reading]], image: Rgb, aspect: float) -> list[Reading]:
    """The readings come back in the picture's own pixels."""
    if aspect == 1:
        return read(image)
    view = with_square_pixels(image, aspect)
    factors = np.divide(image.shape[1::-1], view.shape[1::-1], dtype=np.float32)
    return [replace(each, rails=each.rails * factors, points=each.points * factors) for each in read(view)]
