import json
import os

import pytest

from extractors import PROPERTIES, Block, Extraction, Gap, Place, Status
from scanner import Index, Settings, inspect_file, scan
from tests.files import zip_file
from tests.scanner.drives import forking, write
from tests.scanner.samples import CARD, HIGH, MEDIUM, NONE

AUTHOR = Block("Author: Helen Marsh\nLast saved by: helen.marsh@gmail.com\n", PROPERTIES)
NUMBERED = Block("Subject: rodné číslo 850101/1233\n", Place(("a.docx",), part=PROPERTIES.part))


@pytest.fixture
def holding(drive, monkeypatch):
    """A file that is extracted to these items."""

    def make(*items):
        monkeypatch.setattr(
            "scanner.reading.opening.extract", lambda *_: Extraction("docx", iter(items), {"docx"})
        )
        write(drive, {"a.docx": "anything"})
        return drive / "a.docx"

    return make


@pytest.mark.parametrize(
    ("items", "status", "level"),
    [
        ([AUTHOR, Block(NONE)], "scanned", "none"),
        ([AUTHOR, Block("Home address: 12 Alder Road\n"), NUMBERED], "scanned", "high"),
        ([AUTHOR], "empty", "none"),
        ([NUMBERED], "empty", "high"),
        ([NUMBERED, Gap(Status.ENCRYPTED, "locked")], "encrypted", None),
    ],
)
def test_properties_are_no_text_and_count_only_for_more_than_an_author(
    holding, items, status, level
):
    inspection = inspect_file(holding(*items))
    assert (inspection.status, inspection.level, inspection.people or 0) == (status, level, 0)
    assert inspection.entities
    assert all(inspection.text[e.start : e.end] == e.text for e in inspection.entities)


@forking
def test_a_value_is_hidden_if_it_is_never_shown(holding, settings, sql):
    file = holding(Block("Notes by Helen Marsh.\n"), Block(HIGH, Place(part="note", hidden=True)))
    scan(file, settings)
    assert sql("SELECT label, hidden FROM findings ORDER BY label") == [("CARD", 1), ("PERSON", 0)]
    inspection = inspect_file(file)
    assert [entity.hidden for entity in inspection.entities] == [False, True, True]
    assert inspection.reasons[0].startswith("Payment card at note (hidden)")


@pytest.mark.parametrize(
    ("name", "level"),
    [
        ("Jan_Novak-850101_1233", "high"),
        ("JanNovak8501011233", "high"),
        ("Jan Nova\u0301k 850101-1233", "high"),
        ("anna.berg_850101_1236", "high"),
        ("bsn_111222333", "high"),
        ("helen-marsh-cv", "low"),
        ("scan_850101_1236", "none"),
        ("backup-230628-1789", "none"),
        ("x-troff-ms", "none"),
        ("850101-1236", "high"),
        ("password_policy_2025", "none"),
    ],
)
def test_the_names_of_files_and_members_count(drive, name, level):
    write(drive, {f"{name}.txt": NONE, "a.zip": zip_file({f"{name}.txt": NONE})})
    file, archive = inspect_file(drive / f"{name}.txt"), inspect_file(drive / "a.zip")
    assert (file.level, file.text, file.entities, archive.level) == (level, NONE, [], level)
    assert all(found.location == "file name" for found in file.names)
    assert all(found.location.endswith("***.txt › file name") for found in archive.names[1:])


def test_own_patterns_see_names_as_they_are(drive):
    write(drive, {"pass_B-1234.txt": NONE})
    settings = Settings(patterns={"badge": {"expression": r"\bB-\d{4}\b", "label": "CODE"}})
    found = inspect_file(drive / "pass_B-1234.txt", settings).names
    assert [(each.kind, each.text) for each in found] == [("badge", "B-1234")]


def test_a_name_gives_findings_but_no_level_where_no_text_was_read(drive, drivesift):
    write(drive, {f"card {CARD}.zip": zip_file({"a.txt": NONE}, encrypted=["a.txt"])})
    record = json.loads(drivesift("inspect", "--json", *drive.iterdir()).stdout)
    assert (record["status"], record["level"]) == ("encrypted", None)
    assert [(each["label"], each["hidden"]) for each in record["names"]] == [("CARD", False)]


def test_a_moved_file_keeps_its_results_and_only_its_name_is_read(drive, settings, sql):
    write(drive, {"hr/a.txt": MEDIUM})
    scan(drive, settings)
    Index(settings).dismiss(drive / "hr/a.txt")
    file = drive / "hr/a.txt"
    for name, level, named in [
        ("Anna_Berg.txt", "none", 1),
        ("Anna_Berg_850101-1236.txt", "high", 2),
        ("b.txt", "none", 0),
    ]:
        file = file.rename(drive / name)
        summary = scan(drive, settings)
        assert (summary.read, summary.moved, summary.removed) == (0, 1, 0)
        assert sql("SELECT path, level FROM documents") == [(str(file), level)]
        assert len(sql("SELECT * FROM findings WHERE location = 'file name'")) == named
    assert scan(drive, settings).unchanged == 1


def test_another_file_with_the_same_inode_size_and_time_is_read(drive, settings, levels):
    write(drive, {"a.txt": NONE.ljust(200)})
    before = (drive / "a.txt").stat()
    scan(drive, settings)
    (drive / "a.txt").rename(drive / "b.txt").write_text(HIGH.ljust(200), newline="")
    os.utime(drive / "b.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert scan(drive, settings).read == 1
    assert levels() == {"b.txt": "high"}
