"""A PDF's earlier versions. An incremental save appends to the file and leaves them whole in it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import IO

from pikepdf import Array, Dictionary, Pdf, Stream

from extractors.blocks import PROPERTIES, Block, Gap, Place
from extractors.limits import MIB
from extractors.pdf.objects import Number, Value, entries
from extractors.source import Member, Piece, Source

MAX_VERSIONS = 200
MAX_LABEL_CHARACTERS = 40
SEARCHED_BYTES, NEARBY_BYTES = 4 * MIB, 1024

_END_MARK = b"%%EOF"
_TABLE_OFFSET = re.compile(rb"startxref\s+(\d{1,12})\s+\Z")
_TABLE = re.compile(rb"\s*(xref|\d+\s+\d+\s+obj\b)")
_FIRST_PAGE_END = re.compile(rb"/Linearized\b[^>]*/E\s+(\d{1,12})")
# Word ends every file with an update that is empty, and an attached PDF ends within a stream.
_NO_UPDATE = re.compile(rb"\s*(xref\s+0\s+0\s+trailer|endstream)")
_UPDATE = re.compile(rb"obj\b|xref\b")
_NOT_PAGE_CONTENT = frozenset({"/P", "/B", "/D", "/Dest", "/Kids", "/Font", "/Reference"})
_VALUE_SIGN = re.compile(r"[\d@]")


def earlier_sizes(source: Source, *, has_valid_table: bool) -> list[int]:
    """The size that the file had before each update, oldest first."""
    head = _read_at(source.file, 0, 2 * NEARBY_BYTES)
    origin = max(head.find(b"%PDF-"), 0)
    linearised = _FIRST_PAGE_END.search(head)  # its first page has an end mark of its own
    sizes = []
    for mark in _end_marks(source.file, int(linearised[1]) if linearised else 0):
        size = mark + len(_END_MARK)
        after = _read_at(source.file, size, NEARBY_BYTES)
        goes_on = len(after) == NEARBY_BYTES or _UPDATE.search(after)
        is_updated = goes_on and not _NO_UPDATE.match(after)
        if is_updated and (not has_valid_table or _follows_table(source.file, mark, origin)):
            sizes.append(size)
    return sizes


def _end_marks(file: IO[bytes], position: int) -> Iterator[int]:
    while data := _read_at(file, position, SEARCHED_BYTES + len(_END_MARK) - 1):
        yield from (position + found.start() for found in re.finditer(_END_MARK, data))
        position += SEARCHED_BYTES


def _follows_table(file: IO[bytes], mark: int, origin: int) -> bool:
    """The marks within an attached PDF give offsets that mean nothing in this one."""
    start = max(mark - NEARBY_BYTES, 0)
    offset = _TABLE_OFFSET.search(_read_at(file, start, mark - start))
    return bool(offset and _TABLE.match(_read_at(file, origin + int(offset[1]), NEARBY_BYTES)))


def _read_at(file: IO[bytes], position: int, size: int) -> bytes:
    file.seek(position)
    return file.read(size)


class LaterVersions:
    """Remembers what the versions read so far hold, so that an earlier one adds only the rest."""

    def __init__(self) -> None:
        self._objects: set[int] = set()
        self._content: set[int] = set()  # lines and attachments

    def changed_pages(self, objects: Pdf) -> list[int]:
        """Those with an object that is on no later version's pages. All are remembered."""
        found: set[int] = set()
        verdicts: dict[Number, bool] = {page.obj.objgen: False for page in objects.pages}

        def is_changed(value: Value) -> bool:
            if not isinstance(value, Array | Dictionary | Stream):
                is_text = getattr(value, "is_indirect", False)
                return is_text and is_new(value.unparse(resolved=True))
            if not value.is_indirect:
                return any_changed(value)
            if value.objgen not in verdicts:
                verdicts[value.objgen] = False  # while it is examined, in case it refers to itself
                is_stream = isinstance(value, Stream)
                own = value.read_raw_bytes() if is_stream else value.unparse(resolved=True)
                verdicts[value.objgen] = any_changed(value) | is_new(own)
            return verdicts[value.objgen]

        def any_changed(holder: Value) -> bool:
            inner = list(holder) if isinstance(holder, Array) else _page_content(holder)
            return any([is_changed(value) for value in inner])  # noqa: C419 - all must be noted

        def is_new(data: bytes) -> bool:
            found.add(hash(data))
            return hash(data) not in self._objects

        changed = [
            index
            for index, page in enumerate(objects.pages)
            if any_changed(page.obj) | is_new(page.obj.unparse(resolved=True))
        ]
        self._objects |= found
        return changed

    def noted(self, pieces: Iterable[Piece]) -> Iterator[Piece]:
        """Passes on the pieces of the latest version, and remembers them."""
        unfinished = ""  # hidden words cut a line into several blocks
        for piece in pieces:
            if isinstance(piece, Block):
                *lines, unfinished = (unfinished + piece.text).split("\n")
                self._content.update(map(_key, [*lines, *piece.text.split("\n")]))
            elif isinstance(piece, Member):
                self._content.add(_content_key(piece))
            yield piece

    def differences(self, pieces: Iterable[Piece], version: Place) -> Iterator[Piece]:
        """What is in no later version, as hidden content. It is remembered too."""
        found: set[int] = set()
        for piece in pieces:
            if isinstance(piece, Member):
                found.add(key := _content_key(piece))
                if key not in self._content:
                    yield replace(piece, hidden=True)
                continue
            place = piece.place if piece.place == PROPERTIES else piece.place.under(version)
            if isinstance(piece, Gap):
                yield replace(piece, place=place)
            else:
                found.update(map(_key, piece.text.split("\n")))
                yield from self._new_lines(replace(piece, place=place))
        self._content |= found

    def _new_lines(self, block: Block) -> Iterator[Block]:
        """A label on the line above stays with its value, which may not be known without it."""
        lines = block.text.splitlines()
        is_new = [_key(line) not in self._content for line in lines]
        is_prose = block.headers is None and block.place != PROPERTIES
        kept = [
            new or (is_prose and next_is_new and _may_be_label(line))
            for line, new, next_is_new in zip(lines, is_new, [*is_new[1:], False], strict=True)
        ]
        for is_kept, run in groupby(range(len(lines)), kept.__getitem__):
            if is_kept:
                numbers = list(run)
                text = "".join(lines[number] + "\n" for number in numbers)
                first_line = block.first_line and block.first_line + numbers[0]
                yield replace(block, text=text, first_line=first_line)


def _page_content(holder: Value) -> list[Value]:
    """The values of a dictionary, except fonts and those that lead to other pages."""
    values = entries(holder)
    if values.get("/Type") == "/Page":
        values.pop("/Parent", None)
    return [value for key, value in values.items() if key not in _NOT_PAGE_CONTENT]


def _key(line: str) -> int:
    return hash(" ".join(line.split()))


def _content_key(member: Member) -> int:
    with member.open() as content:
        return hash(content.read())


def _may_be_label(line: str) -> bool:
    return len(line) <= MAX_LABEL_CHARACTERS and not _VALUE_SIGN.search(line)
