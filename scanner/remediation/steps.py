"""The two kinds of step that every fix is made of, and how a file's steps are taken as one.

A step changes the drive in one atomic call and has an inverse. It looks at the drive to tell
whether it was taken already, so after a crash the same steps can simply be taken again.
"""

import errno
import hashlib
import json
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, replace

from scanner.remediation.writer import Writer
from scanner.sources.protocol import NotOpenedError

CHANGED = "it has changed, or is gone"
BLOCK_BYTES = 2**20


class ChangedError(Exception):
    """The file is not as the step expects it."""


@dataclass(frozen=True)
class Move:
    """Renames a file into a quarantine or out of it. Its name in there is never used by another."""

    path: str
    in_quarantine: str
    version: str
    is_inward: bool = True
    checksum: str = ""  # only of a note or redacted copy, which is ours while nobody edits it

    def inverse(self) -> "Move":
        return replace(self, is_inward=not self.is_inward)

    def is_taken(self, writer: Writer) -> bool:
        return bool(writer.status(self.in_quarantine)) == self.is_inward

    def take(self, writer: Writer) -> None:
        if not self.is_inward:
            if not self.is_taken(writer):
                self._move_out(writer)
        elif _version(writer, self.in_quarantine) != self.version:
            if not self._is_in_place(writer):
                if self.checksum:  # so it is the user's now, and stays
                    return
                raise ChangedError(CHANGED)
            writer.move(self.path, self.in_quarantine)
            if _version(writer, self.in_quarantine) != self.version:  # in the last moment
                raise ChangedError(CHANGED)

    def _is_in_place(self, writer: Writer) -> bool:
        if _version(writer, self.path) != self.version:
            return False
        return not self.checksum or self.checksum == checksum_of(writer, self.path)

    def _move_out(self, writer: Writer) -> None:
        try:
            writer.move(self.in_quarantine, self.path)
        except FileExistsError:
            raise OSError(errno.EEXIST, "a newer file has its name: move that one away") from None
        except (FileNotFoundError, NotADirectoryError):
            raise OSError(errno.ENOENT, "its folder is gone: create that again") from None


@dataclass(frozen=True)
class SetPermissions:
    """Changes a file's permissions, unless someone has changed them or the file meanwhile."""

    path: str
    before: str
    after: str
    version: str = ""  # empty for a file in a quarantine, which need not be there

    def inverse(self) -> "SetPermissions":
        return replace(self, before=self.after, after=self.before)

    def is_taken(self, writer: Writer) -> bool:
        file = writer.status(self.path)
        return file is not None and writer.are_alike(file.permissions, self.after)

    def take(self, writer: Writer) -> None:
        file = writer.status(self.path)
        if file.permissions == self.after if file else not self.version:
            return
        if not file or self.version not in ("", file.entry.version):
            raise ChangedError(CHANGED)
        expected = (writer.are_alike(file.permissions, each) for each in (self.before, self.after))
        if self.version and not any(expected):
            raise ChangedError("someone has changed its permissions")
        writer.set_permissions(file, self.after)
        if not self.is_taken(writer):
            writer.set_permissions(file, file.permissions)
            raise OSError(errno.ENOTSUP, "its file system does not keep such permissions")


Step = Move | SetPermissions


def take_all_or_none(writer: Writer, steps: Sequence[Step]) -> str | None:
    """Take the steps, or else go back to before them and tell why.

    An `OSError` means that the work is to be taken up again: nothing is known of the outcome if a
    server has not answered, and a full disk would stop the other files too.
    """
    for number, step in enumerate(steps, 1):
        try:
            step.take(writer)
        except (ConnectionError, TimeoutError):
            raise
        except (OSError, ChangedError) as error:
            go_back(writer, steps[:number])
            if stops_everything(error):
                raise
            return reason_of(error)
    return None


def go_back(writer: Writer, steps: Sequence[Step]) -> None:
    """Take back whichever of these steps were taken."""
    for step in inverse(steps):
        with suppress(ChangedError):
            step.take(writer)


def inverse(steps: Sequence[Step]) -> list[Step]:
    return [step.inverse() for step in reversed(steps)]


def stops_everything(error: Exception) -> bool:
    is_full = isinstance(error, OSError) and error.errno == errno.ENOSPC
    return is_full or isinstance(error, ConnectionError | TimeoutError)


def reason_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def checksum_of(writer: Writer, path: str, hasher: "hashlib.blake2b | None" = None) -> str:
    hasher, block = hasher or hashlib.blake2b(digest_size=16), bytearray(BLOCK_BYTES)
    with suppress(NotOpenedError), closing(writer.open(path)) as file:
        while size := file.readinto(block):
            hasher.update(memoryview(block)[:size])
    return hasher.hexdigest()


def as_json(steps: Sequence[Step]) -> str:
    return json.dumps(list(map(asdict, steps)))


def from_json(text: str) -> list[Step]:
    return [SetPermissions(**it) if "after" in it else Move(**it) for it in json.loads(text)]


def _version(writer: Writer, path: str) -> str | None:
    file = writer.status(path)
    return file.entry.version if file else None
