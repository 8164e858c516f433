import os
import shutil
import stat
import sys
from contextlib import chdir
from types import SimpleNamespace

import pytest

from scanner import scan
from scanner.sources.local.opening import LINK, OFFLINE, SPECIAL, check_openable, open_folder
from scanner.sources.local.source import LocalSource
from scanner.sources.protocol import NotOpenedError
from scanner.sources.skipping import Skip, Skipping
from tests.scanner.drives import OnPlanned, changed, forking, write
from tests.scanner.samples import HIGH, LOW

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's files")


def test_snapshots_and_lock_files_are_skipped_and_counted(drive, settings, levels):
    snapshots = [".snapshot", "a/.zfs", "~snapshot", "#snapshot", "@GMT-2025.01.01-00.00.00"]
    write(drive, {f"{folder}/old.txt": HIGH for folder in snapshots})
    write(drive, {"~$a.docx": LOW, ".~lock.a.odt#": LOW, "~$no lock.txt": HIGH * 30})
    assert scan(drive, settings).skipped == {
        ("folder", Skip.SNAPSHOT): 5,
        ("file", Skip.LOCK_FILE): 2,
    }
    assert levels() == {"~$no lock.txt": "high"}
    assert scan(drive / ".snapshot", settings).read == 1


@pytest.mark.parametrize(
    ("glob", "is_excluded"),
    [
        *((glob, True) for glob in ["*.bak", "it/old/*", "./it/*.bak", "**/a.bak", "**/it/*"]),
        *((glob, False) for glob in ["*share*", "old/*", "a", "", "[", "**/share/*"]),
        ("/share/it/*", True),
    ],
)
@on_linux
def test_globs(glob, is_excluded):
    assert bool(Skipping("/share", [glob]).why_file("/share/it/old/a.bak", 0)) == is_excluded


def test_what_is_now_excluded_keeps_its_rows_until_they_are_forgotten(
    drive, settings, outcomes, levels, drivesift
):
    write(drive, {"hr/deep/a.txt": HIGH, "b.bak": HIGH, "c.txt": LOW})
    scan(drive, settings)
    said = drivesift("scan", drive, "--exclude", "hr/", "--exclude", "*.bak").stdout
    assert "1 file: excluded\n  1 folder: excluded\nEarlier results of 2 excluded files" in said
    kept = ("scanned", "high", f"skipped: {Skip.EXCLUDED}")
    assert outcomes() == [kept, ("scanned", "low", None), kept]
    (drive / "c.txt").unlink()  # gone, but not excluded
    assert drivesift("forget", "--excluded", drive).stdout == "Forgot 2 files.\n"
    assert levels() == {"c.txt": "low"}


def test_an_excluded_row_goes_with_its_file_and_is_fresh_once_included(drive, settings, sql):
    write(drive, {"old/a.txt": HIGH, "b.bak": HIGH, "c.bak": HIGH})
    scan(drive, settings)
    narrow = changed(settings, exclude=["old", "*.bak"])
    assert scan(drive, narrow).excluded == 3
    shutil.rmtree(drive / "old")
    (drive / "b.bak").unlink()
    assert scan(drive, narrow).removed == 2
    assert scan(drive, settings).read == 0
    assert sql("SELECT stale, reason FROM documents") == [(0, None)]


@on_linux
def test_what_is_swapped_in_after_listing_is_not_opened(drive, settings, outcomes, tmp_path):
    write(drive, {"a.txt": LOW, "b.txt": LOW, "c/d.txt": LOW})
    write(tmp_path, {"outside/d.txt": HIGH})

    def swap():
        shutil.rmtree(drive)
        drive.mkdir()
        os.mkfifo(drive / "a.txt")
        (drive / "b.txt").symlink_to(tmp_path / "outside/d.txt")
        (drive / "c").symlink_to(tmp_path / "outside")

    scan(drive, settings, OnPlanned(swap))
    assert outcomes() == [
        ("unsupported", None, SPECIAL),
        ("unsupported", None, LINK),
        ("failed", None, "cannot be read: Not a directory"),
    ]


@on_linux
def test_a_path_longer_than_the_system_takes(drive, settings, sql):
    with chdir(drive):
        for _ in range(30):
            os.mkdir("x" * 200)  # noqa: PTH102
            os.chdir("x" * 200)
        with open("a.txt", "w") as file:  # noqa: PTH123
            file.write(HIGH)
    scan(drive, settings)
    assert sql("SELECT level, length(path) > 6000 FROM documents") == [("high", 1)]


@on_linux
def test_access_times_stay(drive, settings, levels):
    write(drive, {"hr/a.txt": HIGH})
    paths = [drive / "hr", drive / "hr/a.txt"]
    for path in paths:
        os.utime(path, (1000, 2000))
    scan(drive, settings)
    assert (levels(), [path.stat().st_atime for path in paths]) == ({"a.txt": "high"}, [1000] * 2)


@forking
def test_a_folder_mounted_inside_itself_is_walked_once(drive, settings, levels, monkeypatch):
    write(drive, {"a.txt": LOW, "hr/mount/covered.txt": LOW})
    monkeypatch.setattr(  # as a bind mount does, which takes privileges
        "scanner.sources.local.listing.open_folder",
        lambda path: open_folder(str(drive) if path.endswith("mount") else path),
    )
    assert scan(drive, settings).skipped == {("folder", Skip.LOOP): 1}
    assert levels() == {"a.txt": "low"}


@pytest.mark.parametrize(
    ("status", "reason"),
    [
        ({"st_reparse_tag": 0xA000_0003}, LINK),  # a junction
        ({"st_file_attributes": stat.FILE_ATTRIBUTE_OFFLINE}, OFFLINE),
        ({"st_file_attributes": 0x40_0020, "st_reparse_tag": 0x9000_001A}, OFFLINE),  # OneDrive
        ({"st_flags": 0x4000_0020}, OFFLINE),  # iCloud
    ],
)
def test_junctions_and_cloud_stubs_are_not_opened(status, reason):
    with pytest.raises(NotOpenedError, match=reason):
        check_openable(SimpleNamespace(st_mode=stat.S_IFREG, **status))


def test_a_version_is_the_stamp_that_released_indexes_hold(drive):
    write(drive, {"a.db": "12345", "b.db": "123", "b.db-wal": "1234567"})
    for number, name in enumerate(["a.db", "b.db", "b.db-wal"], 1):
        os.utime(drive / name, ns=(0, number * 10**9))
    entries = LocalSource(60, may_hang=True).stat([str(drive / "a.db"), str(drive / "b.db")])
    assert [each.version for each in entries] == ["5 1000000000", "3 2000000000 7 3000000000"]
    assert [each.file_id for each in entries] == [
        (drive / n).stat().st_ino for n in ("a.db", "b.db")
    ]
