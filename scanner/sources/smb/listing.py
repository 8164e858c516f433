"""Lists the files below a URL, with many folders in flight at a time. It follows no link."""

import time
import zlib
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from extractors.companions import COMPANION_ENDINGS, companions_of
from scanner.sources.companions import with_companion
from scanner.sources.protocol import Access, Listing
from scanner.sources.skipping import Skip, Skipping
from scanner.sources.smb.client import Call, Client
from scanner.sources.smb.entries import SMALL_PAGE_BYTES, SURELY_NO_FILE, Info, children_in, page_in
from scanner.sources.smb.messages import CLOSE, FOR_LISTING, query_directory

FOLDERS_IN_FLIGHT = 64
FILES_A_STEP = 100
STEP_SECONDS = 0.04  # a slow server must not hold up the watcher

Descriptors = list[tuple[str, bytes | OSError]]  # by URL


class _Task(NamedTuple):
    folder: str
    ancestors: tuple[Info, ...] = ()


class Walk:
    """A walk lists folders and all below them. It adds each DFS link that it meets to `links`."""

    def __init__(
        self, client: Client, skipping: Skipping, avoided: Collection[str], links: set[str]
    ) -> None:
        self._client, self._skipping, self._avoided, self._links = client, skipping, avoided, links
        self._waiting: list[_Task] = []

    def listings(self, root: str, folders: Iterable[str]) -> Iterator[Listing]:
        """List these folders, which are the root or its shares. A large one comes in parts."""
        self._waiting += map(_Task, sorted(folders, reverse=True))
        begun: deque[tuple[_Task, Call | OSError]] = deque()
        while self._waiting or begun:
            if self._waiting and len(begun) < FOLDERS_IN_FLIGHT:
                task = self._waiting.pop()
                if task.folder in self._avoided:
                    continue
                if task.folder != root and (why := self._skipping.why_folder(task.folder)):
                    yield Listing(task.folder, skipped=why)
                else:
                    begun.append((task, self._begin(task.folder)))
                continue
            task, call = begun.popleft()
            try:
                yield from self._list(task, call)
            except OSError as error:
                if task.folder != root or error.errno not in SURELY_NO_FILE:
                    yield Listing(task.folder, error=error.strerror)

    def _begin(self, folder: str) -> Call | OSError:
        """Ask for a folder in one round trip. A second, small page tells whether that was all."""
        try:
            pages = map(query_directory, (self._client.most_bytes(folder), SMALL_PAGE_BYTES))
        except OSError as error:
            return error
        return self._client.begin(folder, FOR_LISTING, *pages, CLOSE)

    def _list(self, task: _Task, call: Call | OSError) -> Iterator[Listing]:
        if isinstance(call, OSError):
            raise call
        first, second = map(page_in, call.replies()[1:3])
        if second:
            children, logs = yield from self._all_of_large(task.folder)
        else:
            children = iter(few := list(children_in(first)))
            logs = _logs_among(few)
        # Samba follows the links on its own disk unseen, and one may lead to a folder above.
        itself = [info for name, info in islice(children_in(first), 1) if name == "."]
        if any(info.file_id and info in task.ancestors for info in itself):
            yield Listing(task.folder, skipped=Skip.LOOP)
            return
        task = task._replace(ancestors=(*task.ancestors, *itself))
        yield self._part(task, islice(children, FILES_A_STEP), logs)
        while part := list(islice(children, FILES_A_STEP)):
            yield self._part(task, part, logs)

    def _all_of_large(
        self, folder: str
    ) -> Generator[Listing, None, tuple[Iterator[tuple[str, Info]], dict[str, Info]]]:
        """Fetch all pages first, since a database's log may be on any. Each is a step."""
        pages, logs = [], dict[str, Info]()
        with closing(self._client.open(folder, FOR_LISTING)) as handle:
            request = query_directory(handle.tree.connection.most_bytes, file=handle.id)
            while page := page_in(handle.ask(request)):
                pages.append(zlib.compress(page, 1))
                logs |= _logs_among(children_in(page))
                yield Listing(folder)
        return (child for page in pages for child in children_in(zlib.decompress(page))), logs

    def _part(
        self, task: _Task, children: Iterable[tuple[str, Info]], logs: dict[str, Info]
    ) -> Listing:
        listing = Listing(task.folder)
        for name, info in sorted(children):
            url = f"{task.folder}/{name}"
            if name == ".":
                continue
            if info.is_folder:
                self._waiting.append(_Task(url, task.ancestors))
                if info.is_dfs_link:
                    self._links.add(url)
            elif why := self._skipping.why_file(url, info.size):
                listing.skipped_files[url] = why
            elif logs and (log := next(filter(None, map(logs.get, companions_of(name))), None)):
                listing.entries.append(with_companion(info.entry(url), log.entry(url)))
            else:
                listing.entries.append(info.entry(url))
        return listing


def in_steps(listings: Iterable[Listing]) -> Iterator[list[Listing]]:
    """Put small folders together."""
    step, files, deadline = [], 0, time.monotonic() + STEP_SECONDS
    for listing in listings:
        step.append(listing)
        files += len(listing.entries) + len(listing.skipped_files)
        if files >= FILES_A_STEP or time.monotonic() > deadline:
            yield step
            step, files, deadline = [], 0, time.monotonic() + STEP_SECONDS
    if step:
        yield step


def with_access_added(
    steps: Iterable[list[Listing]],
    client: Client,
    access_of: Callable[[Descriptors], list[Access | None]],
) -> Iterator[list[Listing]]:
    """Ask for the descriptors of each step a step early, so that they come while we work."""

    def completed(step: list[Listing], calls: list[Call]) -> list[Listing]:
        found = iter(access_of([(call.url, call.data_or_error()) for call in calls]))
        for listing in step:
            listing.access.extend(islice(found, len(listing.entries)))
        return step

    begun: deque[tuple[list[Listing], list[Call]]] = deque()
    for step in steps:
        urls = [entry.path for listing in step for entry in listing.entries]
        begun.append((step, list(map(client.begin_descriptor, urls))))
        if len(begun) > 1:
            yield completed(*begun.popleft())
    yield from (completed(*each) for each in begun)


def _logs_among(children: Iterable[tuple[str, Info]]) -> dict[str, Info]:
    return {name: info for name, info in children if name.endswith(COMPANION_ENDINGS)}
