"""Sends each call to the Source that a path's scheme names, so that paths and URLs can be mixed."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pkgutil import resolve_name
from typing import TypeVar

from scanner.errors import UsageError
from scanner.settings import Settings, StrPath, Watching
from scanner.sources.access.directory import Directory
from scanner.sources.local.mounts import mount_point
from scanner.sources.local.source import LocalSource
from scanner.sources.paths import parents
from scanner.sources.protocol import Access, Entry, Events, Folder, Listing, OpenFile, Source
from scanner.sources.skipping import Skipping
from scanner.sources.stalls import Stalls
from scanner.sources.urls import scheme_of, split_url

T = TypeVar("T")

# Each is imported at its first URL, and called with the settings and the stalls that all share.
# Its extra has the name of its scheme.
SOURCES = {
    "smb": "scanner.sources.smb.source:SmbSource",
    "s3": "scanner.sources.s3.source:S3Source",
}


class Router(Source):
    """The Source of every command. `may_hang` is as for `LocalSource`.

    A copy for a worker has the sources that were used before it was made, and not the settings,
    whose secrets a cluster's workers must not get.
    """

    def __init__(self, settings: Settings, may_hang: bool = False) -> None:
        self._settings = settings
        self.stalls = Stalls(settings.stall_timeout, _mount_of)
        self.should_stop: Callable[[], bool] = lambda: False
        self._sources: dict[str, Source] = {}
        self._add("", LocalSource(settings.stall_timeout, may_hang, self.stalls))

    def __reduce__(self) -> tuple[object, ...]:
        return _copy, (self.stalls.timeout, self._sources)

    def resolve(self, path: StrPath, strict: bool = False) -> str:
        source = self.source_of(path)
        if scheme_of(path):
            split_url(path)  # which refuses a password before any message can quote it
        return source.resolve(path, strict)

    def stat(self, paths: Sequence[str]) -> list[Entry | None]:
        return self._in_order(paths, lambda source, some: source.stat(some))

    def missing(self, paths: Sequence[str]) -> list[str]:
        gone = {path for source, some in self._grouped(paths) for path in source.missing(some)}
        return [path for path in paths if path in gone]

    def prefetch(self, entries: Iterable[Entry]) -> None:
        if schemes := self._sources.keys() - {""}:
            ahead = list(entries)
            for scheme in schemes:
                self._sources[scheme].prefetch(e for e in ahead if e.path.startswith(f"{scheme}:"))

    def open(self, path: str) -> OpenFile:
        return self.source_of(path).open(path)

    def access(self, paths: Sequence[str]) -> list[Access | None]:
        return self._in_order(paths, lambda source, some: source.access(some))

    def accounts(self, realm: str, ids: Collection[str]) -> Directory | None:
        source = self._sources.get(scheme_of(realm))  # one that was not used is not started
        return source.accounts(realm, ids) if source else None

    def folder(self, path: str) -> Folder:
        return self.source_of(path).folder(path)

    def mounts(self, root: str) -> list[str]:
        return self.source_of(root).mounts(root)

    def events(self, root: str, skipping: Skipping, settings: Watching) -> Events:
        return self.source_of(root).events(root, skipping, settings)

    def close(self) -> None:
        for source in self._sources.values():
            source.close()

    def source_of(self, path: StrPath) -> Source:
        if (scheme := scheme_of(path)) not in self._sources:
            self._add(scheme, _source_class(scheme)(self._settings, self.stalls))
        return self._sources[scheme]

    def _add(self, scheme: str, source: Source) -> None:
        source.should_stop = lambda: self.should_stop()
        self._sources[scheme] = source

    def _grouped(self, paths: Sequence[str]) -> Iterator[tuple[Source, list[str]]]:
        by_scheme: dict[str, list[str]] = {}
        for path in paths:
            by_scheme.setdefault(scheme_of(path), []).append(path)
        return ((self.source_of(some[0]), some) for some in by_scheme.values())

    def _in_order(
        self, paths: Sequence[str], call: Callable[[Source, list[str]], list[T]]
    ) -> list[T]:
        answers: dict[str, T] = {}
        for source, some in self._grouped(paths):
            answers.update(zip(some, call(source, some), strict=True))
        return [answers[path] for path in paths]

    def list(
        self,
        root: str,
        skipping: Skipping,
        avoided: Collection[str] = (),
        with_access: bool = False,
        ahead: bool = False,
    ) -> Iterator[list[Listing]]:
        return self.source_of(root).list(root, skipping, avoided, with_access, ahead)


def _source_class(scheme: str) -> Callable[[Settings, Stalls], Source]:
    if scheme not in SOURCES:
        known = "".join(f", {each}://" for each in SOURCES)
        raise UsageError(f"cannot read {scheme}:// URLs, only local paths{known}")
    try:
        source_class: Callable[[Settings, Stalls], Source] = resolve_name(SOURCES[scheme])
    except ModuleNotFoundError as error:
        raise UsageError(
            f"{scheme}:// needs {error.name}: pip install 'drivesift[{scheme}]'"
        ) from None
    return source_class


def _mount_of(path: str) -> str:
    return [path, *parents(path)][-1] if scheme_of(path) else mount_point(path)


def _copy(stall_timeout: float, sources: dict[str, Source]) -> Router:
    router = Router(Settings(stall_timeout=stall_timeout), may_hang=True)
    for scheme, source in sources.items():
        source.stalls = router.stalls
        router._add(scheme, source)
    return router
