"""A dBase table's long texts are in a file beside it."""

import pytest

from scanner import scan
from tests.extractors.samples.dbf import dbf_file
from tests.scanner.drives import write
from tests.scanner.samples import HIGH, NONE


@pytest.mark.parametrize(("table", "memos"), [("a.dbf", "a.dbt"), ("A.DBF", "A.DBT")])
def test_a_change_to_the_memos_is_a_change_to_the_table(drive, settings, levels, table, memos):
    write(drive, {table: dbf_file([("NOTE", "M", 10)], [[b"1"]], version=0x83)})
    for note, level in ((NONE, "none"), (HIGH, "high")):
        write(drive, {memos: bytes(512) + note.encode() + b"\x1a"})
        scan(drive, settings)
        assert levels()[table] == level
    assert scan(drive / table, settings).read == 0
