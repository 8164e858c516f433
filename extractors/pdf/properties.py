"""A PDF's properties: its information dictionary, and its XMP, which PDFium does not give."""

import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from pikepdf import Pdf, Stream

from extractors.blocks import PROPERTIES, Block
from extractors.failures import salvaging
from extractors.limits import MIB
from extractors.pdf.getters import get_string
from extractors.pdf.objects import entries, text_of
from extractors.source import Source
from extractors.text.decoding import without_surrogates
from extractors.text.lines import prose_blocks
from extractors.text.xmp import labelled_lines, xmp_properties

MAX_XMP_BYTES = 16 * MIB
SEARCHED_BYTES, OPENING_BYTES = 4 * MIB, 1024

_LABELS = ("Title", "Author", "Subject", "Keywords")
_NOT_CUSTOM = re.compile(  # those labels, and what a program says of itself
    "|".join(_LABELS) + r"|Creator|Producer|CreationDate|ModDate|SourceModified|Trapped"
    r"|PTEX\.Fullbanner|GTS_PDFX\w+"
)
# A stream is never packed inside another, so its dictionary can always be found.
_XMP_STREAM = re.compile(rb"/Subtype\s*/XML\b.{0,400}?stream\r?\n(.*?)(endstream|\Z)", re.DOTALL)
_ROOT = re.compile(rb"<(x:x[am]pmeta|rdf:RDF)\b")


def read_properties(
    document: pdfium.PdfDocument, objects: Pdf, xmp: Iterable[bytes], source: Source
) -> Iterator[Block]:
    """`xmp` is what `stored_xmp` finds, which takes in that of earlier versions."""
    packets = _packets(chain(xmp, _decrypted_xmp(objects)), source)
    with salvaging(_properties(document, objects, packets)) as intact:
        yield from prose_blocks(labelled_lines(intact), PROPERTIES)


def _properties(
    document: pdfium.PdfDocument, objects: Pdf, packets: Iterable[bytes]
) -> Iterator[tuple[str, str]]:
    for label in _LABELS:
        yield label, get_string(raw.FPDF_GetMetaText, document, label.encode())
    for key, value in entries(objects.trailer.get("/Info")).items():
        if not _NOT_CUSTOM.fullmatch(label := without_surrogates(key[1:])):
            yield label, str(value) if isinstance(value, int) else text_of(value)
    for packet in packets:
        yield from xmp_properties(packet)


def _decrypted_xmp(objects: Pdf) -> Iterator[bytes]:
    for stream in objects.objects if objects.is_encrypted else ():
        if isinstance(stream, Stream) and stream.get("/Subtype") == "/XML":
            yield stream.read_raw_bytes()


def _packets(streams: Iterable[bytes], source: Source) -> Iterator[bytes]:
    for stream in streams:
        with suppress(zlib.error):  # most are left unpacked, so that any program can find them
            stream = zlib.decompressobj().decompress(stream, MAX_XMP_BYTES)
        source.budget.spend_bytes(len(stream))
        if root := _ROOT.search(stream):
            yield b"".join(stream[root.start() :].partition(b"</%s>" % root[1])[:2])


def stored_xmp(source: Source) -> Iterator[bytes]:
    """The file is searched in pieces. A stream that runs past one is found again in the next."""
    position, data, has_more = 0, b"", True
    while has_more:
        source.file.seek(position)
        piece = source.file.read(SEARCHED_BYTES)
        position, data, has_more = position + len(piece), data + piece, len(piece) == SEARCHED_BYTES
        kept = max(0, len(data) - OPENING_BYTES)
        for found in _XMP_STREAM.finditer(data):
            if has_more and not found[2] and len(found[1]) < MAX_XMP_BYTES:
                kept = found.start()
            else:
                kept = max(kept, found.end())
                yield found[1]
        data = data[kept:]
