from datetime import timedelta
from itertools import pairwise
from pathlib import Path

import pytest

from dbs.index.history import now
from scanner import Index, Selection, UsageError, scan
from tests.scanner.drives import write
from tests.scanner.samples import HIGH, MEDIUM, NONE


def numbers(points):
    return [(it.flagged, it.high, it.open_to_everyone, it.undecided) for it in points]


def steps(point):
    names = ["new", "restricted", "removed", "cleaned", "decided"]
    return {name: getattr(point, name) for name in names if getattr(point, name)}


def changes(said):
    return {Path(row["path"]).stem: row["change"] for row in said["changes"]}


@pytest.mark.index_in("sqlite", "postgres")
def test_each_kind_of_work_shows_as_progress(open_drive, settings, told):
    drive, index = open_drive, Index(settings)
    names = ["hr/a", "hr/b", "gone", "cleaned", "held", "confirmed", "harmless", "moved"]
    write(drive, {f"{name}.txt": (MEDIUM if "hr" in name else HIGH) + name for name in names})
    scan(drive, settings)
    (drive / "hr").chmod(0o700)
    (drive / "gone.txt").unlink()
    (drive / "moved.txt").rename(drive / "here.txt")
    write(drive, {"cleaned.txt": NONE, "new.txt": MEDIUM})
    for _ in range(3):
        scan(drive, settings)
    assert changes(told()) == {
        **dict.fromkeys("ab", "Open to fewer people"),
        "gone": "Gone",
        "cleaned": "No longer flagged",
        "here": "Moved",
        "new": "New",
    }
    index.decide(drive / "confirmed.txt", "confirmed")
    index.undo_decision(index.decide(drive / "new.txt", "confirmed").number)
    index.dismiss(drive / "harmless.txt")
    index.apply_fix(index.plan_fix("quarantine", [drive / "held.txt"]))

    points = index.trend()
    assert numbers(points) == [(8, 6, 8, 8), *[(7, 4, 5, 7)] * 3, (5, 2, 3, 4)]
    assert list(map(steps, points)) == [
        *({}, {"new": 1, "restricted": 2, "removed": 1, "cleaned": 1}, {}, {}),
        {"removed": 1, "decided": 2},
    ]
    assert numbers(index.trend(Selection([drive / "hr"]))) == [(2, 0, 2, 2), *[(2, 0, 0, 2)] * 3]
    late = {"confirmed": "Decided", "harmless": "Dismissed", "held": "Quarantined"}
    assert changes(told()) == late
    assert numbers(index.trend(since=points[-2].time)) == numbers(points[-2:])


def test_an_owner_is_credited_with_what_went_and_a_folder_with_what_left(drive, settings, pretend):
    write(drive, {"hr/gone.txt": HIGH, "hr/left.txt": MEDIUM, "other.txt": HIGH + NONE})
    scan(drive, settings)
    pretend("*/hr/*", owner="hanna")
    (drive / "hr/gone.txt").unlink()
    (drive / "other.txt").unlink()
    (drive / "hr/left.txt").rename(drive / "left.txt")
    write(drive, {"hr/pump.txt": NONE})
    scan(drive, settings)
    pretend("*", owner="hanna")
    for selection, flagged in [(Selection(owners=["hanna"]), 1), (Selection([drive / "hr"]), 0)]:
        first, last = Index(settings).trend(selection)
        assert (first.flagged, last.flagged, last.removed) == (2, flagged, 2 - flagged)


def test_many_audits_give_a_dozen_points_from_the_first_to_the_last(drive, settings, sql):
    write(drive, {"a/a.txt": HIGH, "b/b.txt": HIGH})
    scan([drive / "a", drive / "b"], settings)
    [last] = Index(settings).trend()
    copy = """INSERT INTO _audits (root, command, version, settings, unread, started, finished)
        SELECT root, command, version, settings, unread, ?, ? FROM _audits WHERE number = 1"""
    for days in range(1, 100):
        time = str(last.time - timedelta(days))
        sql(copy, time, time)
    times = [point.time for point in Index(settings).trend()]
    assert (len(times), times[0], times[-1]) == (12, last.time - timedelta(99), last.time)
    assert max(b - a for a, b in pairwise(times)) <= timedelta(10)
    for wrong in ["last week", now().date() + timedelta(2)]:
        with pytest.raises(UsageError, match=str(wrong)):
            Index(settings).trend(since=wrong)
