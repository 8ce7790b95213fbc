"""Synthetic text: what it says, how it is set, and that its labels are true."""

import unicodedata
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFont

from cfts_jax import InputError
from cfts_jax.augment.synthetic_strips import printed_strip
from cfts_jax.geometry import fill
from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth import blocks
from cfts_jax.synth.assets import gather_assets
from cfts_jax.synth.glyphs import Hinting
from cfts_jax.synth.pages import draw_page
from cfts_jax.synth.texts import load_texts, make_text
from cfts_jax.synth.typesetting import Run, Setting, set_line
from cfts_jax.text.alphabet import ASCII, CASELESS, EUROPEAN, UNKNOWN, WESTERN
from cfts_jax.text.scripts import script_of, stand_in

TEXTS = {
    "russian.txt": "Съешь же ещё этих мягких французских булок, да выпей чаю.",
    "hebrew.txt": "דג סקרן שט בים מאוכזב ולפתע מצא חברה",
    "polish_words.txt": "łódź 90\nżółw 80\nwąż 7",
    "code/shell.txt": "if [ -n $x ]; then\n    ls -l | wc\nfi",
}


@pytest.fixture(scope="module")
def european(tmp_path_factory):
    """With DejaVu Sans, which Matplotlib brings."""
    folder = tmp_path_factory.mktemp("assets")
    for name, content in TEXTS.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content, "utf-8")
    fonts = Path(find_spec("matplotlib").origin).parent / "mpl-data/fonts/ttf"
    (folder / "face.ttf").write_bytes((fonts / "DejaVuSans.ttf").read_bytes())
    return gather_assets(EUROPEAN, [folder], text_folders=[folder], system=False)


def assert_covers(ink, quads):
    covered = np.zeros_like(ink)
    for quad in quads:
        fill(own := np.zeros_like(ink), quad, 1)
        assert ink[own > 0].max() > 100
        covered |= own
    assert ink[covered == 0].sum() < 0.01 * ink.sum()


@pytest.mark.parametrize("shape", ["level", "arch", "stack"])
def test_characters_lie_where_their_labels_say(assets, shape):
    rng, font = RandomGenerator(0), assets.fonts[0]
    level = blocks.set_paragraph(rng, [[Run("Quay 7", font)], [Run("jetty", font)]])
    stack = blocks.upright(blocks.set_stack(rng, [Run("BAR", font)]))
    block = {"level": level, "arch": blocks.bend(level, 1.5), "stack": stack}[shape]
    assert_covers(block.ink, [quad for label in block.labels for quad in label.characters])


@pytest.mark.parametrize("hinting", Hinting)
def test_ligatures_raised_figures_and_other_directions_keep_their_labels(european, hinting):
    runs = european.writer(EUROPEAN).runs(RandomGenerator(0), "office m² שלום Việt", european.fonts[1])
    line = set_line(runs, Setting(18, hinting))
    words = line.words(tight=True)
    assert [word.text for word in words] == ["office", "m²", "שלום", "Việt"]
    assert_covers(line.ink, [quad for word in words for quad in word.characters])


def test_type_is_kerned(european):
    kerned, plain = (set_line([Run("AVAVA", european.fonts[1])], Setting(40, kerning=on)) for on in (True, False))
    assert kerned.ink.shape[1] < plain.ink.shape[1] - 5


def test_a_type_box_is_as_high_for_any_letters(assets):
    line = set_line([Run("come COME -", assets.fonts[0])], Setting(30))
    loose, tight = ([np.ptp(word.polygon[:, 1]) for word in line.words(tight)] for tight in (False, True))
    assert loose == pytest.approx([1.08 * 30] * 3)
    assert tight[0] < 0.85 * tight[1]


def written(assets, alphabet):
    rng, writer = RandomGenerator(0), assets.writer(alphabet)
    texts = [writer.pick_text(rng, printed=True) for _ in range(1500)]
    lines = [writer.runs(rng, writer.print_line(rng, text, 30), writer.print_font(rng, text)) for text in texts]
    assert all(run.font.draws(run.shown or run.text) for line in lines for run in line)
    return "\n".join("".join(run.text for run in line) for line in lines)


def test_a_model_is_shown_only_what_it_has_a_class_for(european):
    assert set(written(european, WESTERN)) <= {*WESTERN, "\n"}
    text = written(european, EUROPEAN)
    assert unicodedata.is_normalized("NFC", text)
    assert {"LATIN", "CYRILLIC", "GREEK", "HEBREW"} <= set(map(script_of, text))  # Greek, though no text has it
    assert set("“”—±ł") <= set(text)
    assert any(each not in EUROPEAN + "\n" and not stand_in(each) for each in text)
    assert UNKNOWN not in text


@pytest.mark.parametrize("alphabet", [CASELESS, " " + ASCII, WESTERN, EUROPEAN], ids=len)
def test_there_is_always_something_to_set(european, alphabet):
    rng, writer = RandomGenerator(1), european.writer(alphabet)
    for text in (writer.pick_text(rng, printed=True) for _ in range(1500)):
        for phrase in (writer.print_line(rng, text, rng.randint(1, 9)), writer.sign_phrase(rng, text, 1)):
            assert "".join(run.text for run in writer.runs(rng, phrase, european.fonts[0])).strip()


def test_texts_are_known_by_their_content(european):
    kinds = {Path(text.name).stem: (text.kind, text.is_list) for text in european.texts}
    assert kinds == {
        "russian": ("CYRILLIC", False),
        "hebrew": ("other", False),
        "polish_words": ("accented", True),
        "shell": ("code", False),
    }
    assert make_text("", "ﬁne e\u0301 Tо be\xa0so").content.split(" ") == ["fine", "é", "", "be", "so"]


def test_a_text_that_is_not_utf_8_is_named(tmp_path):
    (tmp_path / "old.txt").write_bytes("café".encode("latin-1"))
    with pytest.raises(InputError, match=r"old\.txt"):
        load_texts(tmp_path)


def test_a_printed_strips_windows_lie_on_its_ink(assets, monkeypatch):
    monkeypatch.setattr("cfts_jax.synth.writer.Writer.print_line", lambda *_: "HM WB")
    contrasts = []
    for seed in range(30):
        strip = printed_strip(RandomGenerator(seed), assets.writer(" " + ASCII), 20, 0.3)
        busy = strip.pixels[10:22].astype(float).std(0) + abs(np.gradient(strip.pixels[10:22].mean(0)))
        letter, space = (busy[round(start) + 1 : round(end) - 1].mean() for start, end in strip.spans[[1, 2]])
        contrasts.append(letter > 1.5 * space)
    assert np.mean(contrasts) > 0.85


def test_a_pages_words_hold_its_ink(european, monkeypatch):
    for name in ("_table", "_controls"):  # their rules and icons are ink without labels
        monkeypatch.setattr(f"cfts_jax.synth.pages.{name}", lambda _rng, _sheet, _press, y: y)
    shares = []
    for seed in range(10):
        page = draw_page(RandomGenerator(seed), european.writer(EUROPEAN), (160, 256))
        words, grey = np.zeros((160, 256), np.uint8), page.image[..., 1].astype(float)
        for label in page.labels:
            fill(words, label.polygon, 1)
        ink = abs(grey - np.median(grey))
        shares.append(ink[words > 0].sum() / max(ink.sum(), 1))
    assert np.median(shares) > 0.97


def test_assets_come_from_folders(tmp_path):
    (tmp_path / "face.ttf").write_bytes(ImageFont.load_default(20).font_bytes)
    (tmp_path / "broken.ttf").write_bytes(b"not a font")
    for part in ("train", "test"):
        (tmp_path / part).mkdir()
        Image.new("RGB", (64, 48), "red").save(tmp_path / part / "wall.png")
    found = gather_assets(ASCII, [tmp_path], [tmp_path], system=False)
    assert (len(found.fonts), len(found.backgrounds)) == (2, 1)
    with pytest.raises(InputError, match="train: no TrueType"):
        gather_assets(ASCII, [tmp_path / "train"])
    with pytest.raises(InputError, match=r"train: no \.txt"):
        gather_assets(ASCII, text_folders=[tmp_path / "train"])
