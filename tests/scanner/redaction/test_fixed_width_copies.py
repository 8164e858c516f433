"""What a scan finds in a fixed-width file goes from its copy, and the columns stay."""

from pathlib import Path

import pytest

from scanner import inspect_file
from tests.extractors.samples.bank_file import NACHA_HEADER, nacha_payment

STAFF = [
    ("VISSER", "ANNELIES", "183420597"),
    ("JANSEN", "PIETER", "204817365"),
    ("BAKKER", "SANNE", "157093827"),
    ("SMIT", "THOMAS", "229481358"),
    ("MULDER", "FEMKE", "176254092"),
    ("DEKKER", "JEROEN", "241960587"),
]
FILES = {
    "pay.txt": [
        f"{417 + at:06}{a:14}{b:10}7{bsn}00035{at}000" for at, (a, b, bsn) in enumerate(STAFF)
    ],
    "pay.ach": [NACHA_HEADER, *(nacha_payment(f"{b} {a}", number) for a, b, number in STAFF)],
}


@pytest.mark.parametrize("mode", ["tag", "pseudonym"])
@pytest.mark.parametrize("name", FILES)
def test_names_and_numbers_go(run, drive, name, mode):
    outcome = run({name: "\r\n".join(FILES[name])}, mode=mode)[name]
    scanned = inspect_file(drive / name)
    assert {number for *_, number in STAFF} <= {each.text for each in scanned.entities}
    copy = Path(outcome.copy).read_bytes().decode()
    assert not [number for family, given, number in STAFF if number in copy]
    assert not [family for family, *_ in STAFF if family in copy]
    assert [*map(len, copy.split("\r\n"))] == [*map(len, FILES[name])]
