"""What a format's reader is given, and what it yields."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from io import BytesIO
from typing import IO, Self, TypeVar

from extractors.blocks import Block, Gap
from extractors.disk import FilePath
from extractors.limits import Budget, too_many_bytes
from extractors.text.decoding import without_surrogates


@dataclass(frozen=True, slots=True)
class Source:
    file: IO[bytes]
    size: int  # of a large stream that does not declare it, only what is known so far
    encoding: str  # meaningful for textual formats only
    budget: Budget
    ocr: bool = False
    name: str = ""
    path: FilePath | None = None  # for formats that keep a part beside it
    readers: set[str] = field(default_factory=set)  # shared with its members, as the budget is

    @property
    def is_from_text_editor(self) -> bool:
        """Whether a format that is ASCII by nature was saved again, as Unicode."""
        return self.encoding.startswith(("utf-16", "utf-32", "utf-8-sig"))

    def read_whole(self, limit: int) -> bytes:
        if self.size > limit:
            raise too_many_bytes(limit)
        self.file.seek(0)
        return self.file.read(self.size)


@dataclass(frozen=True, slots=True)
class Member:
    """A file inside a file. Readers only hand it over, so nesting is handled in one place."""

    name: str
    size: int | None  # None where only unpacking tells
    open: Callable[[], IO[bytes]]  # called before the reader goes on; need not be seekable
    inline: bool = False  # shown within the text, as a logo is
    hidden: bool = False  # in a hidden place, which hides all that it holds
    is_preview: bool = False  # a picture of another member, and so no gap if that one is read
    # Gives a file that can be read in any order, and needs little memory for that.
    open_in_place: Callable[[], IO[bytes]] | None = None

    @classmethod
    def of_bytes(
        cls, name: str, data: bytes, *, inline: bool = False, hidden: bool = False
    ) -> Self:
        opener = partial(BytesIO, data)
        return cls(name, len(data), opener, inline, hidden, open_in_place=opener)


Piece = Block | Gap | Member

AnyPiece = TypeVar("AnyPiece", bound=Piece)


def moved_inside(name: str, piece: AnyPiece, *, hidden: bool = False) -> AnyPiece:
    """The piece as a part of the member with this name."""
    if isinstance(piece, Member):
        return replace(piece, name=f"{name}/{piece.name}", hidden=hidden or piece.hidden)
    members = (without_surrogates(name), *piece.place.members)
    place = replace(piece.place, members=members, hidden=hidden or piece.place.hidden)
    return replace(piece, place=place)
