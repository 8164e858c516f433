"""Describes objects, and reads them in ranges."""

import errno
import os
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING

from extractors.companions import companions_of
from scanner.sources.companions import with_companion
from scanner.sources.protocol import Entry, NotOpenedError
from scanner.sources.s3.bucket import Answer, Bucket, RefusedError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

BLOCK_BYTES = 2**20
BLOCKS_KEPT, MOST_BLOCKS_AHEAD = 16, 4
ARCHIVES = ("GLACIER", "DEEP_ARCHIVE")
ARCHIVED = "archived, and not restored"


def entry_of(bucket: Bucket, key: str, listed: Answer) -> Entry:
    """Describe an object from a listing or from its headers, which give only whole seconds."""
    size = listed.get("Size") or listed.get("ContentLength") or 0
    modified = int(time.timestamp()) * 10**9 if (time := listed.get("LastModified")) else 0
    tag = _tag(listed) or f"{modified}"
    return Entry(f"s3://{bucket.name}/{key}", size, modified, modified, f"{size} {tag}", tag)


def find_object(bucket: Bucket, key: str) -> Entry | None:
    """Describe an object, or give None if there surely is none."""
    if not key:
        return None
    try:
        found = [bucket.ask("head_object", Key=key) | {"Key": key}]
    except RefusedError as error:
        if error.errno == errno.ENOENT:
            return None
        # AWS also refuses a key that is absent, if the account may list only some prefixes.
        found = next(filter(None, bucket.pages(key, size=1)), [])
    entry = next((entry_of(bucket, key, each) for each in found if each["Key"] == key), None)
    return None if entry and is_folder_marker(entry) else entry


def with_its_companion(entry: Entry, find: Callable[[str], Entry | None]) -> Entry:
    return with_companion(entry, next(filter(None, map(find, companions_of(entry.path))), None))


def is_folder_marker(entry: Entry) -> bool:
    return entry.path.endswith("/") and not entry.size


class S3File:
    """One version of an object. Once another has replaced it, a further range is an error."""

    local_path = None

    def __init__(self, bucket: Bucket, key: str) -> None:
        self._bucket, self._key = bucket, key
        head = bucket.ask("head_object", Key=key)  # first, as a read makes some stores recall it
        is_archived = head.get("StorageClass") in ARCHIVES or "ArchiveStatus" in head
        if is_archived and 'ongoing-request="false"' not in head.get("Restore", ""):
            raise NotOpenedError(ARCHIVED, is_transient=True)
        self._entry, self._tag = entry_of(bucket, key, head), _tag(head)
        self._blocks: dict[int, Future[bytes]] = {}  # by number, the last used last
        self._position, self._last_block, self._run = 0, 0, 0

    def stat(self) -> Entry:
        return self._entry

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        position = offset + (0, self._position, self._entry.size)[whence]
        if position < 0:
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        self._position = position
        return position

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        if self._position >= self._entry.size:
            return 0
        number, start = divmod(self._position, BLOCK_BYTES)
        if number != self._last_block:  # the further it is read in order, the more is read ahead
            self._run = self._run + 1 if number == self._last_block + 1 else 0
            self._last_block = number
        block = self.fetch(number)
        for ahead in range(min(self._run, MOST_BLOCKS_AHEAD)):
            self.fetch(number + 1 + ahead)
        target = memoryview(buffer).cast("B")
        piece = memoryview(block.result())[start : start + len(target)]
        target[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)

    def fetch(self, number: int) -> Future[bytes]:
        """Start to fetch a block, unless that has been done."""
        block = self._blocks.pop(number, None) or self._bucket.threads.submit(self._get, number)
        self._blocks[number] = block
        if len(self._blocks) > BLOCKS_KEPT:
            self._blocks.pop(next(iter(self._blocks))).cancel()
        return block

    def close(self) -> None:
        while self._blocks:
            self._blocks.popitem()[1].cancel()

    def _get(self, number: int) -> bytes:
        start = number * BLOCK_BYTES
        if (size := min(BLOCK_BYTES, self._entry.size - start)) <= 0:
            return b""
        wanted: Answer = {"Range": f"bytes={start}-{start + size - 1}"}
        part = wanted if size < self._entry.size else {}
        answer = self._bucket.ask("get_object", Key=self._key, **part)
        data: bytes = answer["Body"]
        if (_tag(answer), len(data)) != (self._tag, size):
            raise OSError(errno.ESTALE, "it changed while it was read")
        return data


def _tag(answer: Answer) -> str:
    return str(answer.get("ETag", "")).removeprefix("W/").strip('"')
