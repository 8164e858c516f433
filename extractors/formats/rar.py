"""RAR archives."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from typing import IO, Any

import rars

from extractors.archives.zip_entries import is_finder_metadata, unsupported_method
from extractors.blocks import Block, Place, Status
from extractors.failures import UnreadableError, encrypted, guarded
from extractors.limits import MAX_IN_MEMORY_BYTES, MIB, Budget, too_many_bytes
from extractors.source import Member, Piece, Source
from extractors.text.decoding import decode
from extractors.text.lines import prose_blocks

BATCH_BYTES = 128 * MIB
COMMENT = Place(part="comments")
IN_OTHER_VOLUMES = "a part of it is in another volume of the archive"

_LIMITS = rars.ReadOptions(
    max_member_output_bytes=MAX_IN_MEMORY_BYTES, max_reader_workspace_bytes=MAX_IN_MEMORY_BYTES
)


def read(source: Source) -> Iterator[Piece]:
    with _named_failures():
        archive = rars.RarFile.from_bytes(source.read_whole(MAX_IN_MEMORY_BYTES), options=_LIMITS)
    # Folders, links and references to an equal member have no data of their own.
    entries = [entry for entry in archive.infolist() if entry.compress_size]
    unpacker = _Unpacker(archive, entries, source.budget)
    for index, entry in enumerate(entries):
        if not is_finder_metadata(entry.filename):
            yield Member(entry.filename, entry.file_size, partial(unpacker.open, index))
    yield from guarded(_read_comment(archive), COMMENT)


class _Unpacker:
    """Unpacks a solid archive in batches, as each call starts again from its first member."""

    def __init__(self, archive: Any, entries: list[Any], budget: Budget) -> None:
        self._archive, self._entries, self._budget = archive, entries, budget
        self._is_solid = any(entry.is_solid for entry in entries)
        self._ready: dict[int, bytes] = {}
        self._failure: Exception | None = None  # in a solid archive, of all later members too

    def open(self, index: int) -> IO[bytes]:
        entry = self._entries[index]
        if entry.is_encrypted:
            raise encrypted()
        if _is_split(entry):
            raise UnreadableError(Status.UNSUPPORTED, IN_OTHER_VOLUMES)
        if self._failure:
            raise self._failure
        if index not in self._ready:
            self._unpack(self._batch_from(index))
        return BytesIO(self._ready.pop(index))

    def _batch_from(self, start: int) -> range:
        end, size = start + 1, self._entries[start].file_size
        while self._is_solid and end < len(self._entries):
            entry = self._entries[end]
            size += entry.file_size
            if size > BATCH_BYTES or entry.is_encrypted or _is_split(entry):
                break
            end += 1
        return range(start, end)

    def _unpack(self, batch: range) -> None:
        entries = [self._entries[index] for index in batch]
        try:
            self._budget.check_bytes(sum(entry.file_size for entry in entries))
            with _named_failures():
                contents = self._archive.read_many(entries, options=_LIMITS)
        except Exception as error:
            if len(batch) > 1:  # the members before the fault can still be had
                self._unpack(batch[: len(batch) // 2])
                return
            self._failure = error if self._is_solid else None
            raise
        self._ready = dict(zip(batch, contents, strict=True))


def _is_split(entry: Any) -> bool:
    return bool(entry.is_split_before or entry.is_split_after)


def _read_comment(archive: Any) -> Iterator[Block]:
    with _named_failures():
        comment = archive.read_comment(options=_LIMITS)
    yield from prose_blocks([decode(comment or b"")], COMMENT)


@contextmanager
def _named_failures() -> Iterator[None]:
    try:
        yield
    except rars.PasswordRequired as error:
        raise encrypted() from error
    except rars.UnsupportedRarFeature as error:
        raise unsupported_method() from error
    except MemoryError as error:  # which is how rars reports one of the limits
        raise too_many_bytes(MAX_IN_MEMORY_BYTES) from error
