import shutil

import pytest

from scanner import Index, UsageError, scan
from scanner.sources.local.folder_identity import folder_identity
from scanner.sources.local.mounts import file_system, mount_table, sends_events
from scanner.sync.outages import Outage
from tests.scanner.drives import OnPlanned, changed, forking, write
from tests.scanner.samples import HIGH, LOW


@pytest.fixture
def mounts(monkeypatch):
    """The system's table of mounts, which takes privileges to change."""
    table = dict(mount_table())
    monkeypatch.setattr("scanner.sources.local.mounts.mount_table", lambda: table)
    return table


@pytest.mark.parametrize("lost", ["", "hr/mount"], ids=["root", "nested"])
@pytest.mark.parametrize(
    ("left", "why"),
    [(None, Outage.MISSING), ({}, Outage.UNMOUNTED), ({"stray.txt": LOW}, Outage.UNMOUNTED)],
)
def test_a_lost_mount_deletes_nothing(drive, settings, sql, mounts, tmp_path, lost, left, why):
    write(drive, {"hr/mount/a.txt": HIGH, "hr/mount/deep/b.txt": HIGH})
    mount = drive / lost
    mounts[str(mount)] = "nfs4"
    scan(drive, settings)
    del mounts[str(mount)]
    mount.rename(tmp_path / "away")
    if left is not None:
        mount.mkdir()
        write(mount, left)
    for _ in range(2):
        summary = scan(drive, settings)
        assert (summary.outages, summary.removed) == ({str(mount): why}, 0)
        assert sql("SELECT stale, reason FROM flagged") == [(1, f"outage: {why}")] * 2
    shutil.rmtree(mount, ignore_errors=True)
    (tmp_path / "away").rename(mount)
    mounts[str(mount)] = "nfs4"
    summary = scan(drive, settings)
    assert (summary.outages, summary.read) == ({}, 0)
    assert sql("SELECT stale FROM flagged") == [(0,)] * 2


def test_a_mount_that_is_lost_during_the_walk_deletes_nothing(drive, settings, mounts, tmp_path):
    write(drive, {"mount/a.txt": HIGH})
    mounts[str(drive / "mount")] = "cifs"
    scan(drive, settings)
    progress = OnPlanned(None)
    progress.listed = lambda _: (drive / "mount/a.txt").unlink(missing_ok=True)
    summary = scan(drive, settings, progress)
    assert (summary.removed, summary.outages) == (0, {str(drive / "mount"): Outage.EMPTY})


def test_files_copied_to_where_their_mount_was_are_no_outage(drive, settings, mounts):
    write(drive, {"a.txt": HIGH, "b.txt": HIGH})
    mounts[str(drive)] = "nfs"
    scan(drive, settings)
    del mounts[str(drive)]
    (drive / "a.txt").unlink()
    summary = scan(drive, settings)
    assert (summary.outages, summary.removed) == ({}, 1)


@pytest.mark.parametrize("below", ["", "hr"], ids=["the root", "a folder of an earlier root"])
def test_a_local_folder_that_was_emptied_loses_its_rows(drive, settings, levels, below):
    if not folder_identity(str(drive)):
        pytest.skip("needs a file system with times of birth")
    write(drive / below, {"a.txt": HIGH})
    scan(drive, settings)
    (drive / below / "a.txt").unlink()
    summary = scan(drive / below, settings)
    assert (summary.outages, summary.removed, levels()) == ({}, 1, {})


@pytest.mark.parametrize(
    "doubt", ["mount point", "network", "nested mount", pytest.param("no identity", marks=forking)]
)
def test_where_an_empty_folder_may_be_a_lost_mount_its_rows_stay(
    drive, settings, mounts, monkeypatch, doubt
):
    write(drive, {"hr/a.txt": HIGH})
    root = drive / "hr"
    if doubt == "no identity":
        monkeypatch.setattr("scanner.sources.local.entries.folder_identity", lambda _: None)
    else:
        mounts.update({str(drive): "nfs4"} if doubt == "network" else {str(root): "ext4"})
    scan(drive if doubt == "nested mount" else root, settings)
    (root / "a.txt").unlink()
    summary = scan(root, settings)
    assert (summary.outages, summary.totals.files) == ({str(root): Outage.EMPTY}, 1)


@pytest.mark.parametrize("is_replaced", [False, True])
@pytest.mark.parametrize("is_removed", [False, True])
def test_a_root_that_went_or_was_replaced_keeps_its_rows(drive, settings, is_removed, is_replaced):
    write(drive, {"a.txt": HIGH})
    scan(drive, settings)
    if is_removed:
        shutil.rmtree(drive)  # the next new folder often gets its inode number
    else:
        drive.rename(drive.with_name("away"))
    if is_replaced:
        drive.mkdir()
    for _ in range(2):
        summary = scan(drive, settings)
        assert summary.outages == {str(drive): Outage.EMPTY if is_replaced else Outage.MISSING}
        assert summary.totals.files == 1


def test_forgetting_ends_an_outage(drive, settings, drivesift, levels):
    write(drive, {"a.txt": HIGH})
    scan(drive, settings)
    assert (Index(settings).forget(drive), levels()) == (0, {"a.txt": "high"})
    drive.rename(drive.with_name("away"))
    drive.mkdir()
    result = drivesift("scan", drive)
    assert (result.returncode, f"{drive}: {Outage.EMPTY}" in result.stdout) == (3, True)
    assert Index(settings).forget(drive, only_excluded=True) == 0
    assert (Index(settings).forget(drive), levels()) == (1, {})
    assert scan(drive, settings).outages == {}
    with pytest.raises(UsageError, match="has no file"):
        Index(settings).forget(drive)


def test_an_index_on_a_network_mount_is_refused(drive, settings, mounts):
    mounts[str(drive)] = "cifs"
    with pytest.raises(UsageError, match=r"network mount \(cifs\), where SQLite's locks"):
        scan(drive, changed(settings, db=drive / "index.db"))
    assert list(drive.iterdir()) == []


def test_the_nearest_mount_tells_the_file_system(drive, mounts):
    mounts |= {str(drive): "xfs", str(drive / "a"): "fuse.sshfs"}
    kinds = [file_system(drive / name) for name in ("a/b", "a", "ab")]
    assert kinds == ["fuse.sshfs", "fuse.sshfs", "xfs"]
    assert list(map(sends_events, kinds)) == [False, False, True]


def test_a_root_is_scanned_by_one_at_a_time(drive, settings, levels):
    def meanwhile():
        for root in (drive, drive / "hr", drive / "hr/a.txt"):
            with pytest.raises(UsageError, match=r"a scan of .*hr into .* is running"):
                scan(root, settings)
        scan(drive / "hr2", settings)

    write(drive, {"hr/a.txt": HIGH, "hr2/b.txt": LOW})
    scan(drive / "hr", settings, OnPlanned(meanwhile))
    assert levels() == {"a.txt": "high", "b.txt": "low"}
