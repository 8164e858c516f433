"""The order and the counts that the app shows."""

from pathlib import Path

import pytest

from scanner import Index, Selection
from scanner.selection import STATES
from tests.scanner.drives import write
from tests.scanner.review.office import FILES

pytestmark = pytest.mark.index_in("sqlite", "postgres")


@pytest.fixture
def index(drive, settings, sql):
    write(drive, {name: text for name, text in FILES.items() if not name.startswith("odd")})
    Index(settings).scan(drive)
    sql("UPDATE _files SET exposure = 'owner', rights_id = NULL")
    sql("UPDATE _files SET exposure = 'everyone' WHERE path LIKE '%/reminder.txt'")
    sql("UPDATE _files SET exposure = 'everyone' WHERE path LIKE '%/lease.txt'")
    return Index(settings)


def test_the_queue_ranks_causes_and_the_overview_counts_them(index, drive):
    def listed(*part, **filters):
        queue = index.queue(Selection(**filters), *part)
        return [(Path(file.path).name, number) for file, number in queue.cases], queue.files

    assert listed() == ([("reminder.txt", 3), ("lease.txt", 1), ("staff.csv", 1)], 5)
    assert listed(1, 1) == ([("lease.txt", 1)], 5)
    assert [index.queue(limit=limit).has_more for limit in (2, 3)] == [True, False]
    assert listed(exposures=["owner"]) == ([("order.txt", 2), ("staff.csv", 1)], 3)
    assert listed(levels=["unread"]) == ([("blob.bin", 1)], 1)
    assert listed(levels=["low", "high"]) == ([("reminder.txt", 3), ("minutes.txt", 1)], 4)
    assert listed(labels=["Name"]) == ([("minutes.txt", 1)], 1)
    others = index.with_same_cause(drive / "sales/order.txt", Selection(exposures=["owner"]))
    assert others == [str(drive / "sales/copies/order.txt")]

    index.decide(drive / "sales/reminder.txt", "confirmed")
    index.decide(drive / "hr/staff.csv", "false_alarm")
    assert listed(states=["open"]) == ([("order.txt", 2), ("lease.txt", 1)], 3)
    assert listed(states=STATES) == ([("reminder.txt", 3), ("lease.txt", 1), ("staff.csv", 1)], 5)
    assert listed(levels=["dismissed"]) == ([("staff.csv", 1)], 1)

    overview = index.overview()
    assert (overview.files, overview.unread) == (8, 1)
    counted = ("flagged", "open", "high", "everyone", "confirmed", "false_alarm")
    assert [overview.totals[name] for name in counted] == [4, 3, 2, 1, 1, 1]
    assert [(Path(name).name, row["open"]) for name, row in overview.folders.items()] == [
        ("sales", 2),
        ("hr", 1),
    ]
    assert overview.kinds["Payment card"]["flagged"] == 3
    inside = index.overview(drive / "sales").folders
    assert {Path(name).name: row["flagged"] for name, row in inside.items()} == {
        "sales": 2,
        "copies": 1,
    }
