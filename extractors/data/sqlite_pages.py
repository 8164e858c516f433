"""The parts of a database's file that SQLite no longer uses, where deleted rows remain."""

from collections.abc import Iterator, Mapping
from io import SEEK_END
from struct import iter_unpack, unpack_from
from typing import IO, NamedTuple

INDEX_BRANCH, TABLE_BRANCH, INDEX_LEAF, TABLE_LEAF = 2, 5, 10, 13
POINTER_BYTES = 4

_TREE_KINDS = (INDEX_BRANCH, TABLE_BRANCH, INDEX_LEAF, TABLE_LEAF)
_FILE_HEADER_BYTES, _LOG_HEADER_BYTES, _FRAME_HEADER_BYTES = 100, 32, 24
_ENCODINGS = {2: "utf-16-le", 3: "utf-16-be"}
_LIVE, _FREE, _CONTINUATION, _TAKEN = 1, 2, 3, 4


class Area(NamedTuple):
    """Unused bytes. Those of a `kind` may hold cells, and those of none are a part of a value."""

    data: bytes
    kind: int | None
    owner: str | None = None  # the table or index that the page belongs to


def varint(data: bytes, position: int) -> tuple[int, int]:
    """A number in SQLite's variable length, and the position after it.

    >>> varint(b"\\x81\\x01", 0)
    (129, 2)
    """
    value = 0
    for end in range(position, position + 8):
        value = value << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return value, end + 1
    return value << 8 | data[position + 8], position + 9


def page_number(data: bytes, position: int = 0) -> int:
    return int.from_bytes(data[position : position + POINTER_BYTES], "big")


class Pages:
    """A database's pages as they are now: from the write-ahead log if they are in it."""

    def __init__(self, database: IO[bytes], log: IO[bytes]) -> None:
        self._database, self._log = database, log
        database.seek(0)
        size, reserved = unpack_from(">16xH2xB", database.read(_FILE_HEADER_BYTES))
        self._size: int = size if size > 1 else 1 << 16
        self.usable: int = self._size - reserved
        self._logged = self._committed_frames()
        self._count = max([database.seek(0, SEEK_END) // self._size, *self._logged])
        self._states = bytearray(min(self._count, self._count_limit()) + 1)
        self.encoding = _ENCODINGS.get(page_number(self.page(1), 56), "utf-8")

    def page(self, number: int) -> bytes:
        if number in self._logged:
            return self._read(self._log, self._logged[number])
        return self._read(self._database, (number - 1) * self._size)

    def local_size(self, payload: int, kind: int) -> int:
        """How much of a cell's payload is on its own page. The rest goes on in a chain of pages."""
        most = self.usable - 35 if kind == TABLE_LEAF else (self.usable - 12) * 64 // 255 - 23
        least = (self.usable - 12) * 32 // 255 - 23
        fitting = least + (payload - least) % (self.usable - POINTER_BYTES)
        return payload if payload <= most else fitting if fitting <= most else least

    def continuation(self, first: int, size: int) -> bytes:
        """The rest of an old cell's payload, or nothing if its pages have been used again."""
        chain = self._chain(first, size)
        if not chain or any(self._states[number] == _LIVE for number in chain):
            return b""
        for number in chain:
            self._states[number] = self._states[number] if self._is_in_use(number) else _TAKEN
        return b"".join(self.page(number)[POINTER_BYTES:] for number in chain)[:size]

    def unused_areas(self, roots: Mapping[int, str]) -> Iterator[Area]:
        """`roots` names the tree at each page. Parts of values come last, if no cell took them."""
        for root, owner in roots.items():
            yield from self._tree_areas(root, owner)
        yield from self._free_list_areas()
        loose = []
        for number in range(2, len(self._states)):
            if self._states[number] in (0, _FREE):
                page = self.page(number)
                if page[0] in _TREE_KINDS:
                    yield _whole(page)
                elif self._states[number] == _FREE:
                    loose.append(number)
        yield from self._log_areas()
        yield from self._loose_areas(loose)

    def _tree_areas(self, root: int, owner: str) -> Iterator[Area]:
        waiting = [root]
        while waiting:
            if not self._claim(number := waiting.pop(), _LIVE):
                continue
            page = self.page(number)
            start = _FILE_HEADER_BYTES if number == 1 else 0
            kind, block, count, content = unpack_from(">BHHH", page, start)
            listing = start + (12 if kind < INDEX_LEAF else 8)
            if kind not in _TREE_KINDS or listing + 2 * count > len(page):
                continue
            cells = [cell for (cell,) in iter_unpack(">H", page[listing : listing + 2 * count])]
            if kind < INDEX_LEAF:
                waiting += [page_number(page, at) for at in reversed([*cells, start + 8])]
            # A root that was a leaf keeps that leaf's cells.
            old_kind = TABLE_LEAF if kind == TABLE_BRANCH else kind
            yield Area(page[listing + 2 * count : content or len(page)], old_kind, owner)
            while 0 < block <= len(page) - POINTER_BYTES:
                following, size = unpack_from(">HH", page, block)
                yield Area(page[block : block + size], old_kind, owner)
                block = following if following > block else 0
            if kind != TABLE_BRANCH:
                yield from self._continuation_ends(page, cells, kind)

    def _continuation_ends(self, page: bytes, cells: list[int], kind: int) -> Iterator[Area]:
        """The last page of a long value is not cleared beyond the value's end."""
        skipped = POINTER_BYTES if kind == INDEX_BRANCH else 0
        for cell in cells:
            if cell + skipped + 18 < len(page) and page[cell + skipped] >= 0x60:
                payload, position = varint(page, cell + skipped)
                position = varint(page, position)[1] if kind == TABLE_LEAF else position
                local = self.local_size(payload, kind)
                chain = self._chain(page_number(page, position + local), payload - local)
                if [number for number in chain if self._claim(number, _CONTINUATION)]:
                    used = (payload - local - 1) % (self.usable - POINTER_BYTES) + 1
                    yield Area(self.page(chain[-1])[POINTER_BYTES + used :], TABLE_LEAF)

    def _free_list_areas(self) -> Iterator[Area]:
        """Marks the free pages, and gives what is left on those that list the others."""
        trunk = page_number(self.page(1), 32)
        while self._claim(trunk, _TAKEN):
            page = self.page(trunk)
            end = min(8 + POINTER_BYTES * page_number(page, 4), len(page))
            for position in range(8, end, POINTER_BYTES):
                self._claim(page_number(page, position), _FREE)
            yield Area(page[end:], TABLE_LEAF)
            trunk = page_number(page)

    def _log_areas(self) -> Iterator[Area]:
        """Every frame of the log, however old, and the pages of the file that frames replace."""
        frames = ((self._log, offset, number) for offset, number, _, _ in self._frames())
        replaced = ((self._database, (each - 1) * self._size, each) for each in self._logged)
        for file, offset, number in (*frames, *replaced):
            page = self._read(file, offset)[_FILE_HEADER_BYTES if number == 1 else 0 :]
            if page[0] in _TREE_KINDS:
                yield _whole(page)
            elif number > 1 and page[POINTER_BYTES:] != self.page(number)[POINTER_BYTES:]:
                yield Area(page[POINTER_BYTES:], TABLE_LEAF)

    def _loose_areas(self, numbers: list[int]) -> Iterator[Area]:
        """A page that leads to another gets that one's start, so that no value is cut in two."""
        for number in numbers:
            if self._states[number] == _FREE:
                page = self.page(number)
                following = page_number(page)
                goes_on = following < len(self._states) and self._states[following] == _FREE
                after = self.page(following)[POINTER_BYTES:][:64] if goes_on else b""
                yield Area(page[POINTER_BYTES:] + after, None)

    def _chain(self, number: int, size: int) -> list[int]:
        """The pages that hold `size` bytes, if the chain has just that length."""
        chain: dict[int, None] = {}
        for _ in range(-(-size // (self.usable - POINTER_BYTES))):
            if not 1 < number < len(self._states) or number in chain:
                return []
            chain[number] = None
            number = page_number(self.page(number))
        return [] if number else list(chain)

    def _claim(self, number: int, state: int) -> bool:
        is_unclaimed = 0 < number < len(self._states) and not self._states[number]
        if is_unclaimed:
            self._states[number] = state
        return is_unclaimed

    def _is_in_use(self, number: int) -> bool:
        return self._states[number] not in (_FREE, _TAKEN)

    def _count_limit(self) -> int:
        """A damaged frame may name any page."""
        return (self._database.seek(0, SEEK_END) + self._log.seek(0, SEEK_END)) // self._size

    def _frames(self) -> Iterator[tuple[int, int, bool, bytes]]:
        """Each frame's offset and page, whether it ends a transaction, and its salt."""
        step = _FRAME_HEADER_BYTES + self._size
        for offset in range(_LOG_HEADER_BYTES, self._log.seek(0, SEEK_END) - step + 1, step):
            self._log.seek(offset)
            number, commit, salt = unpack_from(">II8s", self._log.read(_FRAME_HEADER_BYTES))
            if number:
                yield offset + _FRAME_HEADER_BYTES, number, bool(commit), salt

    def _committed_frames(self) -> dict[int, int]:
        self._log.seek(16)
        current_salt = self._log.read(8)
        committed: dict[int, int] = {}
        pending: dict[int, int] = {}
        for offset, number, is_commit, salt in self._frames():
            if salt != current_salt:  # left from before the log started over
                break
            pending[number] = offset
            if is_commit:
                committed |= pending
                pending = {}
        return committed

    def _read(self, file: IO[bytes], offset: int) -> bytes:
        file.seek(offset)
        return file.read(self.usable).ljust(self.usable, b"\0")


def _whole(page: bytes) -> Area:
    """An old page of a tree, after its list of cells."""
    kind, count = unpack_from(">B2xH", page)
    start = (12 if kind < INDEX_LEAF else 8) + 2 * count
    return Area(page[start:], TABLE_LEAF if kind == TABLE_BRANCH else kind)
