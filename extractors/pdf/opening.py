"""Opens a PDF: a small one from memory, and a large one from its file, a stretch at a time."""

import io
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import IO, TYPE_CHECKING, BinaryIO

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.failures import encrypted
from extractors.limits import MIB
from extractors.source import Source

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

STRETCH_BYTES = 24 * MIB
TRAILER_BYTES = 1024

_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)


class _Feed(io.RawIOBase):
    """The first `size` bytes of a file. It keeps any error, which a library in C would lose."""

    def __init__(self, file: IO[bytes], size: int) -> None:
        self._file, self._size, self._position = file, size, 0
        self.error: BaseException | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}[whence]
        self._position = origin + offset
        return self._position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer).cast("B")
        try:
            self._file.seek(self._position)
            data = self._file.read(max(min(len(view), self._size - self._position), 0))
        except BaseException as error:
            self.error = error
            return 0
        view[: len(data)] = data
        self._position += len(data)
        return len(data)


def in_memory_if_small(source: Source) -> Source:
    """A PDF is gone through several times, but a small one is fetched only once."""
    if source.size > STRETCH_BYTES:
        return source
    return replace(source, file=io.BytesIO(source.read_whole(STRETCH_BYTES)))


@contextmanager
def _content(source: Source) -> Iterator[bytes | _Feed]:
    feed = _Feed(source.file, source.size)
    try:
        yield source.read_whole(STRETCH_BYTES) if source.size <= STRETCH_BYTES else feed
    finally:
        if feed.error:
            raise feed.error


@contextmanager
def as_file(source: Source) -> Iterator[BinaryIO]:
    """The source up to its size, as a file with a position of its own."""
    with _content(source) as content:
        yield io.BytesIO(content) if isinstance(content, bytes) else io.BufferedReader(content)


@contextmanager
def opened(source: Source) -> Iterator[pdfium.PdfDocument]:
    with _content(source) as content, closing(open_document(content)) as document:
        yield document


def numbered_pages(
    document: pdfium.PdfDocument, source: Source, pages: Sequence[int]
) -> Iterator[tuple[pdfium.PdfDocument, int]]:
    """PDFium keeps all that it reads, so each stretch of a large file is opened apart."""
    # Each opening of a damaged file would search the whole of it.
    if source.size <= STRETCH_BYTES or not raw.FPDF_DocumentHasValidCrossReferenceTable(document):
        yield from ((document, index) for index in pages)
        return
    stretch = max(1, len(document) * STRETCH_BYTES // source.size)
    for first in range(0, len(pages), stretch):
        with opened(source) as own:
            yield from ((own, index) for index in pages[first : first + stretch])


def open_document(content: bytes | _Feed) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise encrypted() from error
        raise
    document.init_forms()  # must precede the loading of any page
    return document


def is_cut_short(document: pdfium.PdfDocument, source: Source) -> bool:
    if raw.FPDF_DocumentHasValidCrossReferenceTable(document):
        return False
    source.file.seek(max(0, source.size - TRAILER_BYTES))
    return b"%%EOF" not in source.file.read()
