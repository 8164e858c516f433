"""Drives to fix, and snapshots of all that an undo must bring back."""

import os
import stat
from pathlib import Path

from scanner.sources.skipping import QUARANTINE_PREFIX
from tests.scanner.drives import write


class LocalShare:
    def __init__(self, folder):
        self.disk, self.root = folder, str(folder)

    def path(self, name):
        return str(self.disk / name)

    def write(self, name, text):
        write(self.disk, {name: text})


def files_in(folder):
    """Give the content of each file outside the quarantines, by its path below the folder."""
    return {
        str(path.relative_to(folder)): content_of(path)
        for path in folder.rglob("*")
        if path.is_file() and QUARANTINE_PREFIX not in str(path)
    }


def quarantined(folder):
    return sorted(folder.rglob(f"{QUARANTINE_PREFIX}*/*"))


def content_of(path):
    with open(os.open(path, os.O_NOATIME), "rb") as file:  # noqa: PTH123
        return file.read()


def snapshot(share):
    """Describe every file, and name every folder. Only a change time cannot be put back."""
    found = {}
    for path in share.disk.rglob("*"):
        name, status = str(path.relative_to(share.disk)), path.lstat()
        if stat.S_ISREG(status.st_mode):
            found[name] = (
                content_of(path),
                *(status.st_ino, status.st_mode, status.st_uid, status.st_gid, status.st_mtime_ns),
                # Samba's own are compared as a client sees them.
                {at: os.getxattr(path, at) for at in os.listxattr(path) if not _is_sambas(at)},
                _descriptor(share, name) if hasattr(share, "samba") else status.st_atime_ns,
            )
        else:
            found[name] = None
    return found


def assert_index_is_true(index, share):
    """A scan finds nothing that the index does not know already."""
    query = "SELECT path, status, level, size, modified, owner, exposure, stale FROM documents"
    before = sorted(map(str, index.query(query)))
    summary = index.scan(share.root)
    assert (summary.read, summary.removed, summary.moved) == (0, 0, 0)
    assert sorted(map(str, index.query(query))) == before


def outcomes(fix):
    return {Path(file.path).name: file.state for file in fix.files if not file.is_note}


def reasons(plan_or_fix):
    return {Path(file.path).name: file.reason for file in plan_or_fix.files if file.reason}


def _is_sambas(attribute):
    return attribute in ("user.NTACL", "user.DOSATTRIB")


def _descriptor(share, name):
    return share.source.source_of(share.root).client.descriptors([share.path(name)])[0]
