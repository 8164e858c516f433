"""Adds to a reader's pieces what their text encodes: files as members, and the rest as text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from extractors.blocks import Block, Gap, PartKind, Place
from extractors.encoded import Stretch
from extractors.encoded.streaming import Found, StretchSearch
from extractors.failures import UnreadableError, salvaging
from extractors.limits import MAX_ENCODED_CHARACTERS, MAX_NESTING, MIB, too_large
from extractors.source import Member, Piece, moved_inside
from extractors.spots import locate
from extractors.text.lines import cut

DEFERRED_BYTES = 2 * MIB
BYTES_FOR_A_PIECE = 600  # its place and label, besides its data
LABEL_CHARACTERS = 60

_LABEL = re.compile(r"(?:(?<![\w-])[^\W\d][\w-]{0,23}+[^\w\n]{0,5}+){1,3}\Z")


def with_decoded(pieces: Iterable[Piece], depth: int) -> Iterator[Piece]:
    """Pass the pieces on, and add what they encode after them, or sooner if it is much."""
    search = StretchSearch()
    deferred: list[Piece] = []
    size = 0
    with salvaging(pieces) as intact:
        for piece in intact:
            yield piece
            for found in search.add(piece) if isinstance(piece, Block) else ():
                deferred += _pieces(found, depth + 1)
                size += len(found.stretch.data) + BYTES_FOR_A_PIECE
            if size > DEFERRED_BYTES:
                yield from deferred
                deferred, size = [], 0
        yield from deferred
        for found in search.finish():
            yield from _pieces(found, depth + 1)


def _pieces(found: Found, depth: int) -> Iterator[Piece]:
    stretch, block, offset, is_cut = found
    place = next(locate(block, [offset]))
    if is_cut:
        yield _gap(too_large("encoded characters", MAX_ENCODED_CHARACTERS), place)
    if stretch.is_file:
        yield _member(stretch, place)
    elif depth > MAX_NESTING:
        yield _gap(too_large("levels of nesting", MAX_NESTING), place)
    else:
        if place.innermost not in (PartKind.PROPERTIES, PartKind.DECODED):
            place = replace(place.within(PartKind.DECODED), hidden=True)
        text = f"{_label(block, offset)}{stretch.text}\n\n"
        yield from with_decoded((Block(piece, place) for piece in cut([text])), depth)


def _gap(error: UnreadableError, place: Place) -> Gap:
    return Gap(error.status, error.reason, place)


def _member(stretch: Stretch, place: Place) -> Member:
    where = " ".join(filter(None, [place.sheet, place.part, place.spot]))
    name = stretch.file_name or (f"file at {where}" if where else "file in the text")
    is_inline = stretch.file_name is None  # so an icon in a style sheet is no gap
    member = Member.of_bytes(name, stretch.data, inline=is_inline, hidden=place.hidden)
    for outer in reversed(place.members):
        member = moved_inside(outer, member)
    return member


def _label(block: Block, offset: int) -> str:
    """Give the column's header or the words just before, which tell what a decoded value is."""
    if block.headers:
        column = block.text.count("\t", block.text.rfind("\n", 0, offset) + 1, offset)
        return "".join(f"{header}: " for header in block.headers[column : column + 1])
    label = _LABEL.search(block.text, max(offset - LABEL_CHARACTERS, 0), offset)
    return label[0] if label else ""
