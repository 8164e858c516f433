import random
import zlib
from io import BytesIO

import pytest
from fpdf import FPDF
from PIL import Image

from extractors import PROPERTIES, Place, Status
from tests.extractors.pdf_syntax import document, page, stream
from tests.extractors.reading import read
from tests.files import png_file

FIELDS = {"Surname": "de Vries", "Given name": "Joost", "Born": "9-3-1984", "Town": "Zwolle"}
STAFF = [["Name", "Number", "Town"], ["Jana Novak", "123456", ""], ["Petr Kos", "654321", "Brno"]]


def new_pdf():
    pdf = FPDF(unit="pt")
    pdf.set_font("Helvetica", size=11)
    pdf.add_page()
    return pdf


def reading_of(pdf):
    return read(bytes(pdf.output()), "a.pdf")


def column(pdf, x, lines, top=100, step=30):
    for number, line in enumerate(lines):
        pdf.text(x, top + number * step, line)


def hidden_text(pdf):
    return " ".join(
        word
        for block in reading_of(pdf).blocks
        if block.place.hidden
        for word in block.text.split()
    )


def raw_pdf(content, annotation=""):
    return f"""%PDF-1.7
1 0 obj <</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[5 0 R]>>>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents 4 0 R/Annots[5 0 R]
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length {len(content)}>> stream
{content}
endstream endobj
5 0 obj <</Type/Annot{annotation}>> endobj
trailer <</Root 1 0 R>>
%%EOF
""".encode()


def test_properties_stand_apart():
    pdf = new_pdf()
    pdf.set_author("Jiří Dvořák")
    [block] = reading_of(pdf).blocks
    assert (block.text, block.place) == ("Author: Jiří Dvořák\n", PROPERTIES)


@pytest.mark.parametrize("colon", [":", ""])
@pytest.mark.parametrize("values_first", [False, True])
def test_a_flattened_form_has_each_value_beside_its_label(colon, values_first):
    pdf = new_pdf()
    columns = [(50, [label + colon for label in FIELDS]), (200, FIELDS.values())]
    for x, lines in reversed(columns) if values_first else columns:
        column(pdf, x, lines)
    lines = [" ".join(line.split()) for line in reading_of(pdf).text.splitlines()]
    assert lines == [f"{label}{colon} {value}" for label, value in FIELDS.items()]


def test_values_follow_the_captions_above_them():
    pdf = new_pdf()
    column(pdf, 50, FIELDS, step=40)
    column(pdf, 52, FIELDS.values(), top=114, step=40)
    assert reading_of(pdf).text.splitlines() == [" ".join(pair) for pair in FIELDS.items()]


def test_a_page_drawn_from_the_bottom_is_read_from_the_top():
    pdf = new_pdf()
    lines = ["Joost de Vries", "Kerkstraat 12", "8011 AB Zwolle", "Nederland"]
    column(pdf, 50, reversed(lines), top=300, step=-14)
    assert reading_of(pdf).text.splitlines() == lines


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (
            [
                "The tenant has agreed to the",
                "terms that are as follows:",
                "the rent is due monthly",
            ],
            ["and the landlord will keep the", "house in good repair for", "as long as it is let"],
        ),
        (["Jana Novak", "Husova 12", "602 00 Brno"], ["Petr Kos", "Nova 3", "110 00 Praha"]),
    ],
)
def test_columns_are_not_mixed(left, right):
    pdf = new_pdf()
    column(pdf, 50, left, step=14)
    column(pdf, 300, right, step=14)
    assert reading_of(pdf).text.splitlines() == left + right


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
def test_a_ruled_table_keeps_its_rows_and_header(angle):
    pdf = new_pdf()
    with pdf.rotation(angle, 300, 300):
        pdf.text(50, 40, "Staff")
        for row, cells in enumerate(STAFF):
            for place, cell in enumerate(cells):
                pdf.rect(50 + 100 * place, 60 + 20 * row, 100, 20)
                pdf.text(55 + 100 * place, 74 + 20 * row, cell)
    reading = reading_of(pdf)
    body = reading.block_with("Brno")
    assert body.headers == tuple(STAFF[0])
    assert body.text == "Jana Novak\t123456\t\nPetr Kos\t654321\tBrno\n"
    assert reading.place_of("Brno") == Place(part="page 1 table 1", spot="C3")


def test_a_table_keeps_its_header_on_the_next_page():
    pdf = new_pdf()
    rows = [STAFF[0], *([f"Person {number}", "123456", "Brno"] for number in range(50))]
    with pdf.table(rows, repeat_headings=0):
        pass
    last = reading_of(pdf).block_with("Person 49")
    assert (last.place.part, last.headers) == ("page 2 table 1", tuple(STAFF[0]))


def test_a_blacked_out_cell_keeps_its_place_and_header():
    pdf = new_pdf()
    with pdf.table(STAFF):
        pass
    pdf.rect(210, 76, 100, 16, style="F")
    reading = reading_of(pdf)
    assert reading.place_of("654321") == Place(part="page 1 table 1", spot="B3", hidden=True)
    assert reading.block_with("654321").headers[0] == "Number"
    assert reading.place_of("Brno") == Place(part="page 1 table 1", spot="C3")


@pytest.mark.parametrize("box_first", [False, True])
def test_text_under_a_black_box_is_hidden_and_stays_in_its_sentence(box_first):
    pdf = new_pdf()
    steps = [
        lambda: pdf.text(50, 100, "Witness Jana Novak said so."),
        lambda: pdf.rect(91, 89, 60, 15, style="F"),
    ]
    for step in reversed(steps) if box_first else steps:
        step()
    assert hidden_text(pdf) == "Jana Novak"
    assert reading_of(pdf).text == "Witness Jana Novak said so.\n"


def test_white_invisible_and_misplaced_text_is_hidden():
    pdf = new_pdf()
    pdf.rect(40, 180, 200, 30, style="F")
    pdf.text(-200, 50, "outside")
    pdf.set_text_color(255)
    column(pdf, 50, ["white", "heading on black"], step=100)
    pdf.set_text_color(0)
    pdf.text_mode = "INVISIBLE"
    pdf.text(50, 300, "invisible")
    assert hidden_text(pdf) == "outside white invisible"


def test_text_under_a_see_through_marker_is_not_hidden():
    pdf = new_pdf()
    pdf.text(50, 100, "Jana Novak")
    with pdf.local_context(fill_opacity=0.5, fill_color=(255, 255, 0)):
        pdf.rect(40, 85, 100, 20, style="F")
    assert hidden_text(pdf) == ""


def test_a_scans_text_layer_is_neither_hidden_nor_read_again():
    pdf = new_pdf()
    pdf.image(png_file(400), x=0, y=0, w=pdf.w, h=pdf.h)
    pdf.text_mode = "INVISIBLE"
    column(pdf, 50, ["This is what the scanner read."] * 5)
    assert (hidden_text(pdf), reading_of(pdf).gaps) == ("", [])


def test_an_annotation_can_cover_text_or_be_hidden():
    text = "BT /F 12 Tf 20 100 Td (Novak) Tj ET"
    covered = raw_pdf(text, "/Subtype/Square/Rect[10 90 80 120]/IC[0 0 0]")
    assert read(covered, "a.pdf").place_of("Novak").hidden
    reading = read(raw_pdf(text, "/Subtype/Text/F 2/Rect[0 0 9 9]/Contents(Ill)"), "a.pdf")
    assert [block.place.hidden for block in reading.blocks] == [False, True]


@pytest.mark.parametrize(("tooltip", "label"), [("", "Surname"), ("/TU(Last name)", "Last name")])
def test_a_field_has_its_human_label(tooltip, label):
    field = f"/Subtype/Widget/FT/Tx/Rect[100 96 200 112]/T(Text7){tooltip}/V(Kos)"
    reading = read(raw_pdf("BT /F 12 Tf 20 100 Td (Surname:) Tj ET", field), "a.pdf")
    assert reading.parts["page 1 form"] == f"{label}: Kos\n"


def test_a_picture_beside_text_needs_ocr_once_and_a_logo_never():
    pdf = new_pdf()
    for _ in range(2):
        pdf.text(50, 50, "Enclosed is the copy.")
        pdf.image(png_file(500), x=500, y=20, w=60)
        pdf.image(png_file(400), x=50, y=200, w=240)
        pdf.add_page()
    [gap] = reading_of(pdf).gaps
    assert (gap.status, gap.place.part) == (Status.NEEDS_OCR, "page 1")


def test_a_scan_in_thin_strips_is_one_picture():
    pdf = new_pdf()
    pdf.text(50, 20, "Received by fax")
    for strip in range(40):
        buffer = BytesIO()
        Image.frombytes("L", (600, 8), random.Random(strip).randbytes(4800)).save(buffer, "PNG")
        pdf.image(buffer, x=0, y=40 + 8 * strip, w=600, h=8)
    assert reading_of(pdf).unread == [(Status.NEEDS_OCR, ())]


def test_a_picture_with_too_many_pixels_is_not_decoded():
    pdf = new_pdf()
    pdf.text(50, 50, "Enclosed")
    pdf.image(png_file(400), x=50, y=200, w=240)
    data = bytes(pdf.output()).replace(b"/Height 400", b"/Height 20000")
    reading = read(data.replace(b"/Width 400", b"/Width 20000"), "a.pdf")
    assert (reading.text, reading.unread) == ("Enclosed\n", [(Status.TOO_LARGE, ())])


@pytest.mark.parametrize("is_packed", [False, True])
def test_xmp_adds_to_the_properties(is_packed):
    packet = """<x:xmpmeta xmlns:x="adobe:ns:meta/" xmlns:dc="http://purl.org/dc/elements/1.1/">
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    <rdf:Description xmlns:own="http://ns.adobe.com/pdfx/1.3/" own:Client="Åsa Öberg">
    <dc:creator><rdf:Seq><rdf:li>Jiří Dvořák</rdf:li></rdf:Seq></dc:creator>
    </rdf:Description></rdf:RDF></x:xmpmeta>""".encode()
    stream = zlib.compress(packet) if is_packed else packet
    metadata = b"6 0 obj <</Type/Metadata/Subtype/XML>> stream\n%s\nendstream endobj\n" % stream
    reading = read(raw_pdf("").replace(b"trailer", metadata + b"trailer"), "a.pdf")
    assert reading.parts == {"properties": "Author: Jiří Dvořák\nClient: Åsa Öberg\n"}


def stamped_pdf(picture):
    """A page with a word, and a grey picture pasted over it as a stamp."""
    width, height = picture.size
    stamp = "/Subtype/Stamp/Rect[0 50 300 200]/AP<</N 6 0 R>>"
    objects = f"""6 0 obj <</Subtype/Form/BBox[0 0 1 1]/Resources<</XObject<</I 7 0 R>>>>>> stream
/I Do
endstream endobj
7 0 obj <</Subtype/Image/Width {width}/Height {height}/ColorSpace/DeviceGray/BitsPerComponent 8
/Filter/ASCIIHexDecode>> stream
{picture.tobytes().hex()}>
endstream endobj
trailer"""
    return raw_pdf("BT /F 12 Tf 20 20 Td (Hello) Tj ET", stamp).replace(
        b"trailer", objects.encode()
    )


@pytest.mark.parametrize(("side", "unread"), [(400, [(Status.NEEDS_OCR, ())]), (40, [])])
def test_a_stamp_is_a_picture_like_any_other(side, unread):
    reading = read(stamped_pdf(Image.new("L", (side, side))), "a.pdf")
    assert (reading.text, reading.unread) == ("Hello\n", unread)


def test_cells_without_rules_keep_to_the_grid_around_them():
    pdf = new_pdf()
    rows = [("Name", "Number", "Born"), ("Jana", "123456", "1984"), ("Petr", "654321", "1979")]
    for row, cells in enumerate(rows):
        for number, text in enumerate(cells):
            pdf.text(55 + 100 * number, 114 + 20 * row, text)
            if not row or not number:
                pdf.rect(50 + 100 * number, 100 + 20 * row, 100, 20)
    assert reading_of(pdf).text == "".join("\t".join(cells) + "\n" for cells in rows)


@pytest.mark.parametrize("label_at", ["20 100", "100 84"], ids=["before", "below"])
def test_text_typed_over_a_form_has_the_label_printed_by_it(label_at):
    typed = "/Subtype/FreeText/Rect[100 96 200 112]/Contents(Kos)"
    reading = read(raw_pdf(f"BT /F 12 Tf {label_at} Td (Surname) Tj ET", typed), "a.pdf")
    assert reading.parts["page 1 annotations"] == "Surname: Kos\n"


def test_each_of_thousands_of_words_is_judged_by_its_own_place_and_ink():
    white = {3, 1023, 1024, 2499}
    shown = (
        b"BT %d g /F 4 Tf %d %d Td (w%d) Tj ET"
        % (n in white, 9 + n % 25 * 22, 820 - n // 25 * 8, n)
        for n in range(2500)
    )
    blocks = read(document({4: stream(b"\n".join(shown))}), "a.pdf").blocks
    words = [(word, block.place.hidden) for block in blocks for word in block.text.split()]
    assert words == [(f"w{n}", n in white) for n in range(2500)]


def test_a_long_table_is_found_when_its_rules_are_in_a_turned_form_within_a_form():
    rows = [["Name", "Number", "Town"], *([f"Kos{n}", f"{n}42", "Brno"] for n in range(79))]
    cells = [(x, y, text) for y, row in enumerate(rows) for x, text in enumerate(row)]
    texts = (f"BT /F 6 Tf {53 + 100 * x} {803 - 10 * y} Td ({text}) Tj ET" for x, y, text in cells)
    frames = (f"{400 - 5 * y} {-50 * x} 5 -50 re S" for x, y, _ in cells)
    form = b"/Subtype/Form/BBox[-999 -999 999 999]"
    objects = {
        3: page(resources=b"/XObject<</Outer 5 0 R/Inner 6 0 R>>"),
        4: stream(" ".join([*texts, "1 0 0 1 50 0 cm /Outer Do"]).encode()),
        5: stream(b"0 2 -2 0 0 0 cm /Inner Do", form),
        6: stream(" ".join(frames).encode(), form),
    }
    body = read(document(objects), "a.pdf").blocks[-1]
    assert body.headers == tuple(rows[0])
    assert [line.split("\t") for line in body.text.splitlines()] == rows[1:]
