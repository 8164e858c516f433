"""Defines the write interface. It is apart from `Source`, so that a scan can only read."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from scanner.sources.protocol import Entry, OpenFile

NOT_PRIVATE = "it is not private to this account"


class Status(NamedTuple):
    """Describes what is at a path now."""

    entry: Entry  # its version is empty if it is a folder, a link or anything else but a plain file
    names: int  # more than one if it has hard links
    permissions: str  # in the writer's own notation


class Writer(Protocol):
    """Changes one machine's files. It follows no link, overwrites nothing, and raises `OSError`."""

    account: str  # a number for the account that it acts as

    def status(self, path: str) -> Status | None:
        """Give None only if nothing is there."""

    def open(self, path: str) -> OpenFile: ...

    def volume(self, folder: str) -> object:
        """Give a value that is equal for folders between which a file can be renamed."""

    def check_writable(self, folder: str) -> None:
        """Raise unless files can be added to a folder."""

    def check_movable(self, file: Status) -> None:
        """Raise unless this account may take a file out of a folder that it can add files to."""

    def check_permissions_settable(self, file: Status) -> None: ...

    def restricted(self, permissions: str) -> str:
        """Give permissions that admit only the owner, administrators and this account."""

    def sealed(self, file: Status) -> str | None:
        """Give the permissions that a file needs in a quarantine, if the folder's do not do."""

    def are_alike(self, permissions: str, others: str) -> bool:
        """Tell whether both admit the same readers. A server may store them in its own form."""

    def set_permissions(self, file: Status, permissions: str) -> None: ...

    def create_private_folder(self, path: str) -> None:
        """Create a folder for this account alone, unless there is one."""

    def check_private(self, folder: str) -> None: ...

    def create(self, path: str, content: Iterable[bytes]) -> None:
        """Write a new file in a private folder, all the way to the disk."""

    def share(self, path: str, like: Status | None) -> None:
        """Give a new file the permissions of another, or else let everyone read it."""

    def move(self, path: str, to: str) -> None:
        """Rename a file in one step. One that is open for writing does not enter a quarantine."""

    def sync(self, folder: str) -> None:
        """Make the changes to a folder's names outlast a power cut."""

    def delete(self, path: str) -> None:
        """Delete a file in a quarantine, if it is there."""

    def delete_folder(self, path: str) -> None:
        """Delete an empty folder."""
