"""A copy of textual records differs from its original only in the edited values."""

from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.rewriting import Edit
from tests.extractors.damage import sample_file
from tests.extractors.reading import quick, read
from tests.extractors.rewriting.copies import copy_of, reasons
from tests.extractors.samples import edifact, hl7, icalendar, x12

FORMATS = ["edifact", "hl7", "icalendar", "ldif", "sie", "vcard", "x12"]


def replacing(old, new):
    def editor(blocks):
        for block in blocks:
            start = block.text.find(old)
            yield [Edit(start, start + len(old), new)] if start >= 0 else []

    return editor


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("size", [1, 9000])
def test_only_the_value_changes(format, size):
    text = "Åsa met " * size + "{} at last"
    copy, result = copy_of(sample_file(format, text.format("Jana")), "export.txt")
    expected = sample_file(format, text.format("Eva"))
    assert copy.replace(b"\n ", b"") == expected.replace(b"\n ", b"")
    assert result.ending is None


@pytest.mark.parametrize("format", FORMATS)
@quick
@given(st.text("ab<>*|^~&\\'+:?;,\"=#{} ", min_size=1).filter(lambda text: text == text.strip()))
def test_no_replacement_breaks_the_syntax(format, replacement):
    original = sample_file(format, "Jana z")
    copy, _ = copy_of(original, "export", editor=replacing("Jana", f"a{replacement}b"))
    before, after = read(original, "export"), read(copy, "export")
    assert (after.format, after.gaps) == (format, [])
    [old], new = before.blocks, after.blocks[0]
    assert [each.name for each in new.fields] == [each.name for each in old.fields]
    if format != "x12":  # which has no escapes
        assert new.text == old.text.replace("Jana", f"a{replacement}b")


@pytest.mark.parametrize(
    ("text", "old", "new", "written"),
    [
        (hl7.message("PID|||||||19840309"), "1984-03-09", "1982-11-20", "|19821120\r"),
        (edifact.interchange("X", "NAD+BE+++Jana:Dlouhá"), "Jana Dlouhá", "Eva Malá", "+Eva:Malá'"),
        (x12.interchange("850"), "NORTHWIND", "<ORG-1>", "*ZZ*[ORG-1]        *ZZ*"),
        ("dn: cn=Jana,dc=example\ncn: A", "Jana", "<PERSON-1>", "dn: cn=[PERSON-1],dc"),
        ("dn: dc=example\ncn: Ja\n na\n", "Jana", "Šárka", "cn:: xaDDoXJrYQ==\n"),
        (icalendar.calendar("ATTENDEE;CN=Jana:mailto:a"), "Jana", "Malá: E", 'CN="Malá: E":mailto'),
        (icalendar.calendar("Jana: off sick"), "Jana", "Eva", "\nEva: off sick"),
        ("dn: dc=example\ncn: A\n\nJana: done", "Jana", "Eva", "\nEva: done"),
        (icalendar.calendar("UID:Jana-review"), "Jana", "Eva", "UID:Eva-review"),
        (
            "BEGIN:VCARD\nN;ENCODING=QUOTED-PRINTABLE:Dlouh=\n=C3=A1;Jana\nEND:VCARD",
            *("Dlouhá", "Malá", ":Mal=C3=A1;Jana\n"),
        ),
    ],
)
def test_a_replacement_is_written_as_its_place_demands(text, old, new, written):
    copy, _ = copy_of(text.encode(), "export", editor=replacing(old, new))
    assert written in copy.decode()


def test_an_embedded_file_is_left_out():
    letter = b64encode(sample_file("pdf", "Discharge letter")).decode()
    copy, result = copy_of(hl7.message(f"OBX|1|ED|||^^^Base64^{letter}").encode(), "a.hl7")
    assert copy.decode() == hl7.message("OBX|1|ED|||^^^Base64^<ENCODED>")
    assert reasons(result) == {"embedded files"}
