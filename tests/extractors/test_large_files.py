"""Large files are read in pieces, and give the same as if they were read whole."""

import random
import tracemalloc
from base64 import b64encode
from collections import deque
from email.message import EmailMessage
from email.policy import SMTP, default
from functools import partial
from io import BytesIO
from unittest.mock import patch
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from extractors import Place, Status, extract
from extractors.mime import parse_mail
from extractors.ole.packing import packed
from extractors.text.flow import Flow
from tests.extractors.reading import quick, read
from tests.extractors.samples import msg
from tests.extractors.test_eml import base64_part, with_part
from tests.files import unzipped, zip_file

EVENTS = ["start_table", "start_row", "start_cell", "end_table", "end_paragraph", "write", "write"]
MARKUP = ["<p>", "<pre>", "</pre>", "<td>", "<tr>", "<table>", "</table>", "</body>", "<title/>"]
LINES = ["Jana Malá", "", "--", "-- a", "Subject: a", " indented", "From a", "x" * 200, "=41"]


def workbook_of(*rows, number_format="General", **options) -> bytes:
    with xlsxwriter.Workbook(file := BytesIO(), options) as workbook:
        sheet, style = workbook.add_worksheet(), workbook.add_format({"num_format": number_format})
        for index, row in enumerate(rows):
            sheet.write_row(index, 0, row, style)
    return file.getvalue()


def peak_bytes(data: bytes) -> int:
    """The readers must have been imported."""
    tracemalloc.start()
    deque(extract(BytesIO(data), "a").items, maxlen=0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


@quick
@given(st.lists(st.sampled_from(EVENTS), min_size=30, max_size=80))
def test_a_flow_gives_the_same_when_it_is_compressed(events):
    def blocks():
        flow = Flow()
        for number, event in enumerate(events):
            getattr(flow, event)(*[f"word{number} "] * (event == "write"))
        return list(flow.blocks(Place()))

    plain = blocks()
    with patch("extractors.text.flow.PLAIN_BYTES", 0):
        assert blocks() == plain


@quick
@given(st.lists(st.sampled_from([*MARKUP, "Šárka ", "a\nb", "&amp;"])), st.integers(1, 30))
def test_a_page_gives_the_same_wherever_it_is_cut(pieces, size):
    page = ("<html>" + "".join(pieces)).encode("utf-8-sig")
    whole = read(page, "a.html")
    with patch("extractors.formats.html._CHUNK_BYTES", size):
        assert read(page, "a.html") == whole


def test_a_long_table_is_not_held_as_it_is(monkeypatch):
    monkeypatch.setattr("extractors.text.flow.PLAIN_BYTES", 100_000)
    monkeypatch.setattr("extractors.formats.html._CHUNK_BYTES", 10_000)
    rows = "".join(f"<tr><td>{number}<td>{'some words ' * 90}" for number in range(2_000))
    page = f"<html><table><tr><td><table>{rows}</table></table>".encode()
    assert read(page, "a").place_of("1999").spot == "A2000"
    assert peak_bytes(page) < len(page) / 2


@quick
@given(
    st.lists(st.sampled_from(LINES), min_size=20),
    st.sampled_from(["base64", "quoted-printable", "8bit"]),
    st.sampled_from([default, SMTP]),
    st.integers(50, 900),
)
def test_an_attachment_comes_back_whole_wherever_the_mail_is_cut(lines, encoding, policy, size):
    mail = EmailMessage(policy)
    for _ in range(2):
        mail.add_attachment("\n".join(lines), cte=encoding)
    expected = parse_mail(BytesIO(mail.as_bytes())).children()[0].content().read()
    assert expected.decode().rstrip().splitlines() == "\n".join(lines).rstrip().splitlines()
    with patch.multiple("extractors.mime", FED_BYTES=size, LONG_RUN_BYTES=1):
        parts = parse_mail(BytesIO(mail.as_bytes())).children()
    assert [part.content().read() for part in parts] == [expected] * 2


def test_base64_whose_lines_cannot_be_decoded_apart():
    letters = b64encode(b"word " * 40_000 + b"Olga Brandt")
    lines = b"\n".join(letters[start : start + 75] for start in range(0, len(letters), 75))
    headers = "Content-Type: text/plain; name=a.txt\nContent-Transfer-Encoding: base64"
    reading = read(with_part(headers, lines), "a.eml")
    assert (reading.text.count("word "), reading.gaps) == (40_000, [])
    assert reading.place_of("Olga Brandt").members == ("a.txt",)


def in_mail(content: bytes) -> bytes:
    return base64_part("Content-Type: application/zip; name=a.zip", content)


def in_forwarded_mail(content: bytes) -> bytes:
    inner = in_mail(content).replace(b"--B", b"--C").replace(b"boundary=B", b"boundary=C")
    return with_part("Content-Type: message/rfc822", inner)


def in_outlook_mail(content: bytes) -> bytes:
    return packed(msg.msg_streams({}, attachments=[msg.attached_file("a.zip", content)]))


def in_zip(content: bytes, method=ZIP_DEFLATED) -> bytes:
    with ZipFile(file := BytesIO(), "w", method) as archive:
        archive.writestr("a.zip", content)
    return file.getvalue()


@pytest.fixture
def _small_pieces(monkeypatch):
    monkeypatch.setattr("extractors.archives.unpacking.HEAD_BYTES", 100_000)
    monkeypatch.setattr("extractors.archives.zip_entries.LARGE_ENTRY_BYTES", 100_000)
    monkeypatch.setattr("extractors.archives.zip_entries.PIECE_BYTES", 250_000)
    monkeypatch.setattr("extractors.archives.zip_entries._CACHED_PIECES", 2)
    monkeypatch.setattr("extractors.mime.CACHED_PIECES", 2)


@pytest.mark.usefixtures("_small_pieces")
def test_damage_in_a_member_that_stays_in_its_archive_is_a_gap():
    inner = zip_file({"noise": random.Random(0).randbytes(300_000)})
    archive = bytearray(in_zip(inner, ZIP_STORED))
    archive[200_000] ^= 1
    assert read(bytes(archive), "a").unread == [(Status.FAILED, ("a.zip",))]


@pytest.mark.usefixtures("_small_pieces")
@pytest.mark.parametrize(
    "attached",
    [in_mail, in_forwarded_mail, in_outlook_mail, in_zip, partial(in_zip, method=ZIP_STORED)],
)
def test_a_large_member_stays_in_its_file(attached):
    film = b"\0\0\0\x18ftypmp42" + bytes(12) + random.Random(0).randbytes(5_000_000)
    mail = attached(zip_file({"film.mp4": film, "note.txt": "Olga Brandt"}))
    reading = read(mail, "a")
    assert reading.place_of("Olga Brandt").members[-2:] == ("a.zip", "note.txt")
    assert [gap.status for gap in reading.gaps] == [Status.UNSUPPORTED]
    assert peak_bytes(mail) < len(film) * 0.6


def test_a_sheet_gives_the_same_in_small_batches_with_compressed_strings():
    book = workbook_of(*([f"name {number}", f"town {number % 7}", number] for number in range(400)))
    whole = read(book, "a.xlsx")
    assert "name 399\ttown 0\t399\n" in whole.text
    with (
        patch("extractors.excel.packaged.BATCH_BYTES", 1),
        patch.multiple("extractors.compressed_lists", PLAIN_PAGES=1, CACHED_PAGES=1),
    ):
        assert read(book, "a.xlsx") == whole


@pytest.mark.parametrize(
    ("number", "number_format", "from_1904", "text"),
    [
        (30750, 14, False, "1984-03-09"),
        (30750, 14, True, "1988-03-10"),
        (30750.5, "d.m.yyyy h:mm", False, "9.3.1984 12:00"),
        (59, 14, False, "1900-02-28"),
        (0.75, "h:mm", False, "18:00:00"),
        (1.5, "[h]:mm", False, "1 day, 12:00:00"),
        (8001011234, "[h]:mm", False, "8001011234"),
        (8001011234, 14, False, "8001011234"),
        (12.5, '0.0 "days"', False, "12.5"),
    ],
)
def test_numbers_that_stand_for_times(number, number_format, from_1904, text):
    book = workbook_of([number], number_format=number_format, date_1904=from_1904)
    assert read(book, "a.xlsx").blocks[0].text == f"{text}\n"


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("<t>Ji_x0159_í _x005F_x0041_ _xD83D__xDE00_</t>", "Jiří _x0041_ 😀"),
        (
            '<r><t xml:space="preserve">Jana </t></r><r><t>Malá</t></r><rPh><t>a</t></rPh>',
            "Jana Malá",
        ),
        ("<t>Jana\x0bMalá&#x1F;&amp; syn</t>", "Jana Malá & syn"),
    ],
)
def test_shared_strings_as_programs_write_them(written, text):
    parts = unzipped(workbook_of(["a"]))
    parts["xl/sharedStrings.xml"] = f"<sst><si>{written}</si></sst>".encode()
    assert read(zip_file(parts), "a.xlsx").blocks[0].text == f"{text}\n"


def test_the_rows_before_damage_are_read():
    parts = unzipped(workbook_of(["Jana"], ["Petr"]))
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = parts[sheet].replace(b"<v>1</v>", b"<v>99</v>")
    reading = read(zip_file(parts), "a.xlsx")
    assert (reading.blocks[0].text, reading.unread) == ("Jana\n", [(Status.FAILED, ())])
