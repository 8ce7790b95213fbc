"""Running text: prose in each language, and code of each kind. A tenth of the documents is held out."""

import random
import re
import zlib
from collections.abc import Callable, Container, Iterable, Iterator
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path

from preparation import documents
from preparation.debian import files_in

Reader = Callable[[Path], list[str]]
Genre = tuple[list[Path], Reader]

OFFICE_LANGUAGES = (
    "ar ast be bg br bs ca cs cy da de el eo es et eu fa fi fr ga gd gl he hi hr hu is it ja kk ko lt lv mk nb nl nn "
    "oc pl pt pt_BR ro ru sk sl sr sv th tr uk vi zh_CN zh_TW"
).split()
LANGUAGES = [*OFFICE_LANGUAGES, *"az fo fur fy hsb lb sq sr@latin".split()]
OFFICE_HELP = "cs da el es et eu fi fr hi it ja ko nl pl pt ru sk sl tr vi zh_CN zh_TW".split()
CATALOGUES = (
    "libgtk-3-common libgtk2.0-common libglib2.0-data nautilus-data gnome-control-center-data gnome-shell-common "
    "evince-common gedit-common gsettings-desktop-schemas python3-django coreutils cinnamon-l10n"
)
# Named one by one, since some of the other collections are offensive.
FORTUNES = {
    "en": "literature science wisdom education computers food pets sports news medicine humorists work",
    "bg": "bgauthors history bgproverb intauthors intproverb",
    "cs": "prislovi wikiquote jerome chesterton murphy wodehouse parkinson citace",
    "de": "sprichworte zitate anekdoten murphy wusstensie kuchen hauptgericht",
    "es": "ciencia.fortunes arte.fortunes sabiduria.fortunes amistad.fortunes libertad.fortunes vida.fortunes",
    "ga": "proverbs",
    "it": "adams leggi computer",
    "pl": "seneka bajki puchatek stachura zen nauka pratchett",
    "ru": "book education friendship knowledge time work art truth murphy do_you_know success",
}
MANUALS = "coreutils curl rsync tar findutils util-linux iproute2 openssh-client openssl systemd grep wget manpages"
MORE_MANUALS = "ffmpeg gpg iptables lvm2 network-manager nmap podman sox tcpdump xz-utils"
CODE = {
    "c": ("zlib1g-dev libcurl4-doc libpng-dev linux-libc-dev", "*.c", "if_*.h"),
    "cpp": ("googletest nlohmann-json3-dev libcli11-dev libeigen3-dev", "*.cc", "*.hpp", "*Matrix*.h"),
    "python": ("python3-flask python3-requests python3-rich python3-networkx python3-django", "*.py"),
    "javascript": ("node-express node-axios node-ws node-ajv node-d3-shape", "*.js", "*.ts"),
    "java": ("tomcat10-examples swig4.0-examples", "*.java"),
    "rust": ("librust-serde-json-dev librust-clap-dev librust-rayon-dev", "*.rs"),
    "go": ("golang-github-spf13-cobra-dev golang-github-gin-gonic-gin-dev", "*.go"),
    "shell": ("bash-completion dracut-core", "*.sh", "completions/[a-f]*"),
    "sql": ("postgresql-15 roundcube-core icinga2-ido-mysql", "*.sql"),
    "markup": ("tomcat10-examples python3-django libglib2.0-dev-bin gsettings-desktop-schemas", "*.html", "*.xml"),
    "css": (
        "python3-django libjs-bootstrap5 libjs-jquery-ui sphinx-rtd-theme-common libreoffice-help-common "
        "roundcube-core",
        "*.css",
        "*.scss",
    ),
    "settings": (
        "ansible-core systemd node-ajv node-axios node-express librust-clap-dev librust-rayon-dev roundcube-core",
        *("*.json", "*.yml", "*.toml", "*.service", "*.conf"),
    ),
    "make": ("swig4.0-examples automake dpkg-dev bmake", "Makefile*", "*.mk", "*.am"),
    "latex": ("texlive-latex-base pari-doc", "*.tex", "*.cls"),
}
PROSE_BYTES, CODE_BYTES = 600_000, 300_000
HELD_OUT = 10  # one document in so many

_WORD = re.compile(r"[a-z]{4,}|[^\W\d_a-z]")  # a letter beyond ASCII counts as a word that is not English
_ENGLISH = re.compile(r"\b(the|and|with|you|your|this|that|which|from|when|should|cannot|selected)\b", re.IGNORECASE)


def prepare(data: Path, validation: Path, cache: Path) -> None:
    def write(name: str, genres: list[Genre], size: int, keep: Callable[[Iterable[str]], Iterable[str]]) -> None:
        for root, held_out, most in ((data, False, size), (validation, True, size // HELD_OUT)):
            lines = keep(lines_of(genres, held_out))
            write_lines(root / "text" / f"{name}.txt", lines, most)

    english: set[str] = set()
    for name, genre in _english(cache).items():
        write(f"prose/en_{name}", [genre], PROSE_BYTES, partial(_prose, seen=english))
    vocabulary = {word for word in _WORD.findall(" ".join(english).lower()) if word.isascii()}
    for language in LANGUAGES:
        keep = partial(_prose, seen=set(english), english=vocabulary)
        write(f"prose/{language}", translations(language, cache), PROSE_BYTES, keep)
    for kind, (packages, *patterns) in CODE.items():
        write(f"code/{kind}", [(files_in(packages, cache, *patterns), documents.source_code)], CODE_BYTES, iter)
    for kind, genre in _terminal(cache).items():
        write(f"code/{kind}", [genre], CODE_BYTES, partial(_unseen, seen=set()))


def _terminal(cache: Path) -> dict[str, Genre]:
    return {
        "commands": (files_in(f"{MANUALS} {MORE_MANUALS}", cache, "man[18]/*.gz"), documents.commands),
        "logs": (files_in("fail2ban", cache, "logs/*"), documents.records),
        "checksums": (files_in(f"{MANUALS} {MORE_MANUALS} {CATALOGUES}", cache, "md5sums"), documents.records),
    }


def _english(cache: Path) -> dict[str, Genre]:
    return {
        "help": (files_in("gnome-user-docs", cache, "help/C/*/*.page"), documents.mallard),
        "office": (files_in("libreoffice-help-en-us", cache, "text/**/*.html"), documents.office_help),
        "interface": (_catalogues("de", cache), partial(documents.catalogue, originals=True)),
        "manuals": (files_in(MANUALS, cache, "man/man[1578]/*.gz"), documents.manual),
        "perl": (files_in("perl-doc", cache, "perl*.pod"), documents.pod),
        "sayings": (_fortunes("en", cache), documents.fortunes),
    }


def translations(language: str, cache: Path) -> list[Genre]:
    help_package = _office("help", language) if language in OFFICE_HELP else ""
    return [
        (_catalogues(language, cache), documents.catalogue),
        (files_in("gnome-user-docs", cache, f"help/{language}/*/*.page"), documents.mallard),
        (files_in(help_package, cache, "text/**/*.html"), documents.office_help),
        (_fortunes(language, cache), documents.fortunes),
    ]


def _office(part: str, language: str) -> str:
    return f"libreoffice-{part}-{language.lower().replace('_', '-')}"


def _catalogues(language: str, cache: Path) -> list[Path]:
    packages = CATALOGUES + (f" {_office('l10n', language)}" if language in OFFICE_LANGUAGES else "")
    return [file for file in files_in(packages, cache, "*.mo") if file.parts[-3] == language]


def _fortunes(language: str, cache: Path) -> list[Path]:
    packages = "fortunes fortunes-min" if language == "en" else f"fortunes-{language}"
    return files_in(packages, cache, *FORTUNES[language].split()) if language in FORTUNES else []


def lines_of(genres: list[Genre], held_out: bool) -> Iterator[str]:
    """From each genre in turn, so that all have a part in a file of limited size."""

    def of(files: list[Path], read: Reader) -> Iterator[str]:
        # By name alone, which a document shares with its translations.
        files = [file for file in files if (zlib.crc32(_name(file).encode()) % HELD_OUT == 0) == held_out]
        for file in random.Random(0).sample(files, len(files)):
            lines = read(file)
            yield from lines[:: 1 + len(lines) // 1500]  # no document takes the room of all the others

    return filter(None, chain.from_iterable(zip_longest(*(of(*genre) for genre in genres))))


def _name(file: Path) -> str:
    return file.parts[-3] if file.name == "md5sums" else file.name


def _unseen(lines: Iterable[str], seen: set[str]) -> Iterator[str]:
    for line in lines:
        if line not in seen:
            seen.add(line)
            yield line


def _prose(lines: Iterable[str], seen: set[str], english: Container[str] = ()) -> Iterator[str]:
    """Without the lines that are mostly words of `english`, which a translator has left."""
    for line in _unseen(map(documents.tidy, lines), seen):
        words = _WORD.findall(line.lower())
        is_english = sum(word in english for word in words) > 0.7 * len(words) or (english and _ENGLISH.search(line))
        if re.search(r"[^\W\d]{2}", line) and not is_english:
            yield line


def write_lines(file: Path, lines: Iterable[str], most_bytes: int) -> None:
    content = bytearray()
    for line in lines:
        if "\ufffd" not in line:
            content += f"{line}\n".encode()
        if len(content) >= most_bytes:
            break
    if content:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
