from datetime import datetime

import psutil
import pytest

from scanner import inspect_files, scan
from scanner.reading.throttle import Throttle
from scanner.workers.supervisor import CRASHED, OUT_OF_MEMORY, STALLED
from tests.files import zip_file
from tests.scanner.drives import changed, forking, write
from tests.scanner.samples import HIGH, LOW

pytestmark = [forking, pytest.mark.usefixtures("scripted")]


@pytest.fixture(autouse=True)
def usual_priority(monkeypatch):
    """Or a busy machine would starve a worker past the short limits that are set here."""
    monkeypatch.setattr("scanner.workers.worker.NICENESS", 0)


@pytest.mark.parametrize(
    ("step", "limit", "reason"),
    [
        ("hang", {"stall_timeout": 1}, STALLED),
        ("crash", {}, CRASHED),
        ("swell", {"worker_memory": 150}, OUT_OF_MEMORY),
    ],
)
def test_a_bad_file_costs_only_itself(drive, settings, outcomes, sql, step, limit, reason):
    write(drive, {"Anna_Berg.script": step, "b.txt": HIGH})
    children = psutil.Process().children()
    expected = [("failed", None, reason), ("scanned", "high", None)]
    scan(drive, changed(settings, **limit))
    assert outcomes() == expected
    assert sql("SELECT masked FROM findings WHERE source = 'file name'") == [("A*** B***",)]
    inspected = inspect_files(sorted(drive.iterdir()), changed(settings, **limit))
    assert [(each.status, each.level, each.reason) for each in inspected] == expected
    assert psutil.Process().children() == children


def test_a_file_that_fails_twice_alike_rests_until_something_changes(
    drive, settings, outcomes, monkeypatch
):
    write(drive, {"a.script": "crash"})
    assert [scan(drive, settings).read for _ in range(3)] == [1, 1, 0]
    assert outcomes() == [("failed", None, CRASHED)]
    roomier = changed(settings, worker_memory=9000)
    assert [scan(drive, roomier).read for _ in range(3)] == [1, 1, 0]
    with monkeypatch.context() as later:
        later.setattr("scanner.sync.plan.now", lambda: datetime.max)
        assert scan(drive, roomier).read == 1
    write(drive, {"a.script": HIGH})
    scan(drive, roomier)
    assert outcomes() == [("scanned", "high", None)]


def test_a_rest_that_began_under_a_wrong_clock_is_over(drive, settings, monkeypatch):
    write(drive, {"a.script": "crash"})
    with monkeypatch.context() as wrong:
        wrong.setattr("scanner.sync.write.now", lambda: datetime(2999, 1, 1))
        assert [scan(drive, settings).read for _ in range(2)] == [1, 1]
    assert [scan(drive, settings).read for _ in range(2)] == [1, 0]


def test_a_long_file_that_makes_progress_does_not_stall(drive, settings, outcomes):
    write(drive, {"a.script": f"picture: pages: 30\n{HIGH}"})
    scan(drive, changed(settings, stall_timeout=1))
    assert outcomes() == [("scanned", "high", None)]


def test_past_the_time_limit_what_was_found_is_kept(drive, settings, outcomes):
    write(drive, {"a.script": f"{HIGH}pages: 100000"})
    hurried = changed(settings, file_timeout=0.5)
    assert [scan(drive, hurried).read for _ in range(2)] == [1, 0]
    assert outcomes() == [("partial", "high", "reading took longer than file_timeout")]


def test_a_file_past_the_size_limit_is_read_once_that_is_raised(drive, settings, outcomes):
    write(drive, {"a.txt": HIGH * 30, "b.txt": LOW})
    scan(drive, changed(settings, max_file_size=0.001))
    assert outcomes()[0] == ("too_large", None, "larger than max_file_size, 0.001 MB")
    assert scan(drive, settings).read == 1
    assert outcomes()[0] == ("scanned", "high", None)


def test_a_reason_tells_where_the_gap_is_and_masks_the_name(drive, settings, outcomes):
    name = "pay/Helen Marsh.txt"
    write(drive, {"a.zip": zip_file({"a.txt": HIGH, name: LOW}, encrypted=[name])})
    scan(drive, settings)
    [inspection] = inspect_files([drive / "a.zip"])
    assert outcomes() == [("partial", "high", inspection.reason)]
    assert inspection.reason.endswith(" (at pay/#2 ***.txt)")


def test_a_file_that_changes_while_it_is_read_is_not_called_clean(drive, settings, outcomes):
    write(drive, {"a.script": f"{LOW}append"})
    assert [scan(drive, settings).read for _ in range(2)] == [1, 1]
    assert outcomes() == [("partial", None, "it changed while it was read")]


def test_every_byte_read_is_booked_with_the_shared_throttle(drive, settings, monkeypatch):
    throttle = Throttle(1)
    monkeypatch.setattr("scanner.workers.pool.Throttle", lambda _: throttle)
    monkeypatch.setattr(
        "scanner.reading.throttle.Pace.wait_for", lambda pace, size: pace.throttle.book(size)
    )
    start = throttle.book(10**9)
    write(drive, {"a.script": " " * 300_000, "b.script": " " * 200_000})
    scan(drive, changed(settings, read_rate=1))
    assert throttle.book(0) - start == pytest.approx(0.5)
