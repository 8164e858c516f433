import re
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from scanner import Settings, inspect_file, scan
from tests.files import xlsx_file, zip_file
from tests.scanner.samples import EXAMPLE_DRIVE, HIGH

EXPECTED = tomllib.loads(Path(__file__).with_name("example_drive.toml").read_text("utf-8"))


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    state = tmp_path_factory.mktemp("state")
    scan(EXAMPLE_DRIVE, Settings(db=state / "index.db", key_file=state / "key", workers=2))
    return state / "index.db"


@pytest.mark.parametrize("name", EXPECTED)
def test_each_file_gets_its_status_level_and_language(index, name):
    with closing(sqlite3.connect(index)) as connection:
        query = "SELECT status, level, language FROM documents WHERE path = ?"
        row = connection.execute(query, [str((EXAMPLE_DRIVE / name).resolve())]).fetchone()
    expected = EXPECTED[name]
    assert row == (
        expected["status"],
        expected.get("level"),
        expected["language"] if row[1] else None,
    )


def test_no_raw_value_is_in_the_bytes_of_the_index(index):
    stored = b"".join(path.read_bytes() for path in index.parent.glob("index.db*")).lower()
    values = {value for file in EXPECTED.values() for value in file["values"]}
    surnames = {value.split()[-1] for value in values if re.fullmatch(r"[^\d@]+ \w{6,}", value)}
    compact = {re.sub(r"\W", "", value) for value in values if len(value) > 8}
    assert len(values) > 100
    assert [
        each
        for each in values | surnames | compact
        if len(each) > 5 and each.lower().encode() in stored
    ] == []


@pytest.mark.parametrize(
    "name",
    [
        "Helen Marsh",
        "marsh_helen",
        "HMarsh",
        "vrbovcova",
        "8603141234",
        "Åkesson-2",
        "obama",
        "kim.lee",
        "HIV",
        "cancer",
    ],
)
def test_names_of_members_and_sheets_are_masked_in_locations(tmp_path, name):
    archive = zip_file({f"payroll/{name}.xlsx": xlsx_file({name: [["note"], [HIGH]]})})
    (tmp_path / "a.zip").write_bytes(archive)
    location = next(
        e.location for e in inspect_file(tmp_path / "a.zip").entities if e.label == "CARD"
    )
    assert re.fullmatch(r"payroll/[^›]+\.xlsx › [^›]+!A2", location)
    assert not any(piece in location for piece in re.findall(r"[^\W_]{3,}", name[1:]))
