"""Builders of small, real files. Each returns the file's bytes."""

import random
from collections.abc import Mapping, Sequence
from email.message import EmailMessage
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from extractors.ole.packing import packed

Rows = Sequence[Sequence[object]]


def saved(document: Any, **properties: str) -> bytes:
    """The bytes of a python-docx, python-pptx or openpyxl object, with only these properties."""
    if hasattr(document, "core_properties"):
        blank = dict.fromkeys(("title", "author", "comments", "last_modified_by"), "")
        target = document.core_properties
    else:
        blank, target = {"creator": ""}, document.properties
    for name, value in (blank | properties).items():
        setattr(target, name, value)
    buffer = BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def png_file(side: int = 16) -> bytes:
    """A square of noise, which takes about `side` squared bytes."""
    from PIL import Image

    buffer = BytesIO()
    noise = random.Random(side).randbytes(side * side)
    Image.frombytes("L", (side, side), noise).save(buffer, "PNG")
    return buffer.getvalue()


def pdf_file(
    *pages: str | bytes,
    note: str = "",
    attachments: Mapping[str, bytes] | None = None,
    password: str | None = None,
) -> bytes:
    """A page for each text (Latin-1 only) or picture; the note annotates the last page."""
    from fpdf import FPDF

    pdf = FPDF()
    pdf.set_font("Helvetica", size=11)
    for page in pages:
        pdf.add_page()
        if isinstance(page, bytes):
            pdf.image(page, x=0, y=0, w=pdf.w, h=pdf.h)
        elif page:
            pdf.multi_cell(0, text=page, align="L")
    if note:
        pdf.text_annotation(x=20, y=20, text=note)
    for name, data in (attachments or {}).items():
        pdf.embed_file(bytes=data, basename=name)
    if password is not None:
        pdf.set_encryption(owner_password="owner", user_password=password)
    return bytes(pdf.output())


def docx_file(
    *paragraphs: str,
    table: Rows = (),
    header: str = "",
    footer: str = "",
    comment: str = "",
    picture: bytes | None = None,
) -> bytes:
    from docx import Document

    document = Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    if comment:
        document.add_comment(document.paragraphs[0].runs, text=comment)
    if table:
        _fill(document.add_table(len(table), len(table[0])), table)
    if header:
        document.sections[0].header.paragraphs[0].text = header
    if footer:
        document.sections[0].footer.paragraphs[0].text = footer
    if picture:
        document.add_picture(BytesIO(picture))
    return saved(document)


def xlsx_file(sheets: Mapping[str, Rows]) -> bytes:
    from openpyxl import Workbook

    workbook = Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    return saved(workbook)


def pptx_file(*slides: str, notes: str = "", table: Rows = ()) -> bytes:
    """A slide for each title; the notes and the table go with the last."""
    from pptx import Presentation

    presentation = Presentation()
    title_only = presentation.slide_layouts.get_by_name("Title Only")
    for title in slides:
        slide = presentation.slides.add_slide(title_only)
        slide.shapes.title.text = title
    if notes:
        slide.notes_slide.notes_text_frame.text = notes
    if table:
        size = presentation.slide_height
        _fill(slide.shapes.add_table(len(table), len(table[0]), 0, 0, size, size).table, table)
    return saved(presentation)


def eml_file(
    body: str,
    *,
    sender: str = "office@example.org",
    to: str = "team@example.org",
    subject: str = "Hello",
    html: str = "",
    attachments: Mapping[str, bytes] | None = None,
) -> bytes:
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, to, subject
    message.set_content(body, cte="base64")
    if html:
        message.add_alternative(html, subtype="html", cte="quoted-printable")
    for name, data in (attachments or {}).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()


def zip_file(members: Mapping[str, bytes | str], *, encrypted: Sequence[str] = ()) -> bytes:
    """The members named as encrypted are only flagged so: zipfile cannot encrypt."""
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
        for name in encrypted:
            archive.getinfo(name).flag_bits |= 0x1
    return buffer.getvalue()


def unzipped(data: bytes) -> dict[str, bytes]:
    """The members of an archive or the parts of an Office file, to be changed and zipped again."""
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def ole_file(stream: str) -> bytes:
    """An OLE container with one empty stream.

    "WordDocument" makes it pass for a DOC, and "EncryptedPackage" for a locked Office file.
    """
    return packed({stream: b""})


def _fill(table: Any, rows: Rows) -> None:
    for row_index, row in enumerate(rows):
        for column_index, value in enumerate(row):
            table.cell(row_index, column_index).text = str(value)
