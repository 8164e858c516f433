"""A PDF's properties: its information dictionary, and its XMP, which PDFium does not give."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.blocks import PROPERTIES, Block
from extractors.failures import salvaging
from extractors.limits import MIB, Budget
from extractors.pdf.getters import get_string
from extractors.text.lines import prose_blocks
from extractors.text.xmp import labelled_lines, xmp_properties

MAX_XMP_BYTES = 16 * MIB

_LABELS = ("Title", "Author", "Subject", "Keywords")
# A stream is never packed inside another, so its dictionary can always be found.
_XMP_STREAM = re.compile(rb"/Subtype\s*/XML\b.{0,400}?stream\r?\n(.*?)(?:endstream|\Z)", re.DOTALL)
_ROOT = re.compile(rb"<(x:x[am]pmeta|rdf:RDF)\b")


def read_properties(document: pdfium.PdfDocument, data: bytes, budget: Budget) -> Iterator[Block]:
    with salvaging(_properties(document, data, budget)) as intact:
        yield from prose_blocks(labelled_lines(intact), PROPERTIES)


def _properties(
    document: pdfium.PdfDocument, data: bytes, budget: Budget
) -> Iterator[tuple[str, str]]:
    for label in _LABELS:
        yield label, get_string(raw.FPDF_GetMetaText, document, label.encode())
    for packet in _packets(data, budget):
        yield from xmp_properties(packet)


def _packets(data: bytes, budget: Budget) -> Iterator[bytes]:
    """Those of earlier versions too. In a PDF with an owner's password they may be unreadable."""
    for found in _XMP_STREAM.finditer(data):
        stream = found[1]
        with suppress(zlib.error):  # most are left unpacked, so that any program can find them
            stream = zlib.decompressobj().decompress(stream, MAX_XMP_BYTES)
        budget.spend_bytes(len(stream))
        if root := _ROOT.search(stream):
            yield b"".join(stream[root.start() :].partition(b"</%s>" % root[1])[:2])
