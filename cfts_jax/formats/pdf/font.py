"""A font for any Unicode that shows nothing: each character has a code of its own, and all share one empty glyph."""

import io
from functools import cache

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pikepdf import Dictionary, Name, Object, Pdf

NAME = "Invisible"
EM, ADVANCE, ASCENT, DESCENT = 1000, 500, 800, -200
BLOCK = 100  # the most entries that one block of a CMap may have
CMAP = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
{}endcmap CMapName currentdict /CMap defineresource pop end end
"""


class InvisibleFont:
    def __init__(self) -> None:
        self._codes: dict[str, int] = {}

    def encode(self, text: str) -> str:
        """As a string of a content stream."""
        return "<" + "".join(f"{self._codes.setdefault(each, len(self._codes) + 1):04X}" for each in text) + ">"

    def add_to(self, document: Pdf) -> Object:
        """Once all text has been encoded."""
        name = Name(f"/{NAME}")
        descriptor = Dictionary(
            Type=Name.FontDescriptor,
            FontName=name,
            FontFile2=document.make_stream(_true_type(), Length1=len(_true_type())),
            FontBBox=[0, DESCENT, ADVANCE, ASCENT],
            Flags=4,  # symbolic
            Ascent=ASCENT,
            Descent=DESCENT,
            CapHeight=ASCENT,
            ItalicAngle=0,
            StemV=0,
        )
        glyphs = Dictionary(
            Type=Name.Font,
            Subtype=Name.CIDFontType2,
            BaseFont=name,
            CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
            FontDescriptor=document.make_indirect(descriptor),
            CIDToGIDMap=document.make_stream(b"\0\1" * (len(self._codes) + 1)),
            DW=ADVANCE,
        )
        font = Dictionary(
            Type=Name.Font,
            Subtype=Name.Type0,
            BaseFont=name,
            Encoding=Name("/Identity-H"),
            DescendantFonts=[document.make_indirect(glyphs)],
            ToUnicode=document.make_stream(self._to_unicode()),
        )
        return document.make_indirect(font)

    def _to_unicode(self) -> bytes:
        entries = [f"<{code:04X}> <{each.encode('utf-16-be').hex()}>\n" for each, code in self._codes.items()]
        blocks = [entries[start : start + BLOCK] for start in range(0, len(entries), BLOCK)]
        return CMAP.format("".join(f"{len(each)} beginbfchar\n{''.join(each)}endbfchar\n" for each in blocks)).encode()


@cache
def _true_type() -> bytes:
    """The glyph is a diagonal of no width: a box for viewers to select, and no ink for those that draw a selection."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, DESCENT))
    pen.lineTo((ADVANCE, ASCENT))
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "any"], pen.glyph())
    builder = FontBuilder(EM)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (ADVANCE, 0)))
    builder.setupHorizontalHeader(ascent=ASCENT, descent=DESCENT)
    builder.setupNameTable({"familyName": NAME, "styleName": "Regular", "psName": NAME})
    builder.setupPost()
    builder.save(file := io.BytesIO())
    return file.getvalue()
