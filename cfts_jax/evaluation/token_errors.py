"""What is commonly misread, where the truth is plain text and there are no places to go by."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from cfts_jax.evaluation.tables import markdown
from cfts_jax.scoring.exact_f1 import tokens
from cfts_jax.scoring.texts import Texts

SHOWN = 25
LONGEST_PHRASE = 4  # tokens; a longer stretch that differs is lost or invented text, not a split or a merge

Mistake = tuple[str, str]  # the truth, and what was read


def wrong_tokens(truths: Texts, results: Texts) -> Counter[Mistake]:
    return Counter(
        mistake for name, truth in truths.items() for mistake in _mistakes(tokens(truth), tokens(results.get(name, "")))
    )


def wrong_characters(mistakes: Counter[Mistake]) -> Counter[Mistake]:
    """Within the tokens that were found but misread."""
    return Counter(
        (truth[true_part], read[read_part])
        for truth, read in mistakes.elements()
        if truth and read
        for true_part, read_part in _differences(truth, read)
    )


def commonest(mistakes: Counter[Mistake]) -> str:
    tables = []
    for title, counts in (("True tokens", mistakes), ("True characters", wrong_characters(mistakes))):
        rows = [(count, *map(_as_cell, mistake)) for mistake, count in counts.most_common(SHOWN)]
        tables.append(markdown([(f"Of {counts.total()}", title, "Read as"), *rows]))
    return "\n\n".join(tables)


def _mistakes(truth: list[str], read: list[str]) -> Iterator[Mistake]:
    """As in exact F1, a token that is only out of order is right."""
    missing, surplus = Counter(truth) - Counter(read), Counter(read) - Counter(truth)
    for true_part, read_part in _differences(truth, read):
        lost, added = list(_take(truth[true_part], missing)), list(_take(read[read_part], surplus))
        if len(lost) == len(added):
            yield from zip(lost, added, strict=True)
        elif lost and added and max(len(lost), len(added)) <= LONGEST_PHRASE:
            yield " ".join(lost), " ".join(added)
        else:
            yield from ((token, "") for token in lost)
            yield from (("", token) for token in added)


def _take(candidates: Sequence[str], stock: Counter[str]) -> Iterator[str]:
    for token in candidates:
        if stock[token]:
            stock[token] -= 1
            yield token


def _differences(truth: Sequence[str], read: Sequence[str]) -> Iterator[tuple[slice, slice]]:
    for equal, group in groupby(Levenshtein.opcodes(truth, read), lambda edit: edit.tag == "equal"):
        if not equal:
            edits = list(group)
            yield slice(edits[0].src_start, edits[-1].src_end), slice(edits[0].dest_start, edits[-1].dest_end)


def _as_cell(text: str) -> str:
    return "`" + text.replace("|", r"\|") + "`" if text else "nothing"
