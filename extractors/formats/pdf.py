"""PDF: page text, annotations, form values, bookmarks and attachments."""

import ctypes
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from io import BytesIO

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from extractors.blocks import WHOLE_FILE, Gap, Place, Status
from extractors.failures import DAMAGED, NEEDS_PASSWORD, UnreadableError, guarded
from extractors.limits import MAX_IN_MEMORY_BYTES, MIB, too_large
from extractors.lines import prose_blocks
from extractors.links import contact_in_link
from extractors.source import Member, Piece, Source
from extractors.xml import leaf_lines

MAX_STAMP_CHARACTERS = 100  # a scanner's banner or a page number, printed over a scan
MIN_SCAN_COVERAGE = 0.5
MIN_OUTLINED_TEXT_PATHS = 50  # some print drivers draw every letter as a shape
MAX_UNMAPPED_SHARE = 0.3
MAX_BLANK_BYTES = 4000
TRAILER_BYTES = 1024

_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
_LINE_END_HYPHEN = re.compile("[\x02\ufffe](.?)")
_UNMAPPED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")

# It warns that it cannot render XFA forms, whose values are read here all the same.
logging.getLogger("pypdfium2").addHandler(logging.NullHandler())


def read(source: Source) -> Iterator[Piece]:
    # From memory, since an error raised inside a read callback would be lost in C.
    data = source.read_whole(MAX_IN_MEMORY_BYTES)
    with closing(_open(data)) as document:
        document.init_forms()  # must precede the loading of any page
        found_nothing = True
        for piece in _read_document(document):
            found_nothing = False
            yield piece
        if _is_cut_short(document, data) or (found_nothing and _lost_its_content(document, data)):
            yield Gap(Status.FAILED, DAMAGED)


def _read_document(document: pdfium.PdfDocument) -> Iterator[Piece]:
    for index in range(len(document)):
        place = Place(part=f"page {index + 1}")
        yield from guarded(_read_page(document, index, place), place)
    bookmarks = (bookmark.get_title() for bookmark in document.get_toc())
    for part, lines in (("form", _xfa_values(document)), ("bookmarks", bookmarks)):
        yield from guarded(prose_blocks(lines, Place(part=part)), Place(part=part))
    for index in range(document.count_attachments()):
        yield from guarded(_attached(raw.FPDFDoc_GetAttachment(document, index)), WHOLE_FILE)


def _is_cut_short(document: pdfium.PdfDocument, data: bytes) -> bool:
    was_repaired = not raw.FPDF_DocumentHasValidCrossReferenceTable(document)
    return was_repaired and b"%%EOF" not in data[-TRAILER_BYTES:]


def _lost_its_content(document: pdfium.PdfDocument, data: bytes) -> bool:
    """PDFium shows a page that it cannot decode as blank, but blank pages take no room."""
    is_blank = not any(raw.FPDFPage_CountObjects(page) for page in document)
    return is_blank and len(data) > MAX_BLANK_BYTES


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise UnreadableError(Status.ENCRYPTED, NEEDS_PASSWORD) from error
        raise


def _read_page(document: pdfium.PdfDocument, index: int, place: Place) -> Iterator[Piece]:
    with closing(document[index]) as page:
        with closing(page.get_textpage()) as text_page:
            text = _LINE_END_HYPHEN.sub(_rejoined, text_page.get_text_range()).strip()
        yield from prose_blocks([_CONTROL.sub(" ", text)], place)
        if _needs_ocr(page, text):
            yield Gap(Status.NEEDS_OCR, "the page is a picture without readable text", place)
        yield from _read_annotations(document, page, place)


def _rejoined(hyphen: re.Match[str]) -> str:
    """Join "Amster-dam", but keep "Anne-Marie"."""
    following = hyphen[1]
    return following if following.islower() else f"-{following}"


def _needs_ocr(page: pdfium.PdfPage, text: str) -> bool:
    if len(_UNMAPPED.findall(text)) > MAX_UNMAPPED_SHARE * len(text):
        return True  # the fonts do not say which letters they draw
    if len(text) > MAX_STAMP_CHARACTERS:
        return False
    objects = list(page.get_objects())
    pictures = [item for item in objects if item.type == raw.FPDF_PAGEOBJ_IMAGE]
    if not text:
        paths = sum(item.type == raw.FPDF_PAGEOBJ_PATH for item in objects)
        return bool(pictures) or paths >= MIN_OUTLINED_TEXT_PATHS
    covered = sum(_area(*picture.get_bounds()) for picture in pictures)
    return covered >= MIN_SCAN_COVERAGE * _area(*page.get_bbox())


def _area(left: float, bottom: float, right: float, top: float) -> float:
    return abs((right - left) * (top - bottom))


def _read_annotations(
    document: pdfium.PdfDocument, page: pdfium.PdfPage, place: Place
) -> Iterator[Piece]:
    fields: list[str] = []
    remarks: list[str] = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            subtype = raw.FPDFAnnot_GetSubtype(annotation)
            if subtype == raw.FPDF_ANNOT_WIDGET:
                fields.append(_field_line(document, annotation))
            elif subtype == raw.FPDF_ANNOT_LINK:
                remarks.append(contact_in_link(_link_target(document, annotation)))
            else:
                remarks += (_annotation_value(annotation, key) for key in (b"T", b"Contents"))
            if subtype == raw.FPDF_ANNOT_FILEATTACHMENT:
                yield from guarded(_attached(raw.FPDFAnnot_GetFileAttachment(annotation)), place)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)
    yield from prose_blocks(dict.fromkeys(fields), place.within("form"))
    yield from prose_blocks(dict.fromkeys(remarks), place.within("annotations"))


def _field_line(document: pdfium.PdfDocument, widget: object) -> str:
    """The value after its field's name, which tells a reader what the value is."""
    form = document.formenv
    value = _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)
    value = value or _annotation_value(widget, b"V")  # a field that the form does not list
    if value.strip() in ("", "Off"):
        return ""
    label = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, widget)
    label = label or _string(raw.FPDFAnnot_GetFormFieldName, form, widget)
    return f"{label.rstrip(': ')}: {value}" if label else value


def _annotation_value(annotation: object, key: bytes) -> str:
    return _string(raw.FPDFAnnot_GetStringValue, annotation, key)


def _link_target(document: pdfium.PdfDocument, annotation: object) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
    return _bytes(raw.FPDFAction_GetURIPath, document, action).decode(errors="replace").strip("\0")


def _xfa_values(document: pdfium.PdfDocument) -> Iterator[str]:
    for index in range(raw.FPDF_GetXFAPacketCount(document)):
        name = _bytes(raw.FPDF_GetXFAPacketName, document, index).strip(b"\0")
        if name in (b"datasets", b""):  # without a name, the one packet is the whole form
            yield from leaf_lines(BytesIO(_stream(raw.FPDF_GetXFAPacketContent, document, index)))


def _attached(attachment: object) -> Iterator[Member]:
    name = _string(raw.FPDFAttachment_GetName, attachment) or "attachment"
    yield Member.of_bytes(name, _stream(raw.FPDFAttachment_GetFile, attachment))


# PDFium's getters are called twice: for the size, then to fill a buffer.


def _bytes(getter: Callable[..., int], *arguments: object) -> bytes:
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, buffer, len(buffer))
    return buffer.raw


def _string(getter: Callable[..., int], *arguments: object) -> str:
    def narrow(buffer: ctypes.Array[ctypes.c_char] | None, size: int) -> int:
        return getter(*arguments, ctypes.cast(buffer or 0, ctypes.POINTER(raw.FPDF_WCHAR)), size)

    return _bytes(narrow).decode("utf-16-le", errors="replace").rstrip("\0")


def _stream(getter: Callable[..., int], *arguments: object) -> bytes:
    def sized(buffer: object, size: int) -> int:
        needed = ctypes.c_ulong()
        if not getter(*arguments, buffer, size, needed):
            raise UnreadableError(Status.FAILED, DAMAGED)
        if needed.value > MAX_IN_MEMORY_BYTES:
            raise too_large("MiB", MAX_IN_MEMORY_BYTES // MIB)
        return needed.value

    return _bytes(sized)
