"""Reading an indexed file into its findings in their context."""

from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner import Index, UsageError, inspect_file
from scanner.database import read_index
from scanner.preview.excerpts import EXCERPTS_A_PAGE, Mark, _passages
from scanner.preview.reader import Previewer, request_for
from tests.scanner.drives import changed, forking, write
from tests.scanner.review.office import STAFF
from tests.scanner.samples import CARD, EXAMPLE_DRIVE, HIGH, MEDIUM, NONE


@pytest.fixture
def index(settings):
    return Index(settings)


def test_a_finding_comes_masked_in_its_passage(drive, index):
    write(drive, {"a.txt": NONE * 40 + HIGH + NONE * 40})
    index.scan(drive)
    [excerpt] = index.preview(drive / "a.txt").excerpts
    assert "spring.\nH*** M*** pays by card number ***6467.\nThe pump" in excerpt.text
    assert len(excerpt.text) < 500
    assert excerpt.location == "line 41"
    marks = [(excerpt.text[m.start : m.end], m.says, m.level) for m in excerpt.marks]
    assert marks == [("H*** M***", "Name", "low"), ("***6467", "Payment card", "high")]


def test_rows_come_under_their_headers_a_page_at_a_time(drive, index):
    write(drive, {"staff.csv": STAFF})
    index.scan(drive)
    first, second = (index.preview(drive / "staff.csv", page=page) for page in (1, 2))
    assert (len(first.excerpts), first.has_more) == (EXCERPTS_A_PAGE, True)
    assert (len(second.excerpts), second.has_more) == (40 - EXCERPTS_A_PAGE, False)
    assert index.preview(drive / "staff.csv", "all").excerpts[0].location == "A2"
    row = second.excerpts[-1]
    assert (row.location, row.headers) == ("B41", ("Name", "Date of birth", "Remark"))
    assert row.text == "H*** M***\t***\tlamp type ***"  # also what might be a value that was missed


def test_a_file_with_no_finding_shows_its_text(drive, index):
    write(drive, {"a.txt": NONE * 100})
    index.scan(drive)
    assert "".join(each.text for each in index.preview(drive / "a.txt").excerpts) == NONE * 100


def test_no_value_of_the_example_drive_is_in_its_previews(settings, index):
    Index(changed(settings, ocr=False)).scan(EXAMPLE_DRIVE)
    paths = [row["path"] for row in index.query("SELECT path FROM flagged")]
    assert len(paths) > 10
    with closing(Previewer(settings)) as previewer, read_index(settings.db) as connection:
        for path in paths:
            flagging, whole = (
                previewer.read(request_for(connection, path, kind)) for kind in (None, "all")
            )
            assert flagging.excerpts
            shown = repr([flagging, whole])
            entities = inspect_file(path, changed(settings, ocr=False)).entities
            values = {e.text for e in entities if e.label not in ("GENDER", "TITLE", "MATTER")}
            assert [value for value in values if len(value) > 4 and value in shown] == []


def test_only_indexed_files_are_read(drive, tmp_path, index):
    write(drive, {"a.txt": MEDIUM, "sub/b.txt": MEDIUM})
    write(tmp_path, {"outside/b.txt": HIGH})
    index.scan(drive)
    with pytest.raises(UsageError, match="the index has no file"):
        index.preview(tmp_path / "outside/b.txt")
    with read_index(index.settings.db) as connection:
        requests = [
            request_for(connection, str(drive / name), reveal=True)
            for name in ("a.txt", "sub/b.txt")
        ]
    (drive / "a.txt").unlink()
    (drive / "a.txt").symlink_to(tmp_path / "outside/b.txt")
    (drive / "sub").rename(drive / "old")
    (drive / "sub").symlink_to(tmp_path / "outside")
    with closing(Previewer(index.settings)) as previewer:
        previews = list(map(previewer.read, requests))
    assert [(each.status, each.excerpts) for each in previews] == [
        ("unsupported", []),
        ("failed", []),
    ]


def test_a_changed_or_vanished_file_is_said_to_be_so(drive, index):
    write(drive, {"a.txt": MEDIUM, "b.txt": MEDIUM})
    index.scan(drive)
    assert not index.preview(drive / "a.txt").is_changed
    write(drive, {"a.txt": HIGH})
    (drive / "b.txt").unlink()
    preview = index.preview(drive / "a.txt")
    assert preview.is_changed
    assert CARD[-4:] in preview.excerpts[0].text
    assert index.preview(drive / "b.txt").reason == "cannot be read: No such file or directory"


@forking
def test_a_file_that_crashes_hangs_or_never_ends_costs_only_itself(
    drive, settings, index, scripted, monkeypatch
):
    steps = {"crash": "crash", "hang": "hang", "long": HIGH + "pages: 10", "sound": HIGH}
    write(drive, {f"{name}.script": HIGH for name in steps})
    index.scan(drive)
    write(drive, {f"{name}.script": step for name, step in steps.items()})
    monkeypatch.setattr("scanner.preview.reader.READING_SECONDS", 0.2)
    monkeypatch.setattr("scanner.preview.reader.ABANDONED_SECONDS", 0.1)
    with closing(Previewer(settings)) as previewer, read_index(settings.db) as connection:
        previews = [
            previewer.read(
                request_for(connection, f"{drive}/{name}.script"), (name == "hang").__bool__
            )
            for name in steps
        ]
    assert [(each.status, len(each.excerpts)) for each in previews] == [
        ("failed", 0),
        ("failed", 0),
        ("partial", 1),
        ("scanned", 1),
    ]
    assert [each.is_out_of_time for each in previews] == [False, False, True, False]
    assert index.preview(drive / "long.script", patient=True).status == "scanned"


def test_a_file_on_a_server_is_read_and_counted_beside_a_disk(smb_share, drive, settings, index):
    smb_share.write("a.txt", HIGH)
    write(drive, {"b.txt": HIGH})
    index.scan([smb_share.root, drive])
    with closing(Previewer(settings, start_method="spawn")) as previewer:
        [excerpt] = index.preview(smb_share.path("a.txt"), read=previewer.read).excerpts
    assert excerpt.text == "H*** M*** pays by card number ***6467.\n"
    folders = index.overview().folders
    assert {name: row["open"] for name, row in folders.items()} == {
        smb_share.root: 1,
        str(drive): 1,
    }


@given(st.lists(st.tuples(st.integers(0, 900), st.integers(1, 400)), max_size=30), st.booleans())
def test_passages_hold_every_finding_whole_and_once(layout, has_spaces):
    marks, text = [], ""
    for gap, length in layout:
        text += ("word " * gap if has_spaces else "x" * gap)[:gap]
        marks.append(Mark(len(text), len(text) + length, *[""] * 7))
        text += ("value " * length)[:length]
    passages = list(_passages(text, marks))
    for mark in marks:
        assert [(a <= mark.start, mark.end <= b) for a, b in passages].count((True, True)) == 1
    borders = [border for passage in passages for border in passage]
    assert borders == sorted(borders)
