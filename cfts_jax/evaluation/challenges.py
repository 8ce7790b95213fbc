"""What each benchmark asks: its protocol, its file format and its lexicons."""

from dataclasses import dataclass

from cfts_jax.formats.rrc import Shape

LEXICONS = ("strong", "weak", "generic")


@dataclass(frozen=True)
class Challenge:
    detection_protocol: str
    shape: Shape
    reading_truth: str = ""  # the folder of the end-to-end task's labels
    lexicon_prefix: str = ""

    def lexicon_file(self, lexicon: str, picture: str) -> str:
        return {
            "strong": f"{self.lexicon_prefix}_test_vocabularies_per_image/voc_img_{picture}.txt",
            "weak": f"{self.lexicon_prefix}_test_vocabulary.txt",
            "generic": "GenericVocabulary.txt",
        }[lexicon]


CHALLENGES = {
    "icdar2015": Challenge("iou", "quad", "Challenge4_Test_Task4_GT", "ch4"),
    "icdar2013": Challenge("deteval", "box", "Challenge2_Test_Task4_GT", "ch2"),
    "born_digital": Challenge("deteval", "box", "Challenge1_Test_Task4_GT", "ch1"),
    "msra_td500": Challenge("iou", "quad"),
}
