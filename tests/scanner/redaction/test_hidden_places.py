import io
import sqlite3
from contextlib import closing
from email.message import EmailMessage

import docx
import openpyxl
import pypdfium2 as pdfium
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from fpdf import FPDF
from openpyxl.worksheet.datavalidation import DataValidation

from extractors import Block, extract

CARD = "4539148803436467"
KEPT = "The shop is open."


def saved(document):
    document.save(data := io.BytesIO())
    return data.getvalue()


def workbook(change):
    book = openpyxl.Workbook()
    book.active["A1"] = KEPT
    change(book.active)
    return saved(book)


def validated(**parts):
    return workbook(lambda sheet: sheet.add_data_validation(DataValidation(sqref="B1", **parts)))


def linked_document():
    document = docx.Document()
    document.add_paragraph(KEPT)
    target = f"https://shop.test/pay?card={CARD}"
    document.part.relate_to(target, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    return saved(document)


def pdf_with_a_former_page():
    pdf = FPDF()
    pdf.set_font("Helvetica")
    for text in (KEPT, f"card number {CARD}"):
        pdf.add_page()
        pdf.cell(text=text)
    document = pdfium.PdfDocument(bytes(pdf.output()))
    document.del_page(1)
    document.save(data := io.BytesIO(), flags=pdfium.raw.FPDF_INCREMENTAL)
    return data.getvalue()


def database_with_a_deleted_row():
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        database.executescript(
            f"PRAGMA secure_delete = OFF; CREATE TABLE notes (note TEXT); INSERT INTO notes"
            f" VALUES ('card number {CARD}'), ('{KEPT}'); DELETE FROM notes WHERE rowid = 1;"
        )
        return database.serialize()


def mail_with_a_header():
    mail = EmailMessage()
    mail["From"], mail["Subject"], mail["X-Note"] = "shop@firm.test", "News", f"card number {CARD}"
    mail.set_content(KEPT)
    return mail.as_bytes()


def text_of(path):
    items = extract(io.BytesIO(path.read_bytes()), path.name).items
    return "".join(item.text for item in items if isinstance(item, Block))


@pytest.mark.parametrize("mode", ["tag", "mask", "pseudonym"])
def test_a_copy_loses_what_a_scan_finds_in_hidden_places(run, drive, mode):
    outcomes = run(
        {
            "formula.xlsx": workbook(lambda sheet: sheet.append([f'=IF(A1="card {CARD}",1,2)'])),
            "prompt.xlsx": validated(prompt=f"card number {CARD}"),
            "choices.xlsx": validated(type="list", formula1=f'"card {CARD},cash"'),
            "link.docx": linked_document(),
            "page.html": f'<html><body><p data-card="{CARD}">{KEPT}</p></body></html>',
            "versions.pdf": pdf_with_a_former_page(),
            "rows.db": database_with_a_deleted_row(),
            "header.eml": mail_with_a_header(),
        },
        mode=mode,
    )
    for name, outcome in outcomes.items():
        assert CARD in text_of(drive / name), name
        assert outcome.copy, (name, outcome.reason)
        assert CARD not in text_of(outcome.copy), name
        assert KEPT in text_of(outcome.copy), name
    assert "earlier version" in outcomes["versions.pdf"].left_out[0]
    assert "deleted rows" in outcomes["rows.db"].left_out[0]
