"""A value has one fingerprint in content and another in file names. One dismissal covers both."""

import pytest

from scanner import Index, scan
from tests.indexes import rows_of_every_table
from tests.scanner.drives import write
from tests.scanner.samples import CARD, HIGH, NONE

pytestmark = pytest.mark.index_in("sqlite", "postgres")

NAMED = f"card {CARD}.txt"
CARDS = "SELECT source, fingerprint FROM findings WHERE label = 'CARD'"


@pytest.mark.parametrize("given", ["value", "text", "file name"])
def test_the_value_or_either_fingerprint_covers_both_and_links_neither(
    drive, settings, sql, levels, given
):
    write(drive, {NAMED: NONE, "order.txt": HIGH})
    scan(drive, settings)
    spellings = dict(sql(CARDS), value=CARD)
    assert spellings["text"] != spellings["file name"]
    assert Index(settings).dismiss(value=spellings[given]).files == 2
    assert levels() == {NAMED: "none", "order.txt": "low"}

    for spelling in spellings.values():
        Index(settings).dismiss(value=spelling)
    [only] = Index(settings).dismissals()
    Index(settings).undo_dismissal(only.id)
    assert set(levels().values()) == {"high"}

    Index(settings).dismiss(value=spellings[given])
    Index(settings).dismiss(drive)
    tables = rows_of_every_table(settings.db)
    assert [name for name in tables if spellings["file name"] in str(tables[name])] == ["_facts"]


def test_a_fingerprint_from_a_name_covers_content_that_comes_later(drive, settings, sql, levels):
    write(drive, {NAMED: NONE})
    scan(drive, settings)
    number = Index(settings).dismiss(value=dict(sql(CARDS))["file name"]).dismissal.id
    (drive / NAMED).unlink()
    write(drive, {"order.txt": HIGH})
    scan(drive, settings)
    assert levels() == {"order.txt": "low"}
    Index(settings).undo_dismissal(number)
    assert levels() == {"order.txt": "high"}


def test_a_dismissed_file_may_be_named_after_a_value_that_it_held(drive, settings, levels):
    write(drive, {"order.txt": HIGH})
    scan(drive, settings)
    Index(settings).dismiss(drive / "order.txt")
    (drive / "order.txt").rename(drive / NAMED)
    scan(drive, settings)
    assert levels() == {NAMED: "none"}
