"""Whether the hyphen at a line's end broke a word, or belongs to it."""

import re
from collections.abc import Sequence
from functools import cached_property

from cfts_jax.prose.vocabulary import is_common
from cfts_jax.wide_characters import is_unspaced

WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN, _CONTINUED = re.compile(r"([^\W\d_]+)-$"), re.compile(r"[^\W\d_]+")
_RUNS_ON = re.compile(r"\S-$|\w[/—]$")


class Hyphens:
    """A page's own spellings come first, and then the common words. In doubt, a hyphen stays."""

    def __init__(self, page: Sequence[str]) -> None:
        self._page = page

    def joined(self, last: str, first: str) -> tuple[str, str]:
        """The words on either side of a line break, as they stand in running text."""
        head, tail = _BROKEN.search(last), _CONTINUED.match(first)
        if head and tail and self._is_one_word(head[1], tail[0]):
            return last[:-1], first
        runs_on = _RUNS_ON.search(last) or any(map(is_unspaced, last[-1:] + first[:1]))
        return last, first if runs_on else " " + first

    def _is_one_word(self, head: str, tail: str) -> bool:
        whole, hyphenated = (head + tail).casefold(), f"{head}-{tail}".casefold()
        if hyphenated in self._spellings:
            return False
        if whole in self._spellings:
            return True
        return head[-1].isupper() >= tail[0].isupper() and is_common(whole) and not is_common(hyphenated)

    @cached_property
    def _spellings(self) -> set[str]:
        return set(WORD.findall(" ".join(self._page).casefold()))
