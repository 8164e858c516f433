"""From a file to its blocks and gaps, those of the files inside it included."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from io import SEEK_END, BytesIO
from pkgutil import iter_modules
from typing import BinaryIO

from extractors import formats
from extractors.blocks import WHOLE_FILE, Block, Gap, Status
from extractors.decoding import without_surrogates
from extractors.failures import guarded, reraising_file_errors, shielded
from extractors.identity import Identity, identify
from extractors.limits import MAX_IN_MEMORY_BYTES, MAX_NESTING, MIB, Budget, too_large
from extractors.source import Member, Piece, Source

# A format's module is imported when its first file is met.
READABLE_FORMATS = frozenset(module.name for module in iter_modules(formats.__path__))
STREAMED_FORMATS = frozenset({"csv", "text"})
MAX_LOGO_BYTES = 32_000
PICTURE = Gap(Status.NEEDS_OCR, "a picture may hold text")


@dataclass(frozen=True, slots=True)
class Extraction:
    format: str
    items: Iterator[Block | Gap]


def extract(file: BinaryIO, name: str) -> Extraction:
    """Read a seekable file, which must stay open until the items are consumed.

    The name only settles what the content leaves open. Bad content gives a `Gap` and never an
    exception; an OSError of the file itself is raised, here or by the items.
    """
    with reraising_file_errors():
        file = shielded(file)
        size = file.seek(0, SEEK_END)
        identity = identify(file, name)
    source = Source(file, size, identity.encoding, Budget(size))

    def items() -> Iterator[Block | Gap]:
        with reraising_file_errors():
            yield from guarded(_read(source, identity, depth=0), WHOLE_FILE)

    return Extraction(identity.format, items())


def _read(source: Source, identity: Identity, depth: int) -> Iterator[Block | Gap]:
    if identity.obstacle:
        yield identity.obstacle
    elif identity.is_picture:
        yield PICTURE
    elif identity.format in READABLE_FORMATS:
        source.file.seek(0)
        reader = import_module(f"extractors.formats.{identity.format}")
        yield from _with_members_read(reader.read(source), source.budget, depth)
    else:
        yield Gap(Status.UNSUPPORTED, f"the format is not supported: {identity.format}")


def _with_members_read(
    pieces: Iterable[Piece], budget: Budget, depth: int
) -> Iterator[Block | Gap]:
    has_text = False
    logos: list[Block | Gap] = []
    for piece in pieces:
        if not isinstance(piece, Member):
            has_text = has_text or isinstance(piece, Block)
            yield piece
            continue
        budget.spend_member()
        may_be_logo = piece.inline and piece.size <= MAX_LOGO_BYTES
        for item in guarded(_read_member(piece, budget, depth + 1), WHOLE_FILE):
            if may_be_logo and item is PICTURE:
                logos.append(_inside(piece, item))
            else:
                yield _inside(piece, item)
    if not has_text:  # then the pictures decorate nothing: they are the content
        yield from logos


def _read_member(member: Member, budget: Budget, depth: int) -> Iterator[Block | Gap]:
    if depth > MAX_NESTING:
        raise too_large("levels of nesting", MAX_NESTING)
    budget.spend_bytes(member.size)
    with member.open() as packed:
        # Seeking backwards in packed data unpacks it again from the start.
        fits_in_memory = member.size <= MAX_IN_MEMORY_BYTES
        file = BytesIO(packed.read(member.size)) if fits_in_memory else packed
        identity = identify(file, member.name)
        if not fits_in_memory and identity.format not in STREAMED_FORMATS:
            raise too_large("MiB", MAX_IN_MEMORY_BYTES // MIB)
        yield from _read(Source(file, member.size, identity.encoding, budget), identity, depth)


def _inside(member: Member, item: Block | Gap) -> Block | Gap:
    members = (without_surrogates(member.name), *item.place.members)
    return replace(item, place=replace(item.place, members=members))
