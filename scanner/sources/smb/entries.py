"""Describes the files and folders at URLs, with all the requests in flight together."""

import errno
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from smbprotocol.header import NtStatus

from extractors.companions import companions_of
from scanner.sources.companions import with_companion
from scanner.sources.paths import folder_of, name_of, parents
from scanner.sources.protocol import Entry, Folder
from scanner.sources.smb import messages
from scanner.sources.smb.client import Call, Client
from scanner.sources.smb.messages import CLOSE, QUERY_FILE_ID, QUERY_TAG, Reply, query_directory
from scanner.sources.smb.url_spelling import parts_of

# These end the version of a file that must not be opened, so that its entry says so.
LINK_MARK, OFFLINE_MARK = " link", " offline"
SURELY_NO_FILE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)
LAST_PAGE = (NtStatus.STATUS_NO_MORE_FILES, NtStatus.STATUS_NO_SUCH_FILE)
SMALL_PAGE_BYTES = 2_048  # enough for the longest name

_DIRECTORY, _REPARSE_POINT = 0x10, 0x400
_OFFLINE = 0x1000 | 0x4_0000 | 0x40_0000  # offline; recall on open; recall on data access
_NAME_SURROGATE, _DFS_TAG = 0x2000_0000, 0x8000_000A
_TICKS_BEFORE_1970 = 116_444_736_000_000_000  # of 100 nanoseconds, from 1601


class Info(NamedTuple):
    """What a server tells of a file or folder."""

    modified: int
    changed: int
    size: int
    attributes: int
    tag: int  # of a reparse point
    file_id: int

    @property
    def is_link(self) -> bool:
        return bool(self.attributes & _REPARSE_POINT and self.tag & _NAME_SURROGATE)

    @property
    def is_dfs_link(self) -> bool:
        return bool(self.attributes & _REPARSE_POINT and self.tag == _DFS_TAG)

    @property
    def is_folder(self) -> bool:
        return bool(self.attributes & _DIRECTORY) and not self.is_link

    def entry(self, url: str) -> Entry:
        modified_ns = (self.modified - _TICKS_BEFORE_1970) * 100
        changed_ns = (self.changed - _TICKS_BEFORE_1970) * 100
        mark = LINK_MARK if self.is_link else OFFLINE_MARK if self.attributes & _OFFLINE else ""
        version = f"{self.size} {modified_ns}{mark}"
        return Entry(url, self.size, modified_ns, changed_ns, version, self.file_id or None)


def info_in(reply: Reply, tag: int = 0, file_id: int = 0) -> Info:
    """Unpack the reply to an opening, or to a closing that describes the file again."""
    modified, changed, size, attributes = reply.fields("<24xQQ8xQI")
    return Info(modified, changed, size, attributes, tag, file_id)


def children_in(page: bytes) -> Iterator[tuple[str, Info]]:
    """Unpack a page of a folder's listing. The folder itself is in it as `.`, on most servers."""
    for name, numbers in messages.chained(page, "<I20xQQQ8xIII4xQ", length_at=4):
        if name != "..":
            yield name, Info._make(numbers)


def page_in(reply: Reply) -> bytes:
    return b"" if reply.status in LAST_PAGE else reply.data()


def infos(client: Client, urls: Sequence[str]) -> list[Info | OSError]:
    """Describe each file or folder, or give the error that this meets."""
    requests = messages.FOR_STATUS, QUERY_FILE_ID, QUERY_TAG, CLOSE
    calls = [client.begin(url, *requests) if parts_of(url)[1] else None for url in urls]
    return [_info(call) if call else Info(0, 0, 0, _DIRECTORY, 0, 0) for call in calls]


def info_at(client: Client, url: str) -> Info:
    if isinstance(info := infos(client, [url])[0], OSError):
        raise info
    return info


def files_at(client: Client, urls: Sequence[str]) -> list[Entry | None]:
    """Describe each file, or give None where there surely is none."""
    sought = [*urls, *(at for url in urls if parts_of(url)[2] for at in companions_of(url))]
    found = {
        url: _entry(url, info) for url, info in zip(sought, infos(client, sought), strict=True)
    }
    entries = []
    for url in urls:
        if (entry := found[url]) and entry.is_known:
            companions = filter(None, map(found.get, companions_of(url)))
            entry = with_companion(entry, next(companions, None))
        entries.append(entry)
    return entries


def missing(client: Client, urls: Sequence[str]) -> list[str]:
    """Compare spellings too, since a renamed file still answers to its old name in another case."""
    found = {url: _entry(url, info) for url, info in zip(urls, infos(client, urls), strict=True)}
    spelt = spellings(client, [url for url, entry in found.items() if entry and entry.is_known])
    return [url for url in urls if not found[url] or spelt.get(url, url) != url]


def spellings(client: Client, urls: Collection[str]) -> dict[str, str]:
    """Spell each URL as the server does, as far as it exists and its folders can be listed."""
    steps = sorted({at for url in urls for at in (url, *parents(url)) if parts_of(at)[2]})
    queries = (query_directory(SMALL_PAGE_BYTES, name_of(step)) for step in steps)
    calls = [
        client.begin(folder_of(step), messages.FOR_LISTING, query, CLOSE)
        for step, query in zip(steps, queries, strict=True)
    ]
    spelt: dict[str, str] = {}
    for step, call in zip(steps, calls, strict=True):  # a folder comes before what is in it
        names = []
        with suppress(OSError):
            names = [name for name, _ in children_in(page_in(call.replies()[1]))]
        is_sure = len(names) == 1 and set(name_of(step)).isdisjoint('*?<>"')  # no wildcard
        spelt[step] = f"{spelt.get(call.url, call.url)}/{names[0] if is_sure else name_of(step)}"
    return {url: spelt.get(url, url) for url in urls}


def folder_at(client: Client, url: str) -> Folder:
    page = query_directory(SMALL_PAGE_BYTES)
    call = client.begin(url, messages.FOR_LISTING, QUERY_FILE_ID, page, page, CLOSE)
    _, file_id, *pages, _ = call.replies()
    is_empty = all(name == "." for reply in pages for name, _ in children_in(page_in(reply)))
    return Folder(is_empty, str(_number(file_id, "<Q") or ""))


def _info(call: Call) -> Info | OSError:
    try:
        opened, file_id, tag, _ = call.replies()
        return info_in(opened, _number(tag, "<4xI"), _number(file_id, "<Q"))
    except OSError as error:
        return error


def _entry(url: str, info: Info | OSError) -> Entry | None:
    if isinstance(info, OSError):
        return None if info.errno in SURELY_NO_FILE else Entry(url)
    return None if info.is_folder else info.entry(url)


def _number(reply: Reply, layout: str) -> int:
    """Give 0 if the server does not keep such a number."""
    return 0 if reply.status else int(messages.unpack(layout, reply.data())[0])
