"""A PDF's properties: its information dictionary, and its XMP, which PDFium does not give."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.blocks import PROPERTIES, Block
from extractors.failures import salvaging
from extractors.limits import MIB
from extractors.pdf.getters import get_string
from extractors.source import Source
from extractors.text.lines import prose_blocks
from extractors.text.xmp import labelled_lines, xmp_properties

MAX_XMP_BYTES = 16 * MIB
SEARCHED_BYTES, OPENING_BYTES = 4 * MIB, 1024

_LABELS = ("Title", "Author", "Subject", "Keywords")
# A stream is never packed inside another, so its dictionary can always be found.
_XMP_STREAM = re.compile(rb"/Subtype\s*/XML\b.{0,400}?stream\r?\n(.*?)(endstream|\Z)", re.DOTALL)
_ROOT = re.compile(rb"<(x:x[am]pmeta|rdf:RDF)\b")


def read_properties(document: pdfium.PdfDocument, source: Source) -> Iterator[Block]:
    with salvaging(_properties(document, source)) as intact:
        yield from prose_blocks(labelled_lines(intact), PROPERTIES)


def _properties(document: pdfium.PdfDocument, source: Source) -> Iterator[tuple[str, str]]:
    for label in _LABELS:
        yield label, get_string(raw.FPDF_GetMetaText, document, label.encode())
    for packet in _packets(source):
        yield from xmp_properties(packet)


def _packets(source: Source) -> Iterator[bytes]:
    """Those of earlier versions too. In a PDF with an owner's password they may be unreadable."""
    for stream in _streams(source.file):
        with suppress(zlib.error):  # most are left unpacked, so that any program can find them
            stream = zlib.decompressobj().decompress(stream, MAX_XMP_BYTES)
        source.budget.spend_bytes(len(stream))
        if root := _ROOT.search(stream):
            yield b"".join(stream[root.start() :].partition(b"</%s>" % root[1])[:2])


def _streams(file: IO[bytes]) -> Iterator[bytes]:
    """Searched a piece at a time. One that runs past its piece is found again in the next."""
    position, data, has_more = 0, b"", True
    while has_more:
        file.seek(position)
        piece = file.read(SEARCHED_BYTES)
        position, data, has_more = position + len(piece), data + piece, len(piece) == SEARCHED_BYTES
        kept = max(0, len(data) - OPENING_BYTES)
        for found in _XMP_STREAM.finditer(data):
            if has_more and not found[2] and len(found[1]) < MAX_XMP_BYTES:
                kept = found.start()
            else:
                kept = max(kept, found.end())
                yield found[1]
        data = data[kept:]
