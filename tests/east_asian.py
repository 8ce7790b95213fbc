"""Pictures in Chinese, Japanese and Korean. The face is Noto Sans CJK, cut down to the characters of these tests."""

from PIL import Image, ImageDraw, ImageFont

from tests.helpers import HELD_OUT, ROOT, box, rrc_line

FONTS = ROOT / "tests/fonts"
LINES = {
    "simplified": "这本书的价格是128元，请用 Debian 系统。",
    "traditional": "使用者名稱，不超過十個字。",
    "japanese": "「ファイル」メニューから、設定を開きます。",
    "korean": "문서를 설치하고, Linux를 설치하다.",
}
COLUMNS = ["春の朝に山の花を見た", "川の水を見に行きたい", "明日は海に行きたい"]


def _face(size):
    return ImageFont.truetype(FONTS / "sans.otf", size, layout_engine=ImageFont.Layout.BASIC)


def page(lines, size=22):
    image = Image.new("RGB", (30 * size, 60 + 2 * size * len(lines)), "white")
    for row, text in enumerate(lines):
        ImageDraw.Draw(image).text((30, 30 + round(1.7 * size) * row), text, "black", _face(size))
    return image


def columns(texts, size=28):
    image = Image.new("RGB", (640, 520), "white")
    for number, text in enumerate(texts):
        for row, character in enumerate(text):
            ImageDraw.Draw(image).text(
                (400 - 2 * size * number, 40 + size * row), character, "black", _face(size), "mm"
            )
    return image


def write_labelled_folder(folder):
    """Each picture has a line with a character that the shipped reader lacks, and a column outlined as it stands."""
    folder.mkdir()
    for name in ("sign0", "sign2", HELD_OUT):
        image = columns(COLUMNS[:1])
        ImageDraw.Draw(image).text((30, 60), "北京龘大学", "black", _face(30), "lm")
        image.save(folder / f"{name}.png")
        labels = [box("北京龘大学", 28, 44, 182, 78), box(COLUMNS[0], 384, 26, 416, 28 + 28 * len(COLUMNS[0]))]
        (folder / f"{name}.txt").write_text("".join(rrc_line(label) + "\n" for label in labels), "utf-8")
    return folder
