"""JSON, XML and vCard."""

import json
import tracemalloc
from base64 import b64encode, encodebytes
from html import escape
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from extractors import Block, Place, Status, extract
from extractors.data.records import record_pieces
from extractors.formats.json import _events as json_events
from extractors.limits import Budget
from extractors.source import Source
from tests.extractors.reading import quick, read
from tests.extractors.samples.spreadsheetml import workbook
from tests.files import pdf_file, png_file

PEOPLE = [
    {"name": name, "address": {"town": "Brno"}, "phones": ["007", "008"]}
    for name in ("Jana", "Petr", "Olga")
]

words = st.text('ažÅ😀"\\<>&,:{}[]', min_size=1, max_size=9)
data = st.recursive(words, lambda inner: st.lists(inner) | st.dictionaries(words, inner))


def strings(value: object) -> list[str]:
    if isinstance(value, dict):
        return strings([*value, *value.values()])
    return [text for item in value for text in strings(item)] if type(value) is list else [value]


def as_xml(value: object) -> str:
    if isinstance(value, dict):
        return "".join(f'<a key="{escape(k)}">{as_xml(v)}</a>' for k, v in value.items())
    return "".join(f"<c>{as_xml(v)}</c>" for v in value) if type(value) is list else escape(value)


def card(*lines: str) -> str:
    return "\r\n".join(["BEGIN:VCARD", "VERSION:2.1", *lines, "END:VCARD", ""])


@quick
@given(data)
@example([{"a": "1", "b": "2"}] * 3 + [{"olga@example.org": []}])
def test_no_key_or_value_is_lost(value: object) -> None:
    for name, text in (("a.json", json.dumps([value])), ("a.xml", f"<r>{as_xml(value)}</r>")):
        reading = read(text.encode(), name)
        assert not reading.gaps
        assert all(string in reading.text for string in strings(value))


@pytest.mark.parametrize("size", [1, 7, 300])
def test_chunk_borders_change_nothing(monkeypatch: pytest.MonkeyPatch, size: int) -> None:
    value = {"a": 'say "\\" ' * 99, "people": PEOPLE * 9}
    files = {"a.json": json.dumps(value), "a.xml": f"<r><!--{'>' * 999}-->{as_xml(value)}</r>"}
    whole = [read(text.encode(), name) for name, text in files.items()]
    monkeypatch.setattr("extractors.text.cursor.CHUNK_BYTES", size)
    assert [read(text.encode(), name) for name, text in files.items()] == whole


def test_json_fields_keep_their_keys_digits_and_lines() -> None:
    text = '{\n"name": "Ji\\u0159\\u00ed",\n\n"cardNumber": 12345678901234567890123,\n"x": null}'
    reading = read(text.encode(), "data")
    assert reading.text == "name: Jiří\ncardNumber: 12345678901234567890123\nx:\n"
    assert reading.place_of("123") == Place(spot="line 4")


@pytest.mark.parametrize(
    "text", [json.dumps({"staff": PEOPLE}, indent=1), "\n".join(map(json.dumps, PEOPLE))]
)
def test_like_records_make_a_table(text: str) -> None:
    block = read(text.encode(), "data").block_with("Petr")
    assert block.headers == ("name", "address.town", "phones")
    assert "Petr\tBrno\t007, 008\n" in block.text


def test_xml_records_make_a_table() -> None:
    rows = "".join(f'<p:Person id="0{n}"><FullName>A{n}</FullName></p:Person>' for n in range(3))
    block = read(f"<Staff>{rows}</Staff>".encode(), "data").block_with("A1")
    assert (block.headers, block.text) == (("id", "full name"), "00\tA0\n01\tA1\n02\tA2\n")


def test_xml_text_is_decoded() -> None:
    text = "<r><n>Ji&#345;&#xED; &amp; <b>syn</b></n><c><![CDATA[a<b]]></c><!-- Olga --></r>"
    assert read(text.encode(), "a.xml").text == "r:\nn: Jiří & syn\nc: a<b\nOlga\n"


def test_external_entities_are_not_resolved(tmp_path: Path) -> None:
    (tmp_path / "other").write_text("Jana")
    uri = (tmp_path / "other").as_uri()
    text = f'<!DOCTYPE r [<!ENTITY a SYSTEM "{uri}"><!ENTITY b "Petr">]><r>&a;&b;</r>'
    reading = read(text.encode(), "a.xml")
    assert "Jana" not in reading.text
    assert "Petr" in reading.text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"a": Jana, // Petr\n b: \'Olga\', "Ivan": "x\\q", "c": "Hana\n}} Eva'),
        ("a.xml", "<r><a Jana>Petr & Olga < Ivan</b><c d=Hana></r> Eva"),
    ],
)
def test_malformed_files_are_read_in_full(name: str, text: str) -> None:
    reading = read(text.encode(), name)
    assert all(each in reading.text for each in ("Jana", "Petr", "Olga", "Ivan", "Hana", "Eva"))
    assert not reading.gaps


@pytest.mark.parametrize("text", ['{"a": "Jana', "<r><a>Jana", "BEGIN:VCARD\nFN:Jana"])
def test_a_cut_file_gives_its_text_and_a_gap(text: str) -> None:
    reading = read(text.encode(), "data")
    assert reading.text.endswith(": Jana\n")
    assert reading.unread == [(Status.FAILED, ())]


@pytest.mark.parametrize("text", ['{"a": 1} is what it said', "<a><b>&amp;</b></a> or so"])
def test_a_note_that_opens_with_data_stays_as_it_is(text: str) -> None:
    assert read(text.encode(), "data.txt").blocks[0] == Block(text, first_line=1)


@pytest.mark.parametrize("text", ["[2024-01-01] start", "[section]\na=1", "<jana> hi\n<petr> hi"])
def test_brackets_alone_make_no_data(text: str) -> None:
    assert read(text.encode(), "data").format == "text"


def test_documents_in_base64_are_members_and_tokens_are_text() -> None:
    document, token = encodebytes(pdf_file("Jana")).decode(), b64encode(bytes(range(99))).decode()
    for text in (
        json.dumps({"a": document, "b": token}),
        f"<r><a>{document}</a><b>{token}</b></r>",
    ):
        reading = read(text.encode(), "data")
        assert reading.place_of("Jana").members == ("file at line 1",)
        assert token in reading.text
        assert document[:40] not in reading.text


@pytest.mark.parametrize(("start", "record"), [('{"a": [', '{"b": "%s"},'), ("<r>", "<a>%s</a>")])
def test_memory_does_not_grow_with_the_file(start: str, record: str) -> None:
    note = "note " * 200
    read((start + record).encode(), "data")  # loads what is imported lazily
    file = BytesIO((start + record % note * 9000).encode())
    tracemalloc.start()
    size = sum(len(getattr(item, "text", "")) for item in extract(file, "data").items)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert size > len(note) * 9000
    assert peak < size / 3


def test_an_excel_2003_workbook_is_a_table() -> None:
    rows = '<Row ss:Index="3"><Cell ss:Index="2"><Data>007</Data></Cell></Row>'
    assert read(workbook(rows), "a.xls").place_of("007") == Place(sheet="Staff", spot="B3")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_vcard_reads_as_in_an_address_book(encoding: str) -> None:
    text = card(
        "N;CHARSET=windows-1250;ENCODING=QUOTED-PRINTABLE:Dvo=F8=E1k;Ji=",
        "=F8=ED;;Ing.",
        "item1.ADR;TYPE=HOME:;;Husova 1",
        " 2;Plzeň;;301 00;",
        "BDAY:19840309",
        "NOTE:one\\, two\\nthree",
        "PHOTO;ENCODING=BASE64:" + encodebytes(png_file()).decode().replace("\n", "\r\n "),
    )
    reading = read(text.encode(encoding), "contact")
    assert reading.text.strip().splitlines() == [
        "contact:",
        *("name:", "family name: Dvořák", "given name: Jiří", "prefix: Ing."),
        *("home address:", "street: Husova 12", "city: Plzeň", "postal code: 301 00"),
        "date of birth: 1984-03-09",
        "note: one, two",
        "three",
        "photo:",
    ]
    assert (reading.place_of("1984").spot, reading.gaps) == ("line 7", [])


def test_a_vcard_may_be_folded_within_a_letter() -> None:
    data = card("FN:Jiří Dvořák", "NOTE:Příliš žluťoučký kůň").encode()
    assert "Jiří Dvořák" in read(data.replace(b"\xc5\x99", b"\xc5\r\n \x99", 1), "a.vcf").text


@quick
@given(data)
def test_each_value_is_a_field_under_its_path(value: object) -> None:
    def leaves(inner, path):
        if isinstance(inner, str):
            return [(path, inner)]
        named = inner.items() if isinstance(inner, dict) else [(None, each) for each in inner]
        return [leaf for name, each in named for leaf in leaves(each, path | {name} - {None})]

    def names(group):
        return {group.name} | names(group.parent) if group else set()

    content = json.dumps([value]).encode()
    source = Source(BytesIO(content), len(content), "utf-8", Budget(len(content)), False, "a.json")
    found = [
        (({field.name} | names(field.group)) - {""}, block.text[field.start : field.end])
        for block in record_pieces(json_events(source), tabulate=False)
        for field in block.fields
    ]
    assert found == leaves(value, set())


def test_a_value_longer_than_a_block_is_a_field_in_each() -> None:
    note = " ".join(["word"] * 9_000)
    blocks = read(json.dumps({"id": "7", "note": note, "end": "x"}).encode(), "a.json").blocks
    parts = [
        (field.offset, block.text[field.start : field.end])
        for block in blocks
        for field in block.fields
        if field.name == "note"
    ]
    assert len(parts) == 3
    assert all(note.startswith(text, offset) for offset, text in parts)
    assert "".join(text for _, text in parts) == note


def test_a_block_ends_between_records() -> None:
    person = {"name": "Jana", "jobs": [{"post": "clerk " * 40}, {"post": "cook"}], "last": "x"}
    blocks = read(json.dumps([person] * 300).encode(), "a.json").blocks
    assert len(blocks) > 5
    assert all(block.text.startswith("name: Jana") for block in blocks)
