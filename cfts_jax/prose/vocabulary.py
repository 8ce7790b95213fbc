"""A Bloom filter of common words in Europe's languages. It says whether a spelling is one, and holds no text."""

import hashlib
import struct
from collections.abc import Collection
from functools import cache
from pathlib import Path

FILE = Path(__file__).with_name("vocabulary.bin")
HASHES, BITS_FOR_A_WORD = 10, 14  # one unknown word in 800 passes for a known one


def is_common(word: str) -> bool:
    table = _table()
    return all(table[bit // 8] >> bit % 8 & 1 for bit in _bits(word, len(table)))


def table_of(words: Collection[str]) -> bytes:
    table = bytearray(len(words) * BITS_FOR_A_WORD // 8)
    for word in words:
        for bit in _bits(word, len(table)):
            table[bit // 8] |= 1 << bit % 8
    return bytes(table)


@cache
def _table() -> bytes:
    return FILE.read_bytes()


def _bits(word: str, size: int) -> list[int]:
    digest = hashlib.blake2b(word.casefold().encode(), digest_size=4 * HASHES).digest()
    return [each % (8 * size) for each in struct.unpack(f"<{HASHES}I", digest)]
