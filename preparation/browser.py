"""Headless Chromium, driven through a pipe, with only the fonts that it is given."""

import base64
import json
import math
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from xml.sax.saxutils import escape

from cfts_jax.arrays import Rgb
from cfts_jax.inputs.images import load_image
from preparation.words import Character

_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync "
    "--disable-component-update --hide-scrollbars --remote-debugging-pipe"
).split()
_FONT_SETTINGS = """<fontconfig>{folders}<cachedir>{cache}</cachedir><match target="font">
<edit name="hintstyle"><const>hint{hinting}</const></edit><edit name="rgba"><const>{subpixels}</const></edit>
<edit name="lcdfilter"><const>lcddefault</const></edit><edit name="embeddedbitmap"><bool>false</bool></edit>
</match></fontconfig>"""


@dataclass(frozen=True)
class Display:
    scale: float
    hinting: str  # none, slight or full
    subpixels: str  # none, rgb or bgr


class Browser:
    def __init__(self, commands: IO[bytes], replies: IO[bytes], scale: float, environment: dict[str, str]) -> None:
        self._commands, self._replies, self.scale, self._environment = commands, replies, scale, environment
        self._address: dict[str, str] = {}
        self._tab = self._call("Target.createTarget", url="about:blank")["targetId"]
        self._address = self._call("Target.attachToTarget", targetId=self._tab, flatten=True)

    def _call(self, method: str, **parameters: Any) -> Any:
        self._commands.write(json.dumps({"id": 1, "method": method, "params": parameters} | self._address).encode())
        self._commands.write(b"\0")
        self._commands.flush()
        for line in self._replies:
            if "error" in (reply := json.loads(line)):
                raise RuntimeError(f"Chromium refused {method}: {reply['error']}")
            if "id" in reply:
                return reply["result"]
        raise RuntimeError("Chromium did not start, or has stopped")

    def families(self, language: str) -> set[str]:
        """Those that have all the letters of a language, as fontconfig names it."""
        command = ["fc-list", "--format=%{family[0]}\n", f":lang={language}"]
        return set(subprocess.check_output(command, env=self._environment, text=True).splitlines())

    def show(self, page: str, width: int) -> tuple[Rgb, list[Character]]:
        """The whole page, however long. `width` is in CSS pixels."""
        self._resize(width, 600)
        self._call("Page.setDocumentContent", frameId=self._tab, html=page)
        script = Path(__file__).with_name("characters.js").read_text()
        layout = self._call("Runtime.evaluate", expression=script, returnByValue=True)["result"]["value"]
        self._resize(width, math.ceil(layout["height"]))
        picture = base64.b64decode(self._call("Page.captureScreenshot", optimizeForSpeed=True)["data"])
        scale = self.scale
        characters = [
            Character(text, left * scale, right * scale, baseline * scale, size * scale, after_space)
            for text, left, right, baseline, size, after_space in layout["characters"]
        ]
        return load_image(picture), characters

    def _resize(self, width: int, height: int) -> None:
        self._call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=0, mobile=False)


@contextmanager
def chromium(display: Display, fonts: Sequence[Path], cache: Path) -> Iterator[Browser]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        folders = "".join(f"<dir>{escape(str(folder.resolve()))}</dir>" for folder in fonts)
        settings = Path(profile, "fonts.conf")
        font_cache = escape(str(cache.resolve() / "font-cache"))
        settings.write_text(_FONT_SETTINGS.format(folders=folders, cache=font_cache, **vars(display)))
        environment = os.environ | {"FONTCONFIG_FILE": str(settings)}
        flags = [*_FLAGS, f"--user-data-dir={profile}", f"--force-device-scale-factor={display.scale}"]
        flags += [f"--font-render-hinting={display.hinting}"]
        flags += ["--disable-lcd-text" if display.subpixels == "none" else "--enable-lcd-text"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        # Chromium reads descriptor 3 and writes to 4, and ends each message with a null.
        command = ["sh", "-c", r"""chromium "$@" 3<&0 4>&1 >/dev/null 2>&1 | stdbuf -o0 tr '\0' '\n'""", "sh", *flags]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as process:
            assert process.stdin
            assert process.stdout
            try:
                yield Browser(process.stdin, process.stdout, display.scale, environment)
            finally:
                process.stdin.close()  # which ends it
