"""SubRip files."""

import re
from collections.abc import Iterable

from cfts_jax.formats.subtitles.cues import Cue

# SubRip has no escapes, so a sign that players would act on becomes its full-width form, which NFKC turns back.
MARKUP = re.compile(r"<(?=.*>|[/\w])|[{}]|\\(?=[Nnh])|(?<=--)>|&(?=#?\w+;)", re.DOTALL)
TO_FULL_WIDTH = 0xFEE0


def as_srt(cues: Iterable[Cue]) -> str:
    return "".join(
        f"{number}\n{_time(cue.start)} --> {_time(cue.end)}\n{_as_text(cue.text)}\n\n"
        for number, cue in enumerate(cues, 1)
    )


def _as_text(text: str) -> str:
    return MARKUP.sub(lambda sign: chr(ord(sign[0]) + TO_FULL_WIDTH), text)


def _time(seconds: float) -> str:
    whole, milliseconds = divmod(round(1000 * seconds), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02},{milliseconds:03}"
