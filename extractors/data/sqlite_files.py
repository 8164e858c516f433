"""Opens a database through files of ours, so that SQLite can lock, change and create nothing."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import SEEK_END
from typing import IO
from uuid import uuid4

import apsw


@contextmanager
def connected(database: IO[bytes], log: IO[bytes]) -> Iterator[apsw.Connection]:
    """`log` is the write-ahead log, which has the latest rows. It may be empty."""
    system = _FileSystem(database, log)
    try:
        flags = apsw.SQLITE_OPEN_READONLY
        with closing(apsw.Connection("database", flags, system.name)) as connection:
            connection.pragma("locking_mode", "exclusive")  # then the log needs no shared memory
            yield connection
    finally:
        system.unregister()


class _FileSystem(apsw.VFS):
    def __init__(self, database: IO[bytes], log: IO[bytes]) -> None:
        self.name = uuid4().hex  # databases may be open within each other
        self._files = {apsw.SQLITE_OPEN_MAIN_DB: database, apsw.SQLITE_OPEN_WAL: log}
        super().__init__(self.name, base="", iVersion=1)

    def xOpen(self, name: object, flags: list[int]) -> "_File":  # type: ignore[override]  # noqa: N802
        flags[1] = apsw.SQLITE_OPEN_READONLY
        [file] = (file for kind, file in self._files.items() if flags[0] & kind)
        return _File(file)

    def xFullPathname(self, name: str) -> str:  # noqa: N802
        return name

    def xAccess(self, pathname: str, flags: int) -> bool:  # noqa: N802
        return False

    def xDelete(self, filename: str, syncdir: bool) -> None:  # noqa: N802
        """Deletes nothing."""


class _File:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def xRead(self, amount: int, offset: int) -> bytes:  # noqa: N802
        self._file.seek(offset)
        return self._file.read(amount)

    def xFileSize(self) -> int:  # noqa: N802
        return self._file.seek(0, SEEK_END)

    def _decline(self, *_: object) -> bool:
        return False

    xLock = xUnlock = xCheckReservedLock = xClose = _decline  # noqa: N815
    xFileControl = xDeviceCharacteristics = xSectorSize = _decline  # noqa: N815
