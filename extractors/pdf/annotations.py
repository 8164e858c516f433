"""A page's annotations: comments, attached files and form fields."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.blocks import PartKind, Place
from extractors.failures import guarded
from extractors.pdf.drawing import Drawing, annotation_drawing
from extractors.pdf.getters import get_stream, get_string
from extractors.pdf.labels import Neighbours
from extractors.pdf.view import Matrix, in_view
from extractors.pdf.words import Words, phrases_of
from extractors.source import Member, Piece
from extractors.text.layout import Box
from extractors.text.lines import prose_blocks
from extractors.text.stories import story_place

LINE_HEIGHT = 14  # points; a tall field's label stands by its first line

_NEVER_COVERS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_WIDGET)
_PARTS = {raw.FPDF_ANNOT_WIDGET: "form", raw.FPDF_ANNOT_LINK: PartKind.LINKS}
_HIDDEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_BUTTONS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)


@contextmanager
def opened_annotations(page: pdfium.PdfPage) -> Iterator[list[object]]:
    annotations = [raw.FPDFPage_GetAnnot(page, i) for i in range(raw.FPDFPage_GetAnnotCount(page))]
    try:
        yield annotations
    finally:
        for annotation in annotations:
            raw.FPDFPage_CloseAnnot(annotation)


def covers(annotations: Sequence[object], view: Matrix) -> list[Box]:
    kept = (item for item in annotations if raw.FPDFAnnot_GetSubtype(item) not in _NEVER_COVERS)
    return [_box(annotation, view) for annotation in kept]


def stamps(annotations: Sequence[object], view: Matrix) -> Iterator[tuple[Box, Drawing]]:
    """Pasting a picture into a PDF viewer makes a stamp of it."""
    for annotation in annotations:
        if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_STAMP:
            yield _box(annotation, view), annotation_drawing(annotation, view)


def read_annotations(
    document: pdfium.PdfDocument,
    annotations: Sequence[object],
    words: Words,
    view: Matrix,
    place: Place,
) -> Iterator[Piece]:
    lines: dict[Place, list[str]] = {}
    printed = None
    for annotation in annotations:
        subtype = raw.FPDFAnnot_GetSubtype(annotation)
        hidden = bool(raw.FPDFAnnot_GetFlags(annotation) & _HIDDEN)
        where = story_place(replace(place, hidden=hidden), _PARTS.get(subtype, "annotations"))
        found = lines.setdefault(where, [])
        if subtype == raw.FPDF_ANNOT_WIDGET:
            if value := _field_value(document.formenv, annotation):
                printed = printed or _printed_text(words)
                label = _field_label(document.formenv, annotation, printed, view)
                found.append(_labelled(label, value))
        elif subtype == raw.FPDF_ANNOT_FREETEXT:  # how a form with no fields is filled in
            printed, value = printed or _printed_text(words), _entry(annotation, b"Contents")
            label = _printed_label(annotation, printed, view) if value.strip() else ""
            found += (_entry(annotation, b"T"), _labelled(label, value))
        else:
            found += (_entry(annotation, key) for key in (b"T", b"Contents"))
        if subtype == raw.FPDF_ANNOT_FILEATTACHMENT:
            yield from guarded(attached(raw.FPDFAnnot_GetFileAttachment(annotation), hidden), place)
    for where, found in lines.items():
        yield from prose_blocks(dict.fromkeys(found), where)


def attached(attachment: object, hidden: bool = False) -> Iterator[Member]:
    name = get_string(raw.FPDFAttachment_GetName, attachment) or "attachment"
    yield Member.of_bytes(name, get_stream(raw.FPDFAttachment_GetFile, attachment), hidden=hidden)


def _printed_text(words: Words) -> Neighbours:
    fragments = (phrase.fragment for phrase in phrases_of(words[~words.hidden]))
    return Neighbours([fragment for fragment in fragments if fragment.text.strip("_.…")])


def _field_value(form: object, widget: object) -> str:
    value = get_string(raw.FPDFAnnot_GetFormFieldValue, form, widget)
    value = value or _entry(widget, b"V")  # a field that the form does not list
    return "" if value.strip() in ("", "Off") else value


def _field_label(form: object, widget: object, printed: Neighbours, view: Matrix) -> str:
    """Its tooltip, or else what is printed by it, or else its name, which is often "Text7"."""
    label = get_string(raw.FPDFAnnot_GetFormFieldAlternateName, form, widget)
    if not label and raw.FPDFAnnot_GetFormFieldType(form, widget) not in _BUTTONS:
        label = _printed_label(widget, printed, view)
    return label or get_string(raw.FPDFAnnot_GetFormFieldName, form, widget) or _entry(widget, b"T")


def _printed_label(annotation: object, printed: Neighbours, view: Matrix) -> str:
    box = _box(annotation, view)
    return printed.label_of(box._replace(bottom=min(box.bottom, box.top + LINE_HEIGHT)))


def _labelled(label: str, value: str) -> str:
    label = label.rstrip(":._… ")
    return f"{label}: {value}" if label else value


def _box(annotation: object, view: Matrix) -> Box:
    rectangle = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, rectangle)
    return in_view(view, rectangle.left, rectangle.top, rectangle.right, rectangle.bottom)


def _entry(annotation: object, key: bytes) -> str:
    return get_string(raw.FPDFAnnot_GetStringValue, annotation, key)
