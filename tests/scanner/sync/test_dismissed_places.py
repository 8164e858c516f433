"""A dismissal covers a file in its place, for those who could read it then."""

import shutil

import pytest

from scanner import Index, Settings, scan
from tests.scanner.drives import write
from tests.scanner.samples import CARD, HIGH, MEDIUM, NONE

pytestmark = pytest.mark.index_in("sqlite", "postgres")
either = pytest.mark.parametrize("dismissed", ["hr", "hr/staff.txt"])


@pytest.fixture
def drive(open_drive, watched):
    write(open_drive, {"hr/staff.txt": HIGH, "public/old copy.txt": HIGH})
    (open_drive / "hr").chmod(0o700)
    watched(open_drive)
    return open_drive


@either
def test_copies_are_not_covered_and_alert(drive, settings, levels, alerted, dismissed):
    Index(settings).dismiss(drive / dismissed)
    shutil.copy(drive / "hr/staff.txt", drive / "public/new copy.txt")
    scan(drive, settings)
    assert levels() == {"staff.txt": "none", "old copy.txt": "high", "new copy.txt": "high"}
    assert alerted() == [("flagged", "new copy.txt")]


def test_copies_are_covered_by_choice(drive, settings, levels, alerted, ask, sql):
    assert ask("dismiss", drive / "hr/staff.txt", "--copies", "--note", "a sample")[0] == 0
    shutil.copy(drive / "hr/staff.txt", drive / "public/new copy.txt")
    scan(drive, settings)
    assert (set(levels().values()), alerted()) == ({"none"}, [])
    assert sql("SELECT number, scope, subject, note, copies, files FROM dismissals") == [
        (1, "file", str(drive / "hr/staff.txt"), "a sample", True, 3)
    ]
    Index(settings).undo_dismissal(1)
    assert set(levels().values()) == {"high"}
    assert ask("dismiss", "--value", CARD, "--copies")[0] == 2


@pytest.mark.parametrize(
    ("dismissed", "widen"),
    [
        ("hr", lambda drive: (drive / "hr").chmod(0o750)),
        ("hr/staff.txt", lambda drive: (drive / "hr").chmod(0o755)),
        ("hr", lambda drive: (drive / "hr/staff.txt").rename(drive / "public/staff.txt")),
        ("hr/staff.txt", lambda drive: (drive / "hr/staff.txt").rename(drive / "staff.txt")),
    ],
)
def test_a_wider_audience_ends_it_until_it_is_dismissed_again(
    drive, settings, levels, alerts, sql, dismissed, widen
):
    Index(settings).dismiss(drive / dismissed)
    widen(drive)
    scan(drive, settings)
    [alert] = alerts()
    assert (alert["event"], alert["exposure_before"]) == ("flagged", "owner")
    assert sql("SELECT files FROM dismissals") == [(0,)]

    next(drive.rglob("staff.txt")).rename(drive / "hr/staff.txt")
    (drive / "hr").chmod(0o700)
    write(drive, {"hr/staff.txt": HIGH + NONE})
    scan(drive, settings)
    assert levels()["staff.txt"] == "high"
    Index(settings).dismiss(drive / dismissed)
    assert levels()["staff.txt"] == "none"


def test_a_narrower_audience_and_a_move_among_the_same_people_keep_it(drive, settings, levels):
    Index(settings).dismiss(drive / "public/old copy.txt")
    for place in ("sample.txt", "hr/sample.txt"):
        next(drive.rglob("old copy.txt" if place == "sample.txt" else "sample.txt")).rename(
            drive / place
        )
        scan(drive, settings)
        assert levels()["sample.txt"] == "none"


def test_a_file_that_comes_back_more_open_is_not_covered(drive, settings, levels):
    Index(settings).dismiss(drive / "hr/staff.txt")
    shutil.rmtree(drive / "hr")
    scan(drive, settings)
    write(drive, {"hr/staff.txt": HIGH})
    scan(drive, settings)
    assert levels()["staff.txt"] == "high"


def test_in_a_dismissed_folder_a_guarded_files_values_are_not_covered_in_an_open_one(
    drive, settings, levels
):
    write(drive, {"public/guarded.txt": MEDIUM})
    (drive / "public/guarded.txt").chmod(0o600)
    scan(drive, settings)
    Index(settings).dismiss(drive / "public")
    write(drive, {"public/old copy.txt": MEDIUM, "public/new.txt": MEDIUM, "public/as.txt": HIGH})
    scan(drive / "public", settings)
    assert levels() == {
        "staff.txt": "high",
        "guarded.txt": "none",
        "as.txt": "none",
        "old copy.txt": "medium",
        "new.txt": "medium",
    }


@pytest.mark.parametrize("what", ["value", "hr", "hr/staff.txt"])
def test_dismissing_twice_and_undoing_once_undoes(drive, settings, levels, what):
    for note, value in [("ours", CARD), ("", CARD.replace(" ", ""))]:
        if what == "value":
            number = Index(settings).dismiss(value=value, note=note).dismissal.id
        else:
            number = Index(settings).dismiss(drive / what, note=note).dismissal.id
    assert [each.note for each in Index(settings).dismissals()] == ["ours"]
    Index(settings).undo_dismissal(number)
    assert (set(levels().values()), Index(settings).dismissals()) == ({"high"}, [])


def test_a_file_that_is_dismissed_again_after_a_move_has_one_dismissal(drive, settings):
    Index(settings).dismiss(drive / "hr/staff.txt")
    moved = (drive / "hr/staff.txt").rename(drive / "hr/people.txt")
    scan(drive, settings)
    Index(settings).dismiss(moved)
    assert [each.subject for each in Index(settings).dismissals()] == [str(moved)]


def test_undoing_says_what_another_dismissal_still_covers(drive, settings, ask):
    for path in ("hr/staff.txt", "hr"):
        Index(settings).dismiss(drive / path)
    assert "still covers 1 file" in ask("dismiss", "--undo", 1)[1]
    assert "still covers" not in ask("dismiss", "--undo", 2)[1]


@pytest.mark.parametrize(("level", "expected"), [("medium", "none"), ("high", "high")])
def test_new_detection_ends_it_in_an_unchanged_file_only_with_a_higher_level(
    drive, settings, levels, sql, level, expected
):
    write(drive, {"hr/lease.txt": MEDIUM + NONE})
    scan(drive, settings)
    Index(settings).dismiss(drive / "hr/lease.txt")
    more = {
        "patterns": {"part": {"expression": "pump", "label": "KEY"}},
        "levels": {"KEY": level},
    }
    scan(drive, Settings(**dict(settings) | more))
    assert sql("SELECT count(*) FROM findings WHERE label = 'KEY'") == [(1,)]
    assert levels()["lease.txt"] == expected
