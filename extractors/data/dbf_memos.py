"""The memo file beside a dBase or FoxPro table, which holds its long texts and its files."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import SEEK_END, BytesIO
from pathlib import PurePath
from typing import IO

from extractors.companions import MEMO_ENDINGS
from extractors.disk import FilePath, open_beside
from extractors.limits import MAX_MARKUP_BYTES, Budget

_DBASE_BLOCK_BYTES = 512
_DBASE_3_VERSION, _DBASE_3_END = 0x83, b"\x1a"
_DBASE_4_START = b"\xff\xff\x08\0"
_START_BYTES = 8
_HEADER = struct.Struct("6x2s12x2s")


class Memos:
    """Gives memos by their block numbers, and remembers whether one could not be had."""

    def __init__(self, file: IO[bytes], is_foxpro: bool, version: int, budget: Budget) -> None:
        self._file, self._is_foxpro, self._budget = file, is_foxpro, budget
        self.is_any_lost = False
        foxpro_size, dbase_size = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size, b"\0"))
        if is_foxpro:
            self._block_bytes = int.from_bytes(foxpro_size) or 1
        elif version == _DBASE_3_VERSION:
            self._block_bytes = _DBASE_BLOCK_BYTES
        else:
            self._block_bytes = int.from_bytes(dbase_size, "little") or _DBASE_BLOCK_BYTES

    def at(self, block: int) -> bytes:
        self._file.seek(block * self._block_bytes)
        start = self._file.read(_START_BYTES)
        if self._is_foxpro:
            size = int.from_bytes(start[4:])
        elif start.startswith(_DBASE_4_START):
            size = max(int.from_bytes(start[4:], "little") - _START_BYTES, 0)
        else:
            size = None
        memo = self._until_end_mark(start) if size is None else self._read(size)
        self.is_any_lost |= not start or len(memo) < (size or 0)
        self._budget.spend_bytes(len(memo))
        return memo

    def _read(self, size: int) -> bytes:
        return self._file.read(min(size, MAX_MARKUP_BYTES))

    def _until_end_mark(self, start: bytes) -> bytes:
        blocks = [start]
        while blocks[-1] and _DBASE_3_END not in blocks[-1]:
            self._budget.check_bytes(len(blocks) * _DBASE_BLOCK_BYTES)
            blocks.append(self._read(_DBASE_BLOCK_BYTES))
        return b"".join(blocks).partition(_DBASE_3_END)[0]


@contextmanager
def memos_beside(table: FilePath | None, version: int, file_size: int) -> Iterator[Memos]:
    """Where there is no memo file, or it cannot be opened, every memo is lost."""
    file, ending = _open(table) if table else (BytesIO(), "")
    with file:
        budget = Budget(file_size + file.seek(0, SEEK_END))  # many records may point to one memo
        file.seek(0)
        yield Memos(file, ending != ".dbt", version, budget)


def _open(table: FilePath) -> tuple[IO[bytes], str]:
    name = PurePath(table.name)
    for ending in MEMO_ENDINGS.get(name.suffix.lower(), MEMO_ENDINGS[".dbf"]):
        for spelling in (ending, ending.upper()):
            with suppress(OSError):
                if file := open_beside(table, name.stem + spelling):
                    return file, ending
    return BytesIO(), ""
