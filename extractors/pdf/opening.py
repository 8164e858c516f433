"""Opens a PDF: a small one from memory, and a large one from its file, a stretch at a time."""

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO, TYPE_CHECKING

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
    """A file for PDFium's callback, from which an error would be lost in C. So it is kept."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._position = file, 0
        self._size = file.seek(0, io.SEEK_END)
        self.error: BaseException | None = None

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (self._size if whence == io.SEEK_END else 0)
        return self._position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer).cast("B")
        try:
            self._file.seek(self._position)
            data = self._file.read(len(view))
        except BaseException as error:
            self.error = error
            return 0
        view[: len(data)] = data
        return len(data)


@contextmanager
def opened(source: Source) -> Iterator[pdfium.PdfDocument]:
    feed = _Feed(source.file)
    content = source.read_whole(STRETCH_BYTES) if source.size <= STRETCH_BYTES else feed
    try:
        with closing(open_document(content)) as document:
            yield document
    finally:
        if feed.error:
            raise feed.error


def numbered_pages(
    document: pdfium.PdfDocument, source: Source
) -> Iterator[tuple[pdfium.PdfDocument, int]]:
    """PDFium keeps all that it reads, so each stretch of a large file is opened apart."""
    pages = range(len(document))
    # Each opening of a damaged file would search the whole of it.
    if source.size <= STRETCH_BYTES or not raw.FPDF_DocumentHasValidCrossReferenceTable(document):
        yield from ((document, index) for index in pages)
        return
    stretch = max(1, len(pages) * STRETCH_BYTES // source.size)
    for first in pages[::stretch]:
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
