import pytest
from fpdf import FPDF

from extractors import Place, Status
from tests.extractors.reading import read
from tests.files import pdf_file, png_file

# Without a cross-reference table, which PDFium rebuilds.
FORM = b"""%PDF-1.7
1 0 obj <</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[4 0 R]/XFA[(datasets) 5 0 R]>>>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Annots[4 0 R]>> endobj
4 0 obj <</Type/Annot/Subtype/Widget/FT/Tx/Rect[0 0 99 20]/T(Surname)/V(de Vries)>> endobj
5 0 obj <</Length 32>> stream
<data><town>Zwolle</town></data>
endstream endobj
trailer <</Root 1 0 R>>
%%EOF
"""


def test_pages_annotations_and_attachments() -> None:
    attachments = {"staff.csv": b"Name,Town\nJoost,Zwolle\n"}
    reading = read(pdf_file("Åsa\nÖberg", "", "End", note="Call", attachments=attachments), "a.pdf")
    assert reading.parts["page 1"] == "Åsa\nÖberg\n"
    assert reading.parts["page 3 annotations"] == "Call\n"
    assert reading.place_of("Zwolle") == Place(("staff.csv",), spot="B2")
    assert reading.gaps == []


def test_form_values_come_with_their_names(capfd: pytest.CaptureFixture[str]) -> None:
    reading = read(FORM, "form.pdf")
    assert reading.parts == {"page 1 form": "Surname: de Vries\n", "form": "town: Zwolle\n"}
    assert capfd.readouterr().err == ""


def test_words_broken_at_a_line_end_are_joined() -> None:
    reading = read(pdf_file("She lives in Amster-\ndam with Anne-\nMarie."), "a.pdf")
    assert reading.text == "She lives in Amsterdam with Anne-Marie.\n"


def test_a_scanned_page_needs_ocr() -> None:
    [gap] = read(pdf_file("Cover", png_file()), "a.pdf").gaps
    assert (gap.status, gap.place.part) == (Status.NEEDS_OCR, "page 2")


@pytest.mark.parametrize(("width", "is_gap"), [(210, True), (20, False)])
def test_a_stamp_does_not_make_a_scan_look_read(width: int, is_gap: bool) -> None:
    pdf = FPDF()
    pdf.add_page()
    pdf.image(png_file(400), x=0, y=0, w=width)
    pdf.set_font("Helvetica")
    pdf.cell(text="Page 1 of 1")
    assert read(bytes(pdf.output()), "a.pdf").unread == [(Status.NEEDS_OCR, ())] * is_gap


def test_a_page_that_cannot_be_decoded_is_not_blank() -> None:
    data = pdf_file(png_file(100))
    start = data.index(b"stream\n") + len(b"stream\n")
    damaged = data[:start] + b"\xff" * 20 + data[start + 20 :]
    assert read(damaged, "a.pdf").unread == [(Status.FAILED, ())]
    assert read(pdf_file(""), "a.pdf").unread == []


def test_only_a_password_for_opening_keeps_us_out() -> None:
    assert read(pdf_file("Hello", password="secret"), "a.pdf").unread == [(Status.ENCRYPTED, ())]
    assert read(pdf_file("Hello", password=""), "a.pdf").text == "Hello\n"
