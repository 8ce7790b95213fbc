"""Random web pages of real text. All that looks like text is in the DOM: list markers and fields' values too."""

import colorsys
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

RIGHT_TO_LEFT = ("ar", "fa", "he")
_LEXERS = {"markup": "html", "settings": "yaml", "commands": "console", "logs": "text", "checksums": "text"}
_CODE_STYLES = {
    False: "default friendly tango vs xcode emacs autumn".split(),
    True: "monokai github-dark one-dark dracula native gruvbox-dark".split(),
}
# Ranges without letters, digits or signs that print has too.
_ICONS = {
    "FontAwesome": [
        (0xF002, 0xF00B),
        (0xF011, 0xF01E),
        (0xF021, 0xF028),
        (0xF02B, 0xF030),
        (0xF040, 0xF04E),
        (0xF0C0, 0xF0CA),
    ],
    "Material Icons": [(0xE2C2, 0xE2C4), (0xE30A, 0xE30C), (0xE853, 0xE86E), (0xE875, 0xE886), (0xE88A, 0xE8B6)],
}
_TERMINALS = ["#000 #ccc #5f5", "#300a24 #fff #8ae234", "#fff #000 #00a", "#012456 #eee #ff0"]  # paper, ink, prompt
_KEYS = "0123456789" * 2 + "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghkmnpqrstxyz+=%?#@&<>/*$€()" + "\u00d7\u00f7\u2212"
_UNITS = "% ms s kB MB GB px kg km/h °C m² µs € £ V Hz".split()
_STYLE = """
* {{ box-sizing: border-box; font-variant-ligatures: no-contextual }}
body {{ margin: 0; padding: .6em {margin}em; background: {paper}; color: {ink}; font: {size}px/{leading} {body};
  overflow-wrap: anywhere }}
h2, h3 {{ font-family: {heading}; color: {heading_ink}; margin: .6em 0 .3em; line-height: 1.25 }}
h2 {{ font-size: 1.5em }} h3 {{ font-size: 1.15em }} p {{ margin: .6em 0; text-align: {align} }}
a {{ color: {accent}; text-decoration: {underline} }} mark {{ background: {accent}; color: {paper} }}
pre, code {{ font-family: {mono}; font-variant-ligatures: none; font-size: {code_size}px }}
code {{ background: {code_paper}; padding: 0 {code_padding}em; border-radius: 3px }}
pre {{ white-space: pre-wrap; margin: .6em 0; padding: .6em; line-height: {code_leading} }}
table {{ border-collapse: collapse; margin: .6em 0; width: {table_width} }} th {{ background: {panel} }}
td, th {{ border{rules}: 1px solid {rule}; padding: {padding}em .6em; text-align: start }}
tr:nth-child(odd) {{ background: {stripe} }}
.row {{ display: flex; flex-wrap: wrap; gap: .4em {gap}em; align-items: center; margin: .5em 0 }}
.item {{ display: flex; gap: .6em; align-items: baseline; margin: {padding}em .8em }} .item > * {{ flex: none }}
.item > :last-child {{ flex: 1 }} .columns {{ display: flex; gap: 2em }} .columns > * {{ flex: 1; min-width: 0 }}
.panel {{ background: {panel}; padding: .4em .8em; border-radius: {radius}px }} .faint {{ color: {faint} }}
button, .field {{ font: inherit; color: inherit; border: 1px solid {rule}; border-radius: {radius}px;
  padding: {padding}em .7em; background: {panel} }}
.field {{ min-width: 9em; background: none }} .main {{ background: {accent}; color: {paper}; border: none }}
.menu {{ max-width: 28em; margin: .5em 0 }} .menu .row {{ margin: .2em 0 }}
.icon {{ display: inline-block; font-size: {icon_size}em; line-height: 1; font-style: normal }}
.icon::before {{ content: attr(title) }}
"""


@dataclass(frozen=True)
class Prose:
    language: str
    paragraphs: list[str]
    phrases: list[str]

    @classmethod
    def of(cls, language: str, lines: Sequence[str]) -> "Prose":
        sizes = [(line, len(line.encode())) for line in lines]
        return cls(language, [line for line, size in sizes if 70 < size < 700], [x for x, size in sizes if size < 36])


@dataclass(frozen=True)
class Faces:
    """Families, the likelier ones several times."""

    text: Sequence[str]
    monospaced: Sequence[str]


def _row(content: str) -> str:
    return f"<div class=row>{content}</div>"


class WebPage:
    """`size` is the body's type size and `width` the window's, in CSS pixels."""

    def __init__(self, rng: random.Random, prose: Prose, code: dict[str, list[str]], size: float, width: int) -> None:
        self._rng, self._prose, self._code, self._size, self._width = rng, prose, code, size, width
        self._dark = rng.random() < 0.3
        self._icons = rng.choice(list(_ICONS))

    def html(self, kind: str, faces: Faces, blocks: int) -> str:
        rng = self._rng
        makers: dict[str, list[Callable[[], str]]] = {
            "article": [*[self._paragraph] * 5, self._heading, self._list, self._list, self._table],
            "manual": [*[self._paragraph] * 3, self._heading, self._listing, self._list],
            "code": [self._listing],
            "terminal": [self._terminal],
            "application": [self._toolbar, self._form, self._menu, self._keys, self._table, self._paragraph],
        }

        def column(count: int) -> str:
            return "<div>" + "".join(rng.choice(makers[kind])() for _ in range(count)) + "</div>"

        if kind == "application" and self._width > 50 * self._size:
            body = f"<div class=columns>{column(blocks)}{column(blocks)}</div>"
        else:
            body = column(1 + blocks // 4 if kind in ("code", "terminal") else blocks)
        body = self._toolbar() + body if rng.random() < 0.5 else body
        language = self._prose.language.partition("@")[0].replace("_", "-")
        direction = "rtl" if language in RIGHT_TO_LEFT else "ltr"
        return f"<!doctype html><style>{self._style(faces)}</style><body lang={language} dir={direction}>{body}"

    def _colour(self, lightest: float, darkest: float, saturation: float) -> str:
        """The lightnesses are those of a light page."""
        lightness = self._rng.uniform(darkest, lightest)
        lightness = 1.06 - 0.96 * lightness if self._dark else lightness
        colour = colorsys.hls_to_rgb(self._rng.random(), min(lightness, 1), saturation)
        return "#" + bytes(round(255 * value) for value in colour).hex()

    def _style(self, faces: Faces) -> str:
        choice, uniform, colour = self._rng.choice, self._rng.uniform, self._colour
        ink, accent, panel = colour(0.28, 0.02, 0.1), colour(0.4, 0.3, 0.8), colour(0.95, 0.86, uniform(0, 0.4))
        body = choice(faces.text)
        return _STYLE.format(
            body=f"'{body}', 'Noto Sans'",
            heading=f"'{choice([body, choice(faces.text)])}', 'Noto Sans'",
            mono=f"'{choice(faces.monospaced)}', 'DejaVu Sans Mono'",
            size=self._size,
            code_size=max(self._size * choice([0.88, 0.94, 1]), min(self._size, 11)),
            icon_size=uniform(1, 1.6),
            leading=uniform(1.15, 1.65),
            code_leading=uniform(1.15, 1.5),
            paper=choice([colour(1, 1, 0), colour(1, 0.93, uniform(0, 0.5))]),
            ink=ink,
            heading_ink=choice([ink, accent]),
            faint=colour(0.55, 0.4, 0.05),
            accent=accent,
            panel=panel,
            stripe=choice([panel, "none"]),
            code_paper=choice([panel, "none"]),
            rule=colour(0.82, 0.4, 0.05),
            rules=choice(["", "-bottom"]),
            underline=choice(["underline", "none"]),
            align=choice(["start"] * 5 + ["justify"]),
            table_width=choice(["auto", "100%"]),
            margin=uniform(0.3, 2.5),
            padding=uniform(0.1, 0.45),
            code_padding=choice([0, 0.15]),
            gap=uniform(0.7, 1.8),
            radius=choice([0, 3, 6, 12]),
        )

    def _several(self, make: Callable[[], str], least: int, most: int) -> str:
        return "".join(make() for _ in range(self._rng.randint(least, most)))

    def _phrase(self) -> str:
        phrase = self._rng.choice(self._prose.phrases)
        return escape(phrase.upper() if self._rng.random() < 0.05 else phrase)

    def _icon(self) -> str:
        sign = chr(self._rng.randint(*self._rng.choice(_ICONS[self._icons])))
        return f"""<i class=icon style="font-family: '{self._icons}'" title={sign}></i>"""

    def _code_lines(self, kinds: Sequence[str], count: int) -> tuple[str, list[str]]:
        lines = self._code[kind := self._rng.choice(kinds)]
        return kind, lines[self._rng.randrange(max(1, len(lines) - count)) :][:count]

    def _code_word(self) -> str:
        words = " ".join(self._code_lines(list(self._code), 4)[1]).split()
        return escape(self._rng.choice([word for word in words if 2 < len(word) < 28] or ["0"]))

    def _value(self, kind: int) -> str:
        number, choice = self._rng.randint, self._rng.choice
        amount = self._rng.lognormvariate(4, 3)
        return [
            f"{amount:,.{number(0, 2)}f}",
            f"{amount:.{number(0, 2)}f} {choice(_UNITS)}".replace(".", choice(".,")),
            choice("$€£¥₹+-±~<≥") + f"{amount:.2f}",
            f"{number(1970, 2040)}-{number(1, 12):02}-{number(1, 28):02} {number(0, 23):02}:{number(0, 59):02}",
            f"{self._rng.getrandbits(choice([28, 48])):x}",
            str(number(0, 12)),
            f"<code>{self._code_word()}</code>",
            self._phrase(),
        ][min(kind, 7)]

    def _sentences(self) -> str:
        rng, parts = self._rng, []
        words = [escape(word) for word in rng.choice(self._prose.paragraphs).split()]
        while words:
            count = rng.randint(1, 4)
            run, words = " ".join(words[:count]), words[count:]
            if rng.random() < 0.13:
                tag = rng.choice("a a a a b b i i mark".split())
                run = f"<{tag}>{run}</{tag}>"
            elif rng.random() < 0.05:
                run += f" <code>{self._code_word()}</code>{rng.choice(['', '', ',', '.'])}"
            elif rng.random() < 0.025:
                run = rng.choice(["“{}”", "\u2018{}\u2019", "„{}“", "«{}»", "{} —", "{} \u2013", "({})"]).format(run)
            parts.append(run)
        return " ".join(parts) + " "

    def _paragraph(self) -> str:
        look = self._rng.choice(["plain"] * 7 + ["faint", "panel"])
        return f"<p class={look}>{self._several(self._sentences, 1, 3)}</p>"

    def _heading(self) -> str:
        tag, number = self._rng.choice(["h2", "h3"]), f"{self._rng.randint(1, 12)}.{self._rng.randint(1, 9)}"
        return f"<{tag}>{self._rng.choice(['', number])} {self._phrase()}</{tag}>{self._paragraph()}"

    def _list(self) -> str:
        marker = self._rng.choice(["•", "•", "\u2013", "{}.", "{})", "[{}]"])
        make = self._rng.choice([self._sentences, self._phrase])
        numbers = range(1, self._rng.randint(3, 6))
        return "".join(f"<div class=item><div>{marker.format(each)}</div><div>{make()}</div></div>" for each in numbers)

    def _table(self) -> str:
        kinds = [7, *(self._rng.randint(0, 8) for _ in range(self._rng.randint(1, 3)))]
        rows = self._several(lambda: "<tr>" + "".join(f"<td>{self._value(kind)}" for kind in kinds), 2, 6)
        return f"<table><tr>{''.join(f'<th>{self._phrase()}' for _ in kinds)}{rows}</table>"

    def _listing(self) -> str:
        kind, lines = self._code_lines(list(self._code), self._rng.randint(6, 18))
        colours = HtmlFormatter(nowrap=True, noclasses=True, style=self._rng.choice(_CODE_STYLES[self._dark]))
        colours.class2style.pop("err", None)  # an excerpt often starts within a comment or a string
        colours.ttype2class = {token: name for token, name in colours.ttype2class.items() if name != "err"}
        lines = highlight("\n".join(lines), get_lexer_by_name(_LEXERS.get(kind, kind)), colours).splitlines()
        if self._rng.random() < 0.3:
            numbered = enumerate(lines, self._rng.randint(1, 300))
            lines = [f"<span class=faint>{number:3}</span>  {line}" for number, line in numbered]
        return f"<pre dir=ltr style='background: {colours.style.background_color}'>" + "\n".join(lines) + "</pre>"

    def _terminal(self) -> str:
        rng = self._rng
        prompt = rng.choice(["$", "#", "%", ">", "user@host:~$", "[root@db1 etc]#", "C:\\Users\\me>"])
        paper, ink, accent = rng.choice(_TERMINALS).split()

        def exchange() -> str:
            command = self._code_lines(["commands"], 1)[1][0].removeprefix("$ ")
            output = self._code_lines(["logs", "checksums", "commands", "settings", "shell"], rng.randint(1, 6))[1]
            return f"<b style='color: {accent}'>{escape(prompt)}</b> " + escape("\n".join([command, *output, ""]))

        style = f"background: {paper}; color: {ink}; line-height: {rng.uniform(1.05, 1.25)}; word-break: break-all"
        return f"<pre dir=ltr style='{style}'>{self._several(exchange, 3, 5)}</pre>"

    def _button(self, content: str) -> str:
        return f"<button class={self._rng.choice(['plain', 'plain', 'main'])}>{content}</button>"

    def _toolbar(self) -> str:
        def item() -> str:
            icon, name = self._icon(), f"<div>{self._phrase()}</div>"
            return self._rng.choice([icon, name, name, icon + name, self._button(icon), self._button(self._phrase())])

        return f"<div class='row panel'>{self._several(item, 4, 9)}</div>"

    def _keys(self) -> str:
        return _row(self._several(lambda: self._button(escape(self._rng.choice(_KEYS))), 4, 14))

    def _form(self) -> str:
        def field() -> str:
            name, checked = f"<div>{self._phrase()}</div>", self._rng.choice(["", "checked"])
            tick = f"<input type={self._rng.choice(['checkbox', 'radio'])} {checked}>{name}"
            entry = f"{name}<div class=field>{self._value(self._rng.randint(0, 9))}</div>"
            return _row(self._rng.choice([tick, entry, entry + self._icon(), f"{name}<input type=range>"]))

        return self._several(field, 2, 4) + _row(self._several(lambda: self._button(self._phrase()), 1, 3))

    def _menu(self) -> str:
        def entry() -> str:
            keys = self._rng.choice(["Ctrl+", "Alt+", "Ctrl+Shift+"]) + self._rng.choice(_KEYS[10:46])
            shortcut = f"<div class=faint style='text-align: end'>{self._rng.choice(['', keys])}</div>"
            return _row(f"{self._icon()}<div style='flex: 1'>{self._phrase()}</div>{shortcut}")

        return f"<div class='panel menu'>{self._several(entry, 3, 7)}</div>"
