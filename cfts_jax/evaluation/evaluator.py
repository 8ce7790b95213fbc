"""One data set's results and scores."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from tqdm import tqdm

from cfts_jax.annotation import Label, split_lines
from cfts_jax.arrays import Rgb
from cfts_jax.data.entries import DataSet, Entry
from cfts_jax.data.folders import read_whole_texts
from cfts_jax.errors import InputError
from cfts_jax.evaluation.challenges import CHALLENGES, LEXICONS, Challenge
from cfts_jax.formats import rrc
from cfts_jax.formats.collections import picture_key, read_collection, write_submission
from cfts_jax.formats.results import labels_of
from cfts_jax.formats.word_lists import read_word_list
from cfts_jax.inputs.images import load_image
from cfts_jax.models import registry
from cfts_jax.models.architecture import Published
from cfts_jax.scoring.protocols import Labelled, score
from cfts_jax.scoring.tally import Tally, on_labels
from cfts_jax.scoring.texts import Texts
from cfts_jax.spotter import Spotter
from cfts_jax.text.lexicon import CompetitionLexicon
from cfts_jax.text.reading import Reading

NO_LEXICON = "none"
Read = tuple[str, Rgb, list[Reading]]  # a picture's key, its pixels, and what an engine made of them


@dataclass(frozen=True)
class Results:
    boxes: Labelled
    words: Mapping[str, Labelled]  # by lexicon


@dataclass(frozen=True)
class Evaluator:
    data_set: DataSet
    split: str
    architecture: str = ""  # of the model, for the figures and settings of its paper

    @cached_property
    def entries(self) -> dict[str, Entry]:
        chosen = [entry for entry in self.data_set.entries if self.split in ("all", entry.split)]
        entries = {picture_key(entry.image.name): entry for entry in chosen}
        if len(entries) < len(chosen):
            raise InputError(f"{self.data_set.folder}: two pictures of its {self.split} split have the same name")
        return entries

    @property
    def challenge(self) -> Challenge | None:
        official = self.split == "test" and not self.data_set.source.own
        return CHALLENGES.get(self.data_set.source.name) if official else None

    @property
    def published(self) -> Published:
        """A model with no paper of its own stands beside the reference, and keeps its own settings."""
        if not self.challenge:
            return Published()
        name = self.data_set.source.name
        beside = Published(registry.architecture(registry.REFERENCE).published.get(name, Published()).rows)
        return registry.architecture(self.architecture).published.get(name, beside) if self.architecture else beside

    @property
    def transcribed(self) -> bool:
        return self.data_set.source.transcribed

    @cached_property
    def detection_truths(self) -> Labelled:
        lines = self.data_set.source.has_lines
        return {key: split_lines(entry.labels()) if lines else entry.labels() for key, entry in self.entries.items()}

    @cached_property
    def reading_truths(self) -> Labelled:
        if (
            self.challenge
            and self.challenge.reading_truth
            and (folder := self.data_set.folder / self.challenge.reading_truth).is_dir()
        ):
            return {key: labels for key, labels in read_collection(folder).items() if key in self.entries}
        return self.detection_truths

    def true_texts(self, sure: bool = False) -> Texts:
        """Of a set whose truth is plain text."""
        images = [entry.image for entry in self.entries.values()]
        return dict(zip(self.entries, read_whole_texts(self.data_set.folder, images, sure), strict=True))

    def has_lexicon(self, name: str) -> bool:
        first = next(iter(self.entries))
        return bool(self.challenge and (self.data_set.folder / self.challenge.lexicon_file(name, first)).exists())

    def pictures(self) -> Iterator[tuple[str, Rgb]]:
        for key, entry in tqdm(self.entries.items(), self.data_set.source.name, leave=False, disable=None):
            yield key, load_image(entry.image, self.data_set.source.own)

    def read(self, spotter: Spotter, lexicons: Sequence[str], weighted: bool) -> Results:
        read = ((key, image, spotter.readings(image)) for key, image in self.pictures())
        return self.assemble(spotter, read, lexicons, weighted)

    def read_texts(self, spotter: Spotter, crops: bool = False) -> Texts:
        texts = {}
        for key, image in self.pictures():
            result = spotter.read_crops([image])[0] if crops else spotter.read(image)
            texts[key] = result.text
        return texts

    def assemble(self, spotter: Spotter, read: Iterable[Read], lexicons: Sequence[str], weighted: bool) -> Results:
        """Applies each lexicon to what was read: a competition's by its name, or a file."""
        open_file = cache(lambda path: CompetitionLexicon(read_word_list(path), weighted))
        words: dict[str, dict[str, list[Label]]] = {name: {} for name in (NO_LEXICON, *lexicons)}
        boxes: dict[str, list[Label]] = {}
        for key, image, readings in read:
            words[NO_LEXICON][key], boxes[key] = map(labels_of, spotter.words_and_boxes(readings, image))
            for name in lexicons:
                lexicon = open_file(self._lexicon_path(name, key))
                words[name][key] = labels_of(spotter.assemble(readings, image, lexicon))
        return Results(boxes, words)

    def _lexicon_path(self, name: str, key: str) -> Path:
        if self.challenge and name in LEXICONS:
            return self.data_set.folder / self.challenge.lexicon_file(name, key)
        return Path(name)

    def scores(self, results: Results) -> dict[str, Tally]:
        results = Results(
            self.counted(results.boxes), {name: self.counted(each) for name, each in results.words.items()}
        )
        protocol = self.published.detection_protocol or (self.challenge.detection_protocol if self.challenge else "iou")
        scores = {"detection": score(protocol, self.detection_truths, self._as_submitted(results.boxes))}
        if not self.transcribed:
            return scores
        scores["word-f1"] = score("word-f1", self.reading_truths, results.words[NO_LEXICON])
        for lexicon, found in results.words.items():
            submitted = self._as_submitted(found)
            for protocol in ("word-spotting", "end-to-end"):
                scores[f"{protocol}/{lexicon}"] = score(protocol, self.reading_truths, submitted)
        return scores

    def counted(self, found: Labelled) -> Labelled:
        if self.data_set.source.complete:
            return found
        return {key: on_labels(truths, found.get(key, [])) for key, truths in self.detection_truths.items()}

    def _as_submitted(self, found: Labelled) -> Labelled:
        """Through the competition's file format and back, so that the scores are those of the zips."""
        if not self.challenge:
            return found
        shape = self.challenge.shape
        return {
            key: [rrc.parse_line(rrc.format_line(label, shape, with_text=True), shape, key) for label in labels]
            for key, labels in found.items()
        }

    def write_zips(self, results: Results, folder: Path) -> None:
        name, shape = self.data_set.source.name, self.challenge.shape if self.challenge else "quad"
        write_submission(folder / f"{name}_detection.zip", results.boxes, shape, with_text=False)
        for lexicon, found in results.words.items() if self.transcribed else ():
            write_submission(folder / f"{name}_words_{Path(lexicon).stem}.zip", found, shape, with_text=True)
