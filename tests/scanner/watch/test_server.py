"""A watcher whose index is on a server."""

import signal

import pytest

from scanner import UsageError, scan
from scanner.sync.session import open_session
from tests.scanner.drives import write
from tests.scanner.samples import HIGH, MEDIUM, NONE
from tests.scanner.watch.daemons import until

pytestmark = pytest.mark.index_in("postgres")


def test_it_outlives_a_restart_and_a_scan_that_came_between(
    start, ask, postgres, drive, settings, levels
):
    write(drive, {"a.txt": NONE, "b.txt": NONE})
    daemon = start().caught_up()
    with pytest.raises(UsageError, match="is running"):
        scan(drive, settings)
    postgres.stop()
    try:
        write(drive, {"a.txt": HIGH})
        (drive / "b.txt").unlink()
        until(lambda: daemon.said("cannot write the index"))
        assert ask("status")[0] == 3
    finally:
        daemon.process.send_signal(signal.SIGSTOP)
        postgres.start()
    with open_session([drive], settings, "scan"):
        daemon.process.send_signal(signal.SIGCONT)
        write(drive, {"c.txt": MEDIUM})
        until(lambda: daemon.said("a scan of"))
        assert levels() == {"a.txt": "none", "b.txt": "none"}
    until(levels, {"a.txt": "high", "c.txt": "medium"})
    until(
        lambda: set(daemon.events()), {("summary", ""), ("flagged", "a.txt"), ("flagged", "c.txt")}
    )
    assert ask("status")[0] == 0
    with pytest.raises(UsageError, match="is running"):
        scan(drive, settings)
    daemon.kill()
    until(lambda: ask("status")[0], 3)
    assert scan(drive, settings).unchanged == 2
    assert "hunter2" not in daemon.log() + str(daemon.alerts())
