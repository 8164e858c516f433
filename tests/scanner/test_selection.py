import os
from pathlib import Path

import pytest
import sqlalchemy as sa

from dbs.index.tables import files
from scanner import Index, Selection, UsageError, scan
from scanner.database import read_index
from tests.scanner.drives import write
from tests.scanner.samples import HIGH, LOW, MEDIUM, NONE

FIRM = "Invoices go to Northwind Pumps Ltd, 4 Canal Street, Leeds LS1 4AB.\n"


@pytest.fixture
def selected(settings):
    def names(**filters):
        selection = Selection(**filters)
        with read_index(settings.db) as connection:
            selection.check(connection)
            paths = connection.scalars(sa.select(files.c.path).where(selection.chosen(connection)))
            return {Path(path).stem for path in paths}

    return names


@pytest.mark.index_in("sqlite", "postgres")
def test_each_filter_selects_its_files(drive, settings, sql, selected):
    write(drive, {"hr/lease.txt": MEDIUM, "hr/minutes.txt": LOW, "hr/blob.bin": bytes(range(256))})
    write(drive, {"order.txt": FIRM + HIGH, "sample.txt": HIGH, "pump.txt": NONE})
    os.utime(drive / "order.txt", (1e9, 1e9))
    scan(drive, settings)
    Index(settings).dismiss(drive / "sample.txt")
    sql("UPDATE _files SET owner = 'hanna', exposure = 'group'")
    sql("UPDATE _files SET owner = NULL, exposure = 'owner', type = 'cv' WHERE level = 'medium'")
    for filters, expected in [
        ({}, {"lease", "order"}),
        ({"folders": [drive / "hr"]}, {"lease"}),
        ({"levels": ["unread"]}, {"blob"}),
        ({"levels": ["none", "low"]}, {"pump", "minutes"}),
        ({"levels": ["dismissed", "high"]}, {"sample", "order"}),
        ({"labels": ["home ADDRESS"]}, {"lease"}),
        ({"labels": ["ADDRESS"]}, {"lease", "order"}),
        ({"labels": ["Name"]}, {"minutes"}),
        ({"labels": ["Payment card", "date_of_birth"]}, {"lease", "order"}),
        ({"labels": ["A person’s health"]}, set()),
        ({"owners": ["hanna"]}, {"order"}),
        ({"owners": ["(unknown)"]}, {"lease"}),
        ({"types": ["cv"]}, {"lease"}),
        ({"exposures": ["group"], "levels": ["medium", "unread"]}, {"blob"}),
        ({"older_than": 5}, {"order"}),
        ({"states": ["open"]}, {"lease", "order"}),
        ({"states": ["false_alarm"]}, {"sample"}),
    ]:
        assert selected(**filters) == expected, filters
    for name in ["folders", "levels", "labels", "owners", "types", "exposures", "states"]:
        with pytest.raises(UsageError, match="typo"):
            selected(**{name: ["typo"]})


@pytest.mark.parametrize("years", [-1, float("nan"), 1e9, "5"])
def test_an_age_is_a_sensible_number(years):
    with pytest.raises(UsageError, match="number of years"):
        Selection(older_than=years)
