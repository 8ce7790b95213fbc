"""Pictures that follow one another in one stream, as `cat` and FFmpeg's image2pipe give them."""

import re
from collections.abc import Iterator

SIGNATURES = re.compile(rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|BM....\0\0\0\0|P[456]\s", re.DOTALL)
_JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
_JPEG_END = 0xD9
_GAP = rb"(?:\s|#.*\n)+"
_PORTABLE_HEADER = re.compile(rb"P(4|([56]))%b(\d{1,9})%b(\d{1,9})(?(2)%b(\d{1,5}))\s" % (_GAP, _GAP, _GAP))


def split_pictures(content: bytes) -> Iterator[bytes]:
    """Whatever follows a picture and is no picture stays with it, as cameras' trailers do."""
    start = 0
    while start < (end := _end_of(content, start)) and SIGNATURES.match(content, end):
        yield content[start:end]
        start = end
    yield content[start:]


def _end_of(content: bytes, start: int) -> int:
    """Zero where that is not known."""
    match content[start : start + 2]:
        case b"\xff\xd8":
            return _end_of_jpeg(content, start)
        case b"\x89P":
            return _end_of_png(content, start)
        case b"RI":
            return start + 8 + int.from_bytes(content[start + 4 : start + 8], "little")
        case b"BM":
            return start + int.from_bytes(content[start + 2 : start + 6], "little")
    if not (header := _PORTABLE_HEADER.match(content, start)):
        return 0
    kind, width, height, white = header[1], int(header[3]), int(header[4]), int(header[5] or 1)
    row = -(-width // 8) if kind == b"4" else width * (3 if kind == b"6" else 1) * (2 if white > 255 else 1)
    return header.end() + row * height


def _end_of_jpeg(content: bytes, start: int) -> int:
    """With the previews and gain maps that its Multi-Picture segment lists, which are not pictures of their own."""
    place, last_listed = start + 2, 0
    while marker := _JPEG_MARKER.search(content, place):
        place = marker.end()
        if marker[0][1] == _JPEG_END:
            return max(place, last_listed)
        length = int.from_bytes(content[place : place + 2])
        if content[place + 2 : place + 6] == b"MPF\0":
            last_listed = _end_of_listed(content[place + 6 : place + length]) + place + 6
        place += length
    return 0


def _end_of_listed(index: bytes) -> int:
    """From the start of the segment's TIFF directory, whose tag 0xB002 has 16 bytes for each picture."""

    def number(at: int, size: int = 4) -> int:
        return int.from_bytes(index[at : at + size], "little" if index.startswith(b"II") else "big")

    for tag in range(number(4) + 2, len(index), 12)[: number(number(4), 2)]:
        if number(tag, 2) == 0xB002:
            entries = range(number(tag + 8), len(index), 16)[1 : number(tag + 4) // 16]
            return max((number(entry + 4) + number(entry + 8) for entry in entries), default=0)
    return 0


def _end_of_png(content: bytes, start: int) -> int:
    place = start + 8
    while len(head := content[place : place + 8]) == 8 and head[4:].isalpha():
        place += 12 + int.from_bytes(head[:4])
        if head[4:] == b"IEND":
            return place
    return 0
