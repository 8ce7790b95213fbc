"""Debian's fonts: those to train on, and a few families that are kept for validation."""

import shutil
from pathlib import Path

from preparation.debian import files_in, unpacked

TRAINING = ["culmus"] + [
    f"fonts-{name}"
    for name in (
        "3270 adf-accanthis adf-baskervald adf-gillius adf-universalis anonymous-pro arphic-ukai arphic-uming b612 "
        "cantarell century-catalogue cmu comic-neue courier-prime croscore crosextra-caladea crosextra-carlito "
        "dejavu-core dejavu-extra dseg ebgaramond firacode font-awesome freefont-otf gfs-artemisia gfs-didot "
        "gfs-neohellenic hack hosny-amiri inconsolata inter ipafont-gothic ipafont-mincho jetbrains-mono kacst lato "
        "league-mono liberation liberation2 linuxlibertine lmodern lohit-deva material-design-icons-iconfont monoid "
        "nanum noto-cjk noto-core noto-mono ocr-a ocr-b oldstandard open-sans opendin osifont oxygen paratype pc "
        "proggy quicksand roadgeek roboto-unhinted routed-gothic sil-gentiumplus stix symbola terminus texgyre "
        "tlwg-garuda-otf tlwg-loma-otf unifont urw-base35 vollkorn wine wqy-microhei"
    ).split()
]
HELD_OUT = [f"fonts-{name}" for name in "clear-sans fantasque-sans go junicode manrope mononoki sil-charis".split()]


def prepare(data: Path, validation: Path, cache: Path) -> None:
    for packages, folder in ((TRAINING, data / "fonts" / "debian"), (HELD_OUT, validation / "fonts")):
        for package in unpacked(packages, cache):
            (folder / package.name).mkdir(parents=True, exist_ok=True)
            for file in files_in(package.name, cache, "*.[tToO][tT][fFcC]"):
                shutil.copy(file, folder / package.name)
