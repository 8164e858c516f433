"""Word documents saved as one XML file, by Word 2003 or later."""

from binascii import a2b_base64
from collections.abc import Iterator
from contextlib import nullcontext

from extractors.blocks import PROPERTIES, WHOLE_FILE
from extractors.ooxml.markup import read_markup
from extractors.ooxml.styles import heading_styles
from extractors.source import Member, Piece, Source
from extractors.text.lines import prose_blocks
from extractors.xml import field_lines, parse

_FILES = ("binData", "binaryData")
_PROPERTY_LISTS = ("DocumentProperties", "CustomDocumentProperties", "coreProperties")


def read(source: Source) -> Iterator[Piece]:
    headings = heading_styles(lambda: nullcontext(source.file))
    source.file.seek(0)
    yield from read_markup(source.file, WHOLE_FILE, headings)
    source.file.seek(0)
    for _, name, element in parse(source.file, (*_FILES, *_PROPERTY_LISTS, "p")):
        if name in _FILES:
            data = a2b_base64(element.text or "")
            yield Member.of_bytes(f"file at line {element.sourceline}", data, inline=True)
        elif name in _PROPERTY_LISTS:
            yield from prose_blocks(field_lines(element), PROPERTIES)
        element.clear()
