"""Copies of messages, directories and cards keep their name and format, and pass the check."""

from importlib import import_module
from pathlib import Path

import pytest

from tests.extractors.reading import read
from tests.extractors.samples.icalendar import calendar

ENDINGS = {"hl7": "hl7", "x12": "edi", "edifact": "txt", "ldif": "ldif", "vcard": "vcf"}
KEYS = "given", "family", "born", "street", "postcode", "town", "email", "phone"
ROWS = [
    "Maeve,Whitlock,1984-03-09,18 Larch Avenue,LS6 2QT,Leeds,maeve@example.org,+44 113 496 0142",
    "Tobias,Okafor,1971-05-21,7 Quarry Lane,YO1 7HH,York,okafor@example.org,+44 113 496 0177",
    "Hedda,Lindqvist,1964-02-17,3 Mill Road,BA1 5BG,Bath,hedda@example.org,+44 113 496 0190",
]
PEOPLE = [dict(zip(KEYS, row.split(","), strict=True)) for row in ROWS]


@pytest.mark.parametrize("mode", ["tag", "mask", "pseudonym"])
def test_the_copy_is_the_same_records_without_their_values(run, mode):
    files = {
        f"{format} export.{ending}": import_module(f"tests.extractors.samples.{format}").staff(
            PEOPLE
        )
        for format, ending in ENDINGS.items()
    }
    for name, outcome in run(files, mode=mode).items():
        assert Path(outcome.copy).name == name
        copy = read(Path(outcome.copy).read_bytes(), name)
        assert (copy.format, copy.gaps) == (name.split()[0], [])
        gone = ("given", "family", "born", "street", "email", "phone")
        assert not [each[key] for each in PEOPLE for key in gone if each[key] in copy.text]


def test_a_field_name_is_no_survivor(run):
    entry = "dn: uid=tokafor,dc=example\nuid: tokafor\nuserPassword: password\n"
    copy = Path(
        run({"users.ldif": entry + "cn: Tobias Okafor\nuid: email\nmail: t@example.org\n"})[
            "users.ldif"
        ].copy
    )
    assert "Okafor" not in copy.read_text("utf-8")


def test_a_calendar_loses_its_times_and_keeps_valid_ones(run):
    event = calendar("DTSTART:20240101T090000Z", "DTEND:20240102T000000Z", "SUMMARY:Room 01")
    copy = Path(run({"a.ics": event}, profile="clinical")["a.ics"].copy).read_text("utf-8")
    assert "DTSTART:18000101T000000Z\nDTEND:18000101T000000Z\n" in copy
