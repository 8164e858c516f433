"""Implements the Source protocol for S3."""

import errno
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future
from itertools import chain, islice
from typing import TypeVar

from scanner.settings import Settings, StrPath, Watching
from scanner.sources.protocol import Access, Entry, Events, Folder, Listing, Sign, Source
from scanner.sources.s3.bucket import Bucket, RefusedError
from scanner.sources.s3.clients import Account
from scanner.sources.s3.exposure import PublicAccess
from scanner.sources.s3.listing import Walk, key_of, prefix_of
from scanner.sources.s3.login import check_url, log_in
from scanner.sources.s3.objects import S3File, find_object, with_its_companion
from scanner.sources.skipping import Skipping
from scanner.sources.stalls import Stalls
from scanner.sources.urls import split_url

T = TypeVar("T")

FILES_AHEAD = 6


class S3Source(Source):
    """The objects in buckets. A key is taken letter for letter, and `/` in it makes folders."""

    _files: dict[str, Future[S3File]]  # what has been begun for the files that are read next
    _access: dict[str, Future[Access | None]]

    def __init__(self, settings: Settings, stalls: Stalls) -> None:
        self.stalls, self._settings = stalls, settings
        self.should_stop: Callable[[], bool] = lambda: False
        self._accounts: dict[str, Account] = {}  # by bucket
        self._folder_roots: set[str] = (
            set()
        )  # they are no files, even if an object has the same key
        self._start_process()

    def __reduce__(self) -> tuple[object, ...]:
        return _copy, (self._accounts, self.stalls.timeout)

    def resolve(self, path: StrPath, strict: bool = False) -> str:
        check_url(url := split_url(path))
        real = str(url._replace(path=url.path.rstrip("/")))
        if strict:
            try:
                self.folder(real)
            except OSError:
                if not (entry := self._stat(real)) or not entry.is_known:
                    raise
            else:
                self._folder_roots.add(real)
        return real

    def stat(self, paths: Sequence[str]) -> list[Entry | None]:
        return self._for_each(self._stat, paths)

    def missing(self, paths: Sequence[str]) -> list[str]:
        return [path for path, entry in zip(paths, self.stat(paths), strict=True) if not entry]

    def prefetch(self, entries: Iterable[Entry]) -> None:
        wanted = {entry.path: entry.is_known for entry in islice(entries, FILES_AHEAD)}
        known = filter(wanted.get, wanted)
        self._files = {path: self._files.get(path) or self._begin(path) for path in known}
        self._access = {
            path: self._access.get(path) or self._bucket(path).threads.submit(self._ask_who, path)
            for path in wanted
        }

    def open(self, path: str) -> S3File:
        bucket = self._bucket(path)
        begun = self._files.pop(path, None)
        try:
            return begun.result() if begun else S3File(bucket, key_of(path))
        except RefusedError as error:
            raise OSError(error.errno, error.strerror) from None

    def access(self, paths: Sequence[str]) -> list[Access | None]:
        if len(paths) == 1 and (begun := self._access.pop(paths[0], None)):
            return [begun.result()]
        return self._for_each(self._ask_who, paths)

    def folder(self, path: str) -> Folder:
        bucket, prefix = self._bucket(path), prefix_of(path)
        try:
            first = list(islice(chain.from_iterable(bucket.pages(prefix, size=2)), 2))
        except RefusedError as error:
            raise OSError(error.errno, error.strerror) from None
        if first or not prefix:
            return Folder(is_empty=all(o["Key"] == prefix and not o.get("Size") for o in first))
        number = errno.ENOTDIR if find_object(bucket, key_of(path)) else errno.ENOENT
        raise OSError(number, os.strerror(number))

    def mounts(self, root: str) -> list[str]:
        return [split_url(root).place]

    def events(self, root: str, skipping: Skipping, settings: Watching) -> Events:
        return _NoEvents()

    def close(self) -> None:
        if self._process == os.getpid():
            for bucket, _ in self._open.values():
                bucket.close()
        self._start_process()

    def _start_process(self) -> None:
        """Drop the connections and threads, which a fork cannot share with its parent."""
        self._process = os.getpid()
        self._open: dict[str, tuple[Bucket, PublicAccess]] = {}
        self._files, self._access = {}, {}

    def _opened(self, path: str) -> tuple[Bucket, PublicAccess]:
        if self._process != os.getpid():
            self._start_process()
        url = split_url(path)

        def connect(account: Account) -> Bucket:
            # It gives up before a supervisor would take the worker for hung.
            return Bucket(url.host, account, self.stalls.timeout / 2, lambda: self.should_stop())

        if url.host not in self._open:
            known = self._accounts.get(url.host)
            bucket = connect(known) if known else log_in(url, self._settings, connect)
            self._accounts[url.host] = bucket.account
            self._open[url.host] = bucket, PublicAccess(bucket)
        return self._open[url.host]

    def _bucket(self, path: str) -> Bucket:
        return self._opened(path)[0]

    def _for_each(self, call: Callable[[str], T], paths: Sequence[str]) -> list[T]:
        begun = [self._bucket(path).threads.submit(call, path) for path in paths]
        return [each.result() for each in begun]

    def _stat(self, path: str) -> Entry | None:
        if path in self._folder_roots:
            return None
        bucket = self._bucket(path)
        try:
            entry = find_object(bucket, key_of(path))
            return entry and with_its_companion(entry, lambda at: find_object(bucket, key_of(at)))
        except OSError:
            return Entry(path)

    def _ask_who(self, path: str) -> Access | None:
        return self._opened(path)[1].of(key_of(path))

    def _begin(self, path: str) -> Future[S3File]:
        def begin() -> S3File:
            (file := S3File(bucket, key_of(path))).fetch(0)
            return file

        bucket = self._bucket(path)
        return bucket.threads.submit(begin)

    def list(
        self,
        root: str,
        skipping: Skipping,
        avoided: Collection[str] = (),
        with_access: bool = False,
        ahead: bool = False,
    ) -> Iterator[list[Listing]]:
        bucket, public = self._opened(root)
        walk = Walk(bucket, root, skipping, avoided)
        if with_access:
            public.refresh()
        try:
            for listings in walk.steps():
                if with_access:
                    keys = [key_of(entry.path) for each in listings for entry in each.entries]
                    access = iter(public.of_page(keys))
                    for each in listings:
                        each.access.extend(islice(access, len(each.entries)))
                yield listings
            namesake = root in self._folder_roots and find_object(bucket, key_of(root))
            if namesake and namesake.size:
                yield walk.listings([namesake])
        except OSError as error:
            yield [Listing(root, error=error.strerror)]


class _NoEvents(Events):
    """S3 announces changes only through other services, so a bucket is polled."""

    why_polled = "S3 does not announce changes"

    def __init__(self) -> None:
        self._has_started = False

    def is_interrupted(self) -> bool:
        return not self._has_started

    def restart(self, outages: Collection[str]) -> None:
        self._has_started = True

    def hears(self, path: str) -> bool:
        return False

    def take(self) -> Iterator[tuple[str, Sign]]:
        return iter(())

    def close(self) -> None:
        pass


def _copy(accounts: dict[str, Account], stall_timeout: float) -> S3Source:
    source = S3Source(Settings(), Stalls(stall_timeout, lambda path: split_url(path).place))
    source._accounts = accounts
    return source
