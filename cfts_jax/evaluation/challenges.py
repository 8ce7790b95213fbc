"""What the two ICDAR competitions ask, and what the paper scored in them."""

from dataclasses import dataclass

from cfts_jax.formats.rrc import Shape

LEXICONS = ("strong", "weak", "generic")


@dataclass(frozen=True)
class Challenge:
    detection_protocol: str
    shape: Shape
    reading_truth: str  # the folder of the end-to-end task's labels
    lexicon_prefix: str
    paper_side: int  # the longer side at which the paper reads this set
    # Detection precision, recall and H-mean; then word spotting, and end-to-end, with each lexicon.
    paper_row: tuple[float, ...]

    def lexicon_file(self, lexicon: str, picture: str) -> str:
        return {
            "strong": f"{self.lexicon_prefix}_test_vocabularies_per_image/voc_img_{picture}.txt",
            "weak": f"{self.lexicon_prefix}_test_vocabulary.txt",
            "generic": "GenericVocabulary.txt",
        }[lexicon]


CHALLENGES = {
    "icdar2015": Challenge(
        "iou", "quad", "Challenge4_Test_Task4_GT", "ch4", 2880, (88.4, 77.1, 82.9, 74.3, 67.1, 54.6, 70.2, 63.4, 52.4)
    ),
    "icdar2013": Challenge(
        "deteval",
        "box",
        "Challenge2_Test_Task4_GT",
        "ch2",
        1280,
        (85.1, 83.4, 84.2, 83.9, 80.0, 69.1, 80.1, 76.4, 67.1),
    ),
}
