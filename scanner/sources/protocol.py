"""Defines what the scanner asks of any place that holds files."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from scanner.settings import StrPath, Watching
from scanner.sources.access.directory import Directory
from scanner.sources.skipping import Skipping
from scanner.sources.stalls import Stalls

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

EPOCH = datetime(1970, 1, 1)
# Reasons for a `NotOpenedError`.
LINK, OFFLINE = "a link, which is not followed", "stored offline, and not recalled"


class Entry(NamedTuple):
    """A file as it was when it was listed. If that could not be asked, only its path is known."""

    path: str
    size: int = 0
    modified_ns: int | None = None
    # The last change of any sort. It moves even if a program puts the modification time back.
    changed_ns: int | None = None
    # An opaque token. While it and `changed_ns` stay the same, the file is not read again.
    version: str = "0 None"
    file_id: int | str | None = None  # it stays the same when the file is moved
    has_companion: bool = False  # a log or memo file, which `version` covers too

    @property
    def is_known(self) -> bool:
        return self.modified_ns is not None

    @property
    def modified(self) -> datetime | None:
        """The modification time in UTC, if it is known and is a possible date."""
        if self.modified_ns is None:
            return None
        try:
            return EPOCH + timedelta(seconds=self.modified_ns // 10**9)
        except OverflowError:
            return None


class Access(NamedTuple):
    """Who owns a file, and who can read it."""

    owner: str | None
    audience: str  # an `Audience` as text
    rights: str = ""  # `Rights` as text, if the source can tell who its readers are


@dataclass(frozen=True)
class Listing:
    """The files in one folder, or in a part of a large one."""

    folder: str
    entries: list[Entry] = field(default_factory=list)
    access: list[Access | None] = field(default_factory=list)  # of each, if asked for and cheap
    skipped_files: dict[str, str] = field(default_factory=dict)  # why, by path
    skipped: str | None = None  # why the whole folder was skipped
    error: str | None = None  # why it could not be listed

    def __getstate__(self) -> dict[str, Any]:
        # Plain tuples are pickled in half the time of named ones.
        return vars(self) | {"entries": list(map(tuple, self.entries))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, entries=list(map(Entry._make, state["entries"])))


class Folder(NamedTuple):
    """What is needed to tell a folder whose files were deleted from a lost mount."""

    is_empty: bool
    identity: str = ""  # it differs for another folder at the same path; "" if that cannot be told


class NotOpenedError(Exception):
    """The source will not open this file, which is a link or is archived, for example."""

    def __init__(self, reason: str, is_transient: bool = False) -> None:
        super().__init__(reason)
        self.is_transient = is_transient


class OpenFile(Protocol):
    """A file that is open for reading."""

    @property
    def local_path(self) -> Path | None:
        """Its path on this machine. Without one, a database's log is opened through the source."""

    def stat(self) -> Entry:
        """Describe the open file as it is now, without any companion."""

    def readinto(self, buffer: "WriteableBuffer", /) -> int: ...

    def seek(self, offset: int, whence: int = 0, /) -> int: ...

    def tell(self) -> int: ...

    def close(self) -> None: ...


class Sign(Enum):
    """What an event says about a path."""

    GONE = auto()
    ARRIVED = auto()  # made, or moved in from outside the root
    DONE = auto()  # closed, renamed or given other permissions
    WRITTEN = auto()  # and perhaps still open
    CHANGED = auto()  # on a source that does not tell when a file is closed
    RESCAN = auto()  # of the root: something may have changed that no event will name
    OVERFLOW = auto()  # the same, because events came too fast


class Events(Protocol):
    """The changes below one root, as they happen. They are hints, and a listing is the truth."""

    @property
    def why_polled(self) -> str | None:
        """The reason why some changes are not announced, so that the root must be listed often."""

    def is_interrupted(self) -> bool:
        """Tell whether `restart` is needed, as it is at first. This is asked every few seconds."""

    def restart(self, outages: Collection[str]) -> None:
        """Start listening afresh, without touching the places that are in outage."""

    def hears(self, path: str) -> bool:
        """Tell whether every change at this path is being announced."""

    def take(self) -> Iterator[tuple[str, Sign]]:
        """Give the events since the last call, without waiting."""

    def close(self) -> None: ...


class Source(Protocol):
    """A place that holds files. It only reads, and follows no link outside `resolve`.

    It is pickled or forked into the workers, which call `open`, `stat` and `access`, and which are
    killed if a call hangs. In the process that made it, no call may hang: the source adds such a
    path to `stalls`, and treats it as one that cannot be reached.
    """

    stalls: Stalls
    should_stop: Callable[[], bool]  # once this is true, a slow call is given up soon

    def resolve(self, path: StrPath, strict: bool = False) -> str:
        """Give the one absolute spelling of a user's path. With `strict`, it must exist."""

    def stat(self, paths: Sequence[str]) -> list[Entry | None]:
        """Describe each file. None is for a path that surely has no file, or has a folder."""

    def missing(self, paths: Sequence[str]) -> list[str]:
        """Give the paths that surely have no file, even if one differs from them only in case."""

    def prefetch(self, entries: Iterable[Entry]) -> None:
        """Hear which files a worker will open next, in their order, and perhaps start on them.

        Of an entry that is not known, the worker may ask only for the access.
        """
        return

    def open(self, path: str) -> OpenFile:
        """Open a file without blocking its users. This raises `OSError` or `NotOpenedError`."""

    def access(self, paths: Sequence[str]) -> list[Access | None]:
        """Tell who owns and can read each file. None is for a file that cannot be reached."""

    def accounts(self, realm: str, ids: Collection[str]) -> Directory | None:
        """Give the users of a realm that `access` has named, and the groups with these ids.

        None is for another source's realm. This raises `OSError` if it cannot be reached.
        """
        return None

    def folder(self, path: str) -> Folder:
        """Describe a folder. This raises `OSError` if there is none, or it cannot be listed."""

    def mounts(self, root: str) -> list[str]:
        """Give the places that can be lost as a whole: the one that has the root, and any below."""

    def events(self, root: str, skipping: Skipping, settings: Watching) -> Events:
        """Follow the changes below a root."""

    def list(
        self,
        root: str,
        skipping: Skipping,
        avoided: Collection[str] = (),
        with_access: bool = False,
        ahead: bool = False,
    ) -> Iterator[list[Listing]]:
        """List everything below a folder in short steps, and give no step if it is no folder.

        The `avoided` folders and those that do not answer are left out. With `ahead`, the caller
        asks nothing else between two steps, so the source may start on the next one early.
        """

    def close(self) -> None: ...
