"""What a PDF holds beside its pages, and pages that are damaged."""

import zlib
from io import BytesIO

import pikepdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors import PROPERTIES, Place, Status
from tests.extractors.pdf_syntax import (
    catalogue,
    document,
    packed,
    page,
    page_tree,
    printed,
    stream,
)
from tests.extractors.reading import quick, read

COVER = {4: packed(printed("Cover"))}
SCRIPT = b"<</S/JavaScript/JS(var holder = 'Ilse';)>>"
CONTENT = printed(*(f"Line {number * 7919}" for number in range(30)))
FLATE = b"/Filter/FlateDecode"


def with_annotation(entries):
    return {3: page(b"/Contents 4 0 R/Annots[<</Rect[0 0 9 9]%s>>]" % entries)}


def with_field(entries):
    return {
        1: catalogue(b"/AcroForm<</Fields[<</T(Group)/Kids[5 0 R]>>]>>"),
        5: b"<<%s>>" % entries,
    }


PLACES = {
    "page 1 links": [
        with_annotation(b"/Subtype/Link/A<</S/URI/URI(https://example.org/Ilse)>>"),
        with_annotation(b"/Subtype/Link/A<</S/Launch/F<</F(staff/Ilse.docx)>>>>"),
        with_annotation(b"/Subtype/Widget/A<</S/SubmitForm/F(mailto:Ilse@example.org)>>"),
    ],
    "links": [
        {
            1: catalogue(b"/Outlines<</First 5 0 R>>"),
            5: b"<</Title(A)/A<</URI(http://a.org/Ilse)>>>>",
        }
    ],
    "page 1 scripts": [
        with_annotation(b"/Subtype/Link/A<</S/Named/Next[%s]>>" % SCRIPT),
        {3: page(b"/Contents 4 0 R/AA<</O %s>>" % SCRIPT)},
    ],
    "scripts": [
        {1: catalogue(b"/OpenAction 5 0 R"), 5: b"<</JS 6 0 R/Next 5 0 R>>", 6: packed(b"Ilse()")},
        {1: catalogue(b"/Names<</JavaScript<</Kids[<</Names[(a) %s]>>]>>>>" % SCRIPT)},
        with_field(b"/T(Sum)/AA<</C %s>>" % SCRIPT),
    ],
    "page 1 choices": [with_annotation(b"/Subtype/Widget/FT/Ch/Opt[(Joost)[(7)(Ilse)]]")],
    "form": [with_field(b"/FT/Tx/T(Name)/V(Ilse)")],
    "form scripts": [
        {
            1: catalogue(b"/AcroForm<</XFA[(template) 5 0 R]>>"),
            5: stream(b"<template><field><script>name = 'Ilse'</script></field></template>"),
        }
    ],
}


@pytest.mark.parametrize(
    ("part", "objects"), [(part, each) for part, cases in PLACES.items() for each in cases]
)
def test_what_is_not_printed_is_read_as_hidden(part, objects):
    reading = read(document(COVER | objects), "a.pdf")
    assert reading.place_of("Ilse") == Place(part=part, hidden=True)
    assert reading.gaps == []


def test_custom_properties_are_read_but_not_what_a_program_says_of_itself():
    information = b"<</Patient#20name(Ilse)/Case 4711/Producer(Writer 7)/ModDate(D:2020)>>"
    reading = read(document(COVER | {5: information}, b"/Info 5 0 R"), "a.pdf")
    assert reading.parts[PROPERTIES.part] == "Case: 4711\nPatient name: Ilse\n"


@pytest.mark.parametrize("revision", [4, 6])
def test_encrypted_properties_and_scripts_are_read(revision):
    xmp = b'<x:xmpmeta xmlns:x="x"><PersonInImage>Joost</PersonInImage></x:xmpmeta>'
    objects = {1: catalogue(b"/Metadata 5 0 R/OpenAction %s" % SCRIPT)}
    objects[5] = stream(xmp, b"/Type/Metadata/Subtype/XML")
    locked = BytesIO()
    pikepdf.open(BytesIO(document(COVER | objects))).save(
        locked, encryption=pikepdf.Encryption("owner", "", revision), fix_metadata_version=False
    )
    reading = read(locked.getvalue(), "a.pdf")
    assert b"Joost" not in locked.getvalue()
    assert (reading.parts["properties"], reading.gaps) == ("Person: Joost\n", [])
    assert "Ilse" in reading.parts["scripts"]


def after_a_cover(content):
    """Page 2 draws object 6, and may draw 7 as /X."""
    second = page(b"/Contents 6 0 R", b"/XObject<</X 7 0 R>>")
    return document(COVER | {2: page_tree(3, 5), 5: second} | content)


DAMAGE = {
    "packed and cut": {6: stream(zlib.compress(CONTENT)[:-60], FLATE)},
    "packed with a wrong start": {6: stream(bytes(4) + zlib.compress(CONTENT)[4:], FLATE)},
    "packed noise": {6: packed(bytes(range(128, 256)))},
    "unknown filter": {6: stream(CONTENT, b"/Filter/Garbled")},
    "missing": {},
    "no stream": {6: b"(Lost)"},
    "plain and cut": {6: stream(CONTENT[:-10])},
    "plain and cut between operators": {6: stream(CONTENT[:-3])},
    "plain and wiped": {6: stream(CONTENT[:40] + bytes(100) + CONTENT[140:])},
    "plain and overwritten": {6: stream(CONTENT[:40] + b"\xee" * 100 + CONTENT[140:])},
    "missing form": {6: packed(b"/X Do")},
    "cut form": {
        6: packed(b"/X Do"),
        7: stream(zlib.compress(CONTENT)[:50], FLATE + b"/Subtype/Form/BBox[0 0 595 842]"),
    },
}


@pytest.mark.parametrize("content", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_page_among_good_ones_is_a_gap(content, capfd):
    reading = read(after_a_cover(content), "a.pdf")
    assert [(gap.status, gap.place.part) for gap in reading.gaps] == [(Status.FAILED, "page 2")]
    assert reading.parts["page 1"] == "Cover\n"
    assert capfd.readouterr() == ("", "")


def flushed(data):
    packer = zlib.compressobj()
    return packer.compress(data) + packer.flush(zlib.Z_SYNC_FLUSH)


SOUND = {
    "no content": {5: page(b""), 8: stream(b" " * 9_000)},
    "empty": {6: stream(b"")},
    "empty and packed": {6: packed(b"")},
    "only settings": {6: packed(b"q 0.5 w Q")},
    "no checksum": {6: stream(zlib.compress(CONTENT)[:-4], FLATE)},
    "flushed": {6: stream(flushed(CONTENT), FLATE)},
    "plain with accents and a bracket": {6: stream(printed("Åsa \\( BT"))},
    "split": {
        5: page(b"/Contents[6 0 R 7 0 R]"),
        6: packed(b"BT /F 9 Tf (A)"),
        7: packed(b"Tj ET"),
    },
}


@pytest.mark.parametrize("content", SOUND.values(), ids=SOUND)
def test_a_blank_or_sloppy_page_is_no_gap(content):
    assert read(after_a_cover(content), "a.pdf").gaps == []


def test_a_blank_document_is_damaged_only_if_it_has_lost_its_content():
    assert read(document({3: page(b""), 8: stream(b" " * 9_000)}), "a.pdf").gaps == []
    lost = document({3: page(b"/Cxxxxxxs 4 0 R"), 4: packed(CONTENT)})
    assert read(lost, "a.pdf").unread == [(Status.FAILED, ())]


def test_a_page_that_the_count_leaves_out_is_not_passed_over():
    data = after_a_cover({6: packed(printed("Ilse"))}).replace(b"/Count 2", b"/Count 1")
    assert read(data, "a.pdf").unread == [(Status.FAILED, ())]


@quick
@given(st.data())
def test_any_changed_byte_of_packed_content_loses_nothing_or_is_a_gap(data):
    content = bytearray(zlib.compress(CONTENT))
    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    reading = read(after_a_cover({6: stream(bytes(content), FLATE)}), "a.pdf")
    assert reading.gaps or reading == read(after_a_cover({6: packed(CONTENT)}), "a.pdf")
