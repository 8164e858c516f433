"""Chooses the folder for a quarantine, names what is in it, and keeps a copy of the journal there.

A quarantine is flat. Its names start with a fix's random token, so they neither clash nor can be
guessed, and they are short whatever the original's name is.
"""

import errno
import json
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import asdict, replace
from datetime import datetime
from io import BytesIO

from dbs.index.fixes import Fix, FixedFile
from scanner.remediation.steps import BLOCK_BYTES, reason_of, stops_everything
from scanner.remediation.writer import Writer
from scanner.sources.paths import parents, real_path, with_separator
from scanner.sources.skipping import QUARANTINE_PREFIX

JOURNAL_ENDING = ".json"


def quarantine_for(writer: Writer, folder: str, homes: Sequence[str]) -> str:
    """Give the quarantine in the first of `homes` to which a folder's files can be renamed."""
    volume, why = writer.volume(folder), "it is on another file system or share"
    for home in homes:
        path = f"{with_separator(home)}{QUARANTINE_PREFIX}{writer.account}"
        try:
            if writer.volume(home) == volume:
                if writer.status(path):
                    writer.check_private(path)
                else:
                    writer.check_writable(home)
                return path
        except OSError as error:
            if stops_everything(error):
                raise
            why = reason_of(error)
    raise OSError(errno.EXDEV, f"no quarantine for it can be kept in {homes[0]}: {why}")


def folders_down_to(folder: str, root: str) -> list[str]:
    """Give the folders from a scanned root down to a folder, or that alone if the root is a file.

    >>> folders_down_to("/share/hr/pay", "/share"), folders_down_to("/share", "/share/a.txt")
    (['/share', '/share/hr', '/share/hr/pay'], ['/share'])
    """
    return [*(above for above in reversed(parents(folder)) if len(above) >= len(root)), folder]


def original_path(fix: Fix, file: FixedFile, part: int) -> str:
    """Give the path in the quarantine of a file, or of its companion with this number."""
    return f"{real_path(file.quarantine)}/{fix.token}-{file.position}-{part}"


def staged_path(fix: Fix, file: FixedFile) -> str:
    """Give the path of a note or a redacted copy while it is not in its place."""
    return f"{real_path(file.quarantine)}/{fix.token}-{file.position}.new"


def journal_path(fix: Fix, quarantine: str) -> str:
    return f"{real_path(quarantine)}/{fix.token}{JOURNAL_ENDING}"


def write_journal(writer: Writer, fix: Fix, files: Sequence[FixedFile]) -> None:
    """Record the steps for one quarantine's files in it, before any of them is taken."""
    path = journal_path(fix, files[0].quarantine)
    text = json.dumps(asdict(replace(fix, files=list(files))), indent=1, default=str)
    writer.delete(path)  # one that was cut short
    writer.create(path, [text.encode()])
    writer.sync(real_path(files[0].quarantine))


def read_journal(writer: Writer, path: str) -> Fix | None:
    """Give None if there is none, or if it was cut short, before any step was taken."""
    content, block = BytesIO(), bytearray(BLOCK_BYTES)
    with suppress(FileNotFoundError, json.JSONDecodeError), closing(writer.open(path)) as file:
        while size := file.readinto(block):
            content.write(block[:size])
        fix = json.loads(content.getvalue().decode())
        files, created = [FixedFile(**each) for each in fix["files"]], fix["created"]
        return Fix(**fix | {"files": files, "created": datetime.fromisoformat(created)})
    return None
