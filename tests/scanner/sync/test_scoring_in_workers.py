"""Workers score the files, but what the index says when a result is stored has the last word."""

from unittest.mock import patch

import pytest

from scanner import Index, scan
from scanner.policy import Level
from tests.scanner.drives import OnPlanned, changed, write
from tests.scanner.samples import CARD, HIGH, NONE

pytestmark = pytest.mark.index_in("sqlite", "postgres")


def test_the_writer_does_not_score_a_new_file(drive, settings, levels):
    write(drive, {"order.txt": HIGH})
    with patch("scanner.sync.verdicts.judge", side_effect=AssertionError):
        scan(drive, settings)
    assert levels() == {"order.txt": "high"}


def test_a_value_that_is_dismissed_during_a_scan_does_not_count(drive, settings, levels):
    write(drive, {"old.txt": HIGH})
    scan(drive, settings)
    write(drive, {"new.txt": HIGH})
    scan(drive, settings, OnPlanned(lambda: Index(settings).dismiss(value=CARD)))
    assert levels() == {"old.txt": "low", "new.txt": "low"}


def test_a_policy_that_is_adopted_during_a_scan_holds(drive, settings, levels):
    write(drive, {"a/order.txt": HIGH, "b/pump.txt": NONE})
    lenient = changed(settings, levels={"CARD": Level.LOW})
    scan(drive / "a", settings, OnPlanned(lambda: scan(drive / "b", lenient)))
    assert levels() == {"order.txt": "low", "pump.txt": "none"}
