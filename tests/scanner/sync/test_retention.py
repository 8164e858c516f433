from datetime import timedelta

import pytest

from dbs.index import history
from dbs.index.history import now
from scanner import scan
from scanner.database import keyed_index
from tests.scanner.drives import write
from tests.scanner.samples import HIGH, LOW

pytestmark = pytest.mark.index_in("sqlite", "postgres")


@pytest.fixture
def set_clock(monkeypatch):
    def set_clock(days):
        for module in ("history", "alerts"):
            monkeypatch.setattr(f"dbs.index.{module}.now", lambda: now() + timedelta(days=days))

    return set_clock


@pytest.fixture
def scan_on(drive, settings, watched, set_clock):
    """Scans on these days from now, in an index that has history, audits and alerts."""
    write(drive, {"a.txt": LOW})
    watched(drive)
    write(drive, {"a.txt": HIGH})
    scan(drive, settings)

    def scan_on(*days):
        for day in days:
            set_clock(day)
            scan(drive, settings)

    return scan_on


@pytest.fixture
def kept(sql):
    views = ("history", "alerts", "audits")
    return lambda: [len(sql(f"SELECT * FROM {view}")) for view in views]


@pytest.mark.parametrize(
    "days",
    [(730, 730, 730), (730, 1100, 1500, 0), (730, 0, 731, 0), (-730, -730, 0), range(730, 740)],
)
def test_scans_with_a_wrong_clock_erase_nothing(scan_on, kept, days):
    scan_on(*days)
    assert kept() == [2, 2, 2 + len(days)]


def test_what_was_recorded_with_the_clock_behind_stays_as_long_as_the_rest(drive, scan_on, kept):
    write(drive, {"b.txt": HIGH})
    scan_on(-730, 0, 10, 20, 30, 40, 50)
    assert kept()[:2] == [3, 3]


def test_regular_scans_end_the_retention_on_time(scan_on, kept):
    scan_on(*range(33, 400, 33))
    assert kept() == [2, 2, 14]
    scan_on(401)
    assert kept() == [0, 0, 13]


def test_after_a_true_pause_the_retention_ends_within_five_days_of_scans(scan_on, kept):
    scan_on(730, 740, 750, 760)
    assert kept() == [2, 2, 6]
    scan_on(770)
    assert kept() == [0, 0, 5]


def test_a_watcher_with_its_clock_behind_keeps_the_real_walks(settings, set_clock, sql):
    audit = dict.fromkeys(["version", "settings", "unread"], "")
    with keyed_index(settings, create=True) as (engine, _), engine.begin() as connection:
        for day in (-1, 0, 0, -730):
            set_clock(day)
            number = history.begin_audit(connection, root="/srv", command="watch", **audit)
            history.thin_out_walks(connection, "/srv", number)
    assert len(sql("SELECT * FROM audits")) == 3
