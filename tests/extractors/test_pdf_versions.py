"""What incremental saves leave in a PDF."""

from io import BytesIO

import pikepdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors import PROPERTIES, Place, Status
from extractors.formats import pdf
from extractors.pdf import opening, versions
from tests.extractors.pdf_syntax import (
    catalogue,
    document,
    packed,
    page,
    page_tree,
    printed,
    stream,
    updated,
)
from tests.extractors.reading import quick, read
from tests.files import pdf_file

FIRST = document({4: packed(printed("Tenancy 17", "Tenant Ilse Brandvold", "Rent 900"))})
SECOND = updated(FIRST, {4: packed(printed("Tenancy 17", "Tenant withheld", "Rent 900"))})


def annotated(annotation, entries=b""):
    annotation = b"<</Type/Annot/Rect[0 0 99 20]%s>>" % annotation
    own = page(b"/Contents 4 0 R/Annots[5 0 R]")
    return {1: catalogue(entries), 3: own, 4: packed(printed("Claim 17")), 5: annotation}


@pytest.fixture
def pages_read(monkeypatch):
    """The indexes of the pages that are read, in all versions."""
    indexes = []

    def noting(document, source, pages):
        indexes.extend(pages)
        return opening.numbered_pages(document, source, pages)

    monkeypatch.setattr(pdf, "numbered_pages", noting)
    return indexes


def test_only_the_replaced_lines_are_added_and_they_are_hidden():
    reading = read(SECOND, "a.pdf")
    assert reading.parts == {
        "page 1": "Tenancy 17\nTenant withheld\nRent 900\n",
        "version 1 page 1": "Tenant Ilse Brandvold\n",
    }
    assert reading.place_of("Ilse").hidden
    assert reading.gaps == []


def test_a_replaced_value_keeps_the_label_above_it():
    first = document({4: packed(printed("Date of birth", "1971-05-02"))})
    reading = read(updated(first, {4: packed(printed("Date of birth"))}), "a.pdf")
    assert reading.parts["version 1 page 1"] == "Date of birth\n1971-05-02\n"


@quick
@given(st.lists(st.lists(st.integers(0, 6), unique=True), min_size=1, max_size=5))
def test_each_line_of_any_version_is_read_exactly_once(saves):
    contents = [{4: packed(printed(*(f"Entry {number}" for number in save)))} for save in saves]
    data = document(contents[0])
    for content in contents[1:]:
        data = updated(data, content)
    reading = read(data, "a.pdf")
    assert sorted(reading.text.splitlines()) == sorted({f"Entry {n}" for s in saves for n in s})
    assert reading.gaps == []


def test_a_removed_page_is_read():
    second_page = {2: page_tree(3, 5), 5: page(b"/Contents 6 0 R"), 6: packed(printed("Ilse"))}
    first = document({4: packed(printed("Cover 1"))} | second_page)
    reading = read(updated(first, {2: page_tree(3)}), "a.pdf")
    assert reading.place_of("Ilse") == Place(part="version 1 page 2", hidden=True)


def test_text_replaced_within_a_form_object_is_read():
    form = b"/Subtype/Form/BBox[0 0 595 842]"
    own = page(resources=b"/XObject<</X 5 0 R>>")
    first = document({3: own, 4: packed(b"/X Do"), 5: packed(printed("Ilse"), form)})
    assert read(updated(first, {5: packed(printed("Gone"), form)}), "a.pdf").text == "Gone\nIlse\n"


def test_a_removed_note_is_read():
    first = document(annotated(b"/Subtype/Text/Contents(Call Ilse)"))
    reading = read(updated(first, {3: page()}), "a.pdf")
    assert reading.parts["version 1 page 1 annotations"] == "Call Ilse\n"


@pytest.mark.parametrize("is_indirect", [False, True])
def test_an_overwritten_form_value_is_read(is_indirect):
    def filled(value):
        field = b"/Subtype/Widget/FT/Tx/T(Surname)/V %s" % (b"6 0 R" if is_indirect else value)
        return annotated(field, b"/AcroForm<</Fields[5 0 R]>>") | {6: value}

    changed = 6 if is_indirect else 5
    data = updated(document(filled(b"(Brandvold)")), {changed: filled(b"(None)")[changed]})
    assert read(data, "a.pdf").parts["version 1 page 1 form"] == "Surname: Brandvold\n"


def test_replaced_attachments_and_properties_are_read_and_kept_ones_not_again():
    names = b"/Names<</EmbeddedFiles<</Names[(a)<</F(a.txt)/EF<</F 5 0 R>>>>(b)%s]>>>>"
    objects = {1: catalogue(names % b"<</F(b.txt)/EF<</F 6 0 R>>>>"), 4: packed(printed("Cover"))}
    objects |= {5: stream(b"Ilse"), 6: stream(b"Zwolle"), 7: b"<</Title(On Joost)>>"}
    first = document(objects, b"/Info 7 0 R")
    reading = read(updated(first, {5: stream(b"Gone"), 7: b"<<>>"}, b"/Info 7 0 R"), "a.pdf")
    assert reading.place_of("Ilse") == Place(("a.txt",), spot="line 1", hidden=True)
    assert reading.block_with("Joost").place == PROPERTIES
    assert reading.text.count("Zwolle") == 1


def test_a_removed_scan_is_a_gap():
    picture = packed(
        bytes(10**6),
        b"/Subtype/Image/Width 1000/Height 1000/BitsPerComponent 8/ColorSpace/DeviceGray",
    )
    own = page(resources=b"/XObject<</X 5 0 R>>")
    first = document({3: own, 4: packed(b"500 0 0 500 0 0 cm /X Do"), 5: picture})
    [gap] = read(updated(first, {4: packed(printed("Removed"))}), "a.pdf").gaps
    assert (gap.status, gap.place.part) == (Status.NEEDS_OCR, "version 1 page 1")


def test_signing_adds_nothing_and_reads_only_the_signed_page_again(pages_read):
    second_page = {2: page_tree(3, 6), 6: page(b"/Contents 7 0 R"), 7: packed(printed("Terms"))}
    first = document({4: packed(printed("Claim 17"))} | second_page)
    signature = annotated(b"/Subtype/Widget/FT/Sig/T(S)/V<</Type/Sig/Contents<00>>>/P 3 0 R")
    signed = read(updated(first, {3: signature[3], 5: signature[5]}), "a.pdf")
    assert (signed.text, signed.gaps, pages_read) == ("Claim 17\nTerms\n", [], [0, 1, 0])


def test_a_linearised_file_and_an_empty_update_are_no_earlier_version(pages_read):
    linearised = BytesIO()
    pikepdf.open(BytesIO(pdf_file("One", "Two"))).save(linearised, linearize=True)
    as_from_word = updated(FIRST, {})[len(FIRST) :].replace(b"0 1\n0000000000 65535 f \n", b"0 0\n")
    assert read(linearised.getvalue(), "a.pdf").gaps == []
    assert read(FIRST + as_from_word, "a.pdf") == read(FIRST, "a.pdf")
    assert pages_read == [0, 1, 0, 0]


def test_the_versions_of_an_attached_pdf_are_its_own():
    reading = read(pdf_file("Cover", attachments={"old.pdf": SECOND}), "a.pdf")
    assert reading.place_of("Ilse") == Place(("old.pdf",), part="version 1 page 1", hidden=True)
    assert (reading.text.count("Ilse"), reading.gaps) == (1, [])


def test_two_files_joined_end_to_end_are_both_read():
    text = read(FIRST + document({4: packed(printed("Zwolle"))}), "a.pdf").text
    assert "Ilse" in text and "Zwolle" in text


def test_a_large_file_gives_the_same(monkeypatch):
    whole = read(SECOND, "a.pdf")
    monkeypatch.setattr(opening, "STRETCH_BYTES", 100)
    for searched in (7, 64, len(FIRST) - 3):
        monkeypatch.setattr(versions, "SEARCHED_BYTES", searched)
        assert read(SECOND, "a.pdf") == whole


def test_too_many_versions_leave_a_gap(monkeypatch):
    monkeypatch.setattr(pdf, "MAX_VERSIONS", 1)
    reading = read(updated(SECOND, {4: packed(printed("Void"))}), "a.pdf")
    assert "withheld" in reading.text
    assert reading.unread == [(Status.TOO_LARGE, ())]
