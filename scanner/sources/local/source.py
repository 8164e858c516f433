"""Implements the Source protocol for the local file system."""

from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from scanner.settings import StrPath, Watching
from scanner.sources.access.directory import Directory
from scanner.sources.local import accounts, entries, mounts, path_resolution, permissions
from scanner.sources.local.events import LocalEvents
from scanner.sources.local.helper_process import HelperProcess
from scanner.sources.local.listing import walk
from scanner.sources.local.opening import LocalFile, open_file
from scanner.sources.protocol import Access, Entry, Events, Folder, Listing, Source
from scanner.sources.skipping import Skipping
from scanner.sources.stalls import Stalls


class LocalSource(Source):
    """This machine's files. With `may_hang`, it calls the drive itself and starts no process."""

    def __init__(
        self, stall_timeout: float, may_hang: bool = False, stalls: Stalls | None = None
    ) -> None:
        self.stalls = stalls or Stalls(stall_timeout, mounts.mount_point)
        self.should_stop: Callable[[], bool] = lambda: False
        self._helper = HelperProcess(self.stalls, lambda: self.should_stop(), may_hang)

    def __reduce__(self) -> tuple[object, ...]:
        # A copy is for a worker, which is supervised, and so needs no helper.
        return type(self), (self.stalls.timeout, True)

    def resolve(self, path: StrPath, strict: bool = False) -> str:
        return self._helper.call(path_resolution.resolve, Path(path).absolute(), strict)

    def stat(self, paths: Sequence[str]) -> list[Entry | None]:
        return self._helper.call(entries.files_at, paths)

    def missing(self, paths: Sequence[str]) -> list[str]:
        return self._helper.call(entries.missing, paths)

    def open(self, path: str) -> LocalFile:
        return open_file(path)

    def access(self, paths: Sequence[str]) -> list[Access | None]:
        return self._helper.call(permissions.access_now, paths)

    def accounts(self, realm: str, ids: Collection[str]) -> Directory | None:
        return self._helper.call(accounts.directory_of, realm, ids)

    def folder(self, path: str) -> Folder:
        return self._helper.call(entries.folder_at, path)

    def mounts(self, root: str) -> list[str]:
        mounts.refresh_mount_table()
        return list(mounts.mounts_of(root))

    def events(self, root: str, skipping: Skipping, settings: Watching) -> Events:
        return LocalEvents(self._helper, root, skipping, settings)

    def list(
        self,
        root: str,
        skipping: Skipping,
        avoided: Collection[str] = (),
        with_access: bool = False,
        ahead: bool = False,
    ) -> Iterator[list[Listing]]:
        return walk(self._helper, root, skipping, avoided, with_access, ahead)

    def close(self) -> None:
        self._helper.close()
