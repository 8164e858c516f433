"""A watcher beside a mount that stops answering."""

from pathlib import Path

import pytest

from scanner.sources.stalls import NO_ANSWER
from tests.scanner.drives import write
from tests.scanner.mounts import mounted, with_fuse
from tests.scanner.samples import HIGH, LOW, MEDIUM
from tests.scanner.watch.daemons import until

pytestmark = with_fuse
OUTAGE = f"outage: {NO_ANSWER}"


@pytest.fixture
def mount(drive, tmp_path):
    with mounted(drive / "mount", tmp_path) as mount:
        yield mount


@pytest.fixture
def rows(sql):
    query = "SELECT path, level, reason FROM documents"
    return lambda: {Path(path).name: (level, reason) for path, level, reason in sql(query)}


@pytest.mark.parametrize("ending", ["it answers", "it is mounted anew"])
def test_a_watcher_goes_on_and_recovers(start, drive, mount, rows, ask, ending):
    write(mount.served, {"a.txt": LOW})
    daemon = start(more="stall_timeout = 1").caught_up()
    mount.hang()
    until(rows, {"a.txt": ("low", OUTAGE)})
    until(lambda: f"outage of {mount.point}: {NO_ANSWER}" in ask("status")[1])
    write(drive, {"b.txt": MEDIUM})
    until(daemon.events, [("summary", ""), ("flagged", "b.txt")])
    assert not daemon.said("is over")
    write(mount.served, {"a.txt": HIGH})
    if ending == "it answers":
        mount.answer()
    else:
        mount.detach()
        mount.start()
    until(rows, {"a.txt": ("high", None), "b.txt": ("medium", None)})
    until(lambda: ask("status")[0], 0)
    daemon.stop()


@pytest.mark.parametrize(("operation", "glob"), [("all", "*"), ("list", "/hr"), ("read", "*")])
def test_a_watcher_starts_and_stops_beside_a_hung_mount(
    start, drive, mount, levels, operation, glob
):
    write(drive, {"a.txt": HIGH})
    write(mount.served, {"hr/b.txt": HIGH})
    mount.hang(operation, glob)
    daemon = start(more="stall_timeout = 1")
    until(lambda: daemon.said(NO_ANSWER))
    until(lambda: levels().get("a.txt"), "high")
    daemon.stop()


def test_a_watcher_that_waits_for_a_mount_can_be_stopped(start, mount):
    mount.hang("list")
    daemon = start(root=mount.point)
    until(mount.holds_a_call)
    daemon.stop()
