"""Debian's East Asian faces, each cut down to its own languages, since whole they would fill a gigabyte."""

from pathlib import Path

import uharfbuzz as hb

from cfts_jax.text.east_asian import (
    FRAME_CHARACTERS,
    FULL_WIDTH_FORMS,
    JAPANESE,
    KOREAN,
    SIGNS,
    SIMPLIFIED,
    TRADITIONAL,
    letters_of,
)
from preparation.debian import files_in

SC, TC, JP, KR = (SIMPLIFIED,), (TRADITIONAL,), (JAPANESE,), (KOREAN,)
# A package, a file, the number of a face in it, and its languages. Most that repeat another's outlines are left out.
FACES: list[tuple[str, str, int, tuple[str, ...]]] = [
    *(("noto-cjk", "NotoSansCJK-Regular", *each) for each in enumerate((JP + SC + TC, KR + TC, SC + TC + JP, TC + SC))),
    *(("noto-cjk", "NotoSansCJK-Bold", *each) for each in enumerate((JP + SC, KR, SC, TC))),
    *(("noto-cjk", "NotoSerifCJK-Regular", *each) for each in enumerate((JP + SC, KR, SC, TC))),
    *(("noto-cjk", "NotoSerifCJK-Bold", *each) for each in enumerate((JP, KR, SC, TC))),
    *(("noto-cjk-extra", "NotoSansCJK-Light", *each) for each in enumerate((JP, KR, SC, TC))),
    *(("noto-cjk-extra", "NotoSansCJK-Black", *each) for each in enumerate((JP, KR, SC, TC))),
    ("noto-cjk-extra", "NotoSerifCJK-Black", 2, SC),
    ("wqy-microhei", "wqy-microhei", 0, SC + TC + JP + KR),
    ("wqy-zenhei", "wqy-zenhei", 0, SC + TC + JP + KR),
    ("droid-fallback", "DroidSansFallbackFull", 0, SC + TC + JP),
    ("unifont", "unifont", 0, SC + TC + JP + KR),
    ("arphic-uming", "uming", 0, SC + TC),
    ("arphic-ukai", "ukai", 0, SC + TC),
    ("lxgw-wenkai", "LXGWWenKai-Bold", 0, SC + TC),
    ("smiley-sans", "SmileySans-Oblique", 0, SC),
    ("noto-cjk-extra", "NotoSansCJK-Medium", 2, SC + KR),
    ("noto-cjk-extra", "NotoSerifCJK-Light", 2, SC + JP),
    ("lxgw-wenkai", "LXGWWenKai-Light", 0, SC + JP),
    ("arphic-gbsn00lp", "gbsn00lp", 0, SC),
    ("arphic-gkai00mp", "gkai00mp", 0, SC),
    ("arphic-bsmi00lp", "bsmi00lp", 0, TC),
    ("hanazono", "HanaMinA", 0, SC + JP),
    ("cns11643-kai", "TW-Kai-98_1", 0, TC),
    ("cns11643-sung", "TW-Sung-98_1", 0, TC),
    *((f"cwtex-{name}", f"cw{name}", 0, TC) for name in ("fs", "heib", "yen", "ming")),
]
SINGLE_LANGUAGE = {
    JP: "ipafont-gothic/ipagp ipaexfont-gothic/ipaexg ipaexfont-mincho/ipaexm takao-mincho/TakaoPMincho "
    "vlgothic/VL-Gothic-Regular vlgothic/VL-PGothic-Regular mplus/Mplus1-Medium mplus/Mplus2-ExtraBold "
    "migmix/migmix-2p-bold motoya-l-cedar/MTLc3m motoya-l-maruberi/MTLmr3m morisawa-bizud-gothic/BIZUDPGothic-Regular "
    "morisawa-bizud-gothic/BIZUDGothic-Bold morisawa-bizud-mincho/BIZUDPMincho-Regular horai-umefont/ume-ugo4 "
    "sawarabi-gothic/sawarabi-gothic-medium sawarabi-mincho/sawarabi-mincho-medium horai-umefont/ume-tmo3 "
    "konatu/Konatu kiloji/kiloji yozvox-yozfont-standard-kana/YOzRS_ klee/KleeOne-SemiBold "
    "reggae/ReggaeOne-Regular rocknroll/RocknRollOne-Regular stick/Stick-Regular yusei-magic/YuseiMagic-Regular "
    "dotgothic16/DotGothic16-Regular kouzan-mouhitsu/kouzan-mouhitsu dejima-mincho/dejima-mincho-r227 monapo/monapo",
    KR: "nanum/NanumGothic nanum/NanumGothicBold nanum/NanumBarunGothic nanum/NanumBarunGothicBold nanum/NanumMyeongjo "
    "nanum/NanumMyeongjoBold nanum/NanumSquareR nanum/NanumSquareRoundB nanum/NanumGothicCoding nanum-extra/NanumPen "
    "nanum-extra/NanumSquareEB nanum-extra/NanumBarunpenR nanum-extra/NanumGothicLight naver-d2coding/D2Coding* "
    "unfonts-core/UnBatang unfonts-core/UnDotum unfonts-core/UnDotumBold unfonts-core/UnGraphic unfonts-core/UnDinaru "
    "unfonts-core/UnGungseo unfonts-core/UnPilgi unfonts-extra/UnShinmun unfonts-extra/UnTaza baekmuk/batang "
    "baekmuk/gulim baekmuk/dotum baekmuk/hline alee/Bandal lexi-gulim/LexiGulim lexi-saebom/LexiSaebomR "
    "woowa-bm/BMJUA_ttf woowa-bm/BMDOHYEON_ttf woowa-bm/BMHANNAPro woowa-bm/BMYEONSUNG_ttf",
}
# For the Latin words among them.
LATIN = {
    "dejavu-core": "*.ttf",
    "liberation2": "*.ttf",
    "open-sans": "OpenSans-[RBI]*[rdc].ttf",
    "roboto-unhinted": "Roboto-[RB]*[rd].ttf",
    "crosextra-carlito": "*.ttf",
    "lmodern": "lm[rms]???10-regular.otf",
    "cantarell": "*-Regular.otf",
    "inconsolata": "*.otf",
    "noto-mono": "*.ttf",
    "freefont-otf": "FreeMono.otf",
    "font-awesome": "*.otf",
}
SHARED = (FRAME_CHARACTERS, SIGNS, *FULL_WIDTH_FORMS.values())
STRANGERS = 37  # every so-manyth of the other ideographs and syllables is kept, to teach the unknown character


def prepare(data: Path, cache: Path) -> None:
    (folder := data / "fonts").mkdir(parents=True)
    singles = [(*name.partition("/")[::2], 0, key) for key, names in SINGLE_LANGUAGE.items() for name in names.split()]
    for package, name, number, languages in (*FACES, *singles):
        file, *_ = files_in(f"fonts-{package}", cache, f"{name}.[ot]t[fc]")
        others = range(0xAC00, 0xD7A4, STRANGERS) if languages == KR else range(0x4E00, 0xA000, 2 * STRANGERS)
        characters = "".join((*SHARED, *map(letters_of, languages), *map(chr, others)))
        (folder / f"{file.stem}-{number}.otf").write_bytes(_subset(file, number, characters))
    for package, pattern in LATIN.items():
        for file in files_in(f"fonts-{package}", cache, pattern):
            (folder / file.name).write_bytes(file.read_bytes())


def _subset(file: Path, number: int, characters: str) -> bytes:
    wanted = hb.SubsetInput()
    wanted.unicode_set.update(map(ord, characters))
    # Substitutions would bring along every other region's form of each character.
    wanted.drop_table_tag_set.add(int.from_bytes(b"GSUB"))
    return hb.subset(hb.Face(file.read_bytes(), number), wanted).blob.data
