"""The few families in which most screens and pages are set, and their free twins."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from cfts_jax.synth.fonts import Font

# How the names of a group begin, and its weight. Monospaced faces are drawn from apart from the rest.
GROUPS = {
    "Arial|Helvetica|Liberation Sans|Arimo|Nimbus Sans|TeX Gyre Heros|FreeSans": 16,
    "Times|Liberation Serif|Tinos|Nimbus Roman|TeX Gyre Termes|FreeSerif|STIX": 10,
    "Courier|Liberation Mono|Cousine|Nimbus Mono|TeX Gyre Cursor|FreeMono": 16,
    "CMU (Serif|Sans|Typewriter Text)|Latin Modern (Roman|Sans|Mono)": 14,
    "Segoe|Open Sans|Noto (Sans|Mono)": 10,
    "DejaVu Sans|Verdana|Tahoma|Menlo|Hack": 9,
    "Georgia|Gelasio|DejaVu Serif|Noto Serif|PT Serif|Source Serif|Cambria|Caladea": 7,
    "Calibri|Carlito|Lato|Consolas|Inconsolata": 6,
    "Roboto|Inter |JetBrains": 9,
    "Source (Sans|Code)|Ubuntu|Cantarell|Fira|IBM Plex|PT (Sans|Mono)|Montserrat": 10,
    "C059|P052|TeX Gyre|Linux Libertine|EB Garamond|Libre Baskerville|OCR": 6,
}
EAST_ASIAN_GROUPS = {
    "Noto Sans CJK|Source Han Sans": 40,
    "Noto Serif CJK|Source Han Serif": 15,
    "WenQuanYi|Droid Sans Fallback|Microsoft (Ya|Jheng)Hei|PingFang|SimHei|cwTeXHei": 14,
    "AR PL|TW-Sung|N?SimSun|P?MingLiU|cwTeXFang": 11,
    "IPA|Takao|MS P?(Gothic|Mincho)|Ume ": 16,
    "VL |M PLUS|MigMix|BIZ |Motoya|Meiryo|Yu |Hiragino": 11,
    "Nanum ?(Barun ?)?(Gothic|Myeongjo)|Malgun|Apple SD": 22,
    "Un ?(Dotum|Batang)|Baekmuk (Batang|Dotum|Gulim)|Batang|Dotum|Gulim": 12,
}
STYLES = {"Italic|Oblique|Slanted": 0.25, "Bold": 0.4, "Black|Heavy|Thin|Hairline|Light|Condensed|Narrow|Math": 0.15}


def everyday_group(name: str, shares: Mapping[str, float] = GROUPS) -> str | None:
    return next((group for group in shares if re.match(group, name)), None)


def everyday_weights(fonts: Sequence[Font], shares: Mapping[str, float] = GROUPS) -> dict[Font, float]:
    """Of those that are everyday faces. A group's weight is shared out, with most for its plain styles."""
    groups: dict[str, dict[Font, float]] = defaultdict(dict)
    for font in fonts:
        if group := everyday_group(font.name, shares):
            groups[group][font] = min(
                (each for style, each in STYLES.items() if re.search(style, font.name)), default=1
            )
    return {
        font: shares[group] * weight / sum(members.values())
        for group, members in groups.items()
        for font, weight in members.items()
    }
