"""From a file to its blocks and gaps, those of the files inside it included."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, replace
from importlib import import_module
from io import SEEK_END, BufferedReader, BytesIO
from itertools import chain
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import IO, BinaryIO

from extractors import formats
from extractors.archives.unpacking import Unpacking
from extractors.blocks import PROPERTIES, WHOLE_FILE, Block, Gap, Status
from extractors.disk import FilePath
from extractors.encoded.reading import with_decoded
from extractors.failures import ShieldedFile, UnreadableError, guarded
from extractors.identity.signatures import Identity, identify
from extractors.limits import MAX_NESTING, Budget, too_large
from extractors.source import Member, Piece, Source, moved_inside
from extractors.text.boilerplate import is_boilerplate

# A format's module is imported when its first file is met.
READABLE_FORMATS = frozenset(module.name for module in iter_modules(formats.__path__))
# A compressed file names its member after itself, and a database has a log or memos beside it.
FORMATS_NOT_BY_CONTENT_ALONE = frozenset({"gzip", "bz2", "xz", "sqlite", "dbf"})
# The names that `Extraction.readers` has besides those of formats.
PICTURE_READER = "picture"
NO_READER = "none"  # for content that no reader took, or that its reader found damaged

Items = Iterator[Block | Gap]


@dataclass(frozen=True, slots=True)
class Extraction:
    format: str
    items: Items
    readers: Set[str]  # of the file and all inside it; complete once the items are consumed


def extract(
    file: BinaryIO, name: str, ocr: bool = False, path: FilePath | None = None
) -> Extraction:
    """Read a seekable file, which must stay open until the items are consumed.

    The name only settles what the content leaves open. Bad content gives a `Gap` and never an
    exception; an OSError of the file itself is raised, here or by the items. `path` finds a
    database's log beside it, and is needed only if the file was not opened by its path.
    """
    opened_as = getattr(file, "name", None)
    path = path or (Path(opened_as) if isinstance(opened_as, str | Path) else None)
    shielded = ShieldedFile(file)
    with shielded.reraising_errors():
        file = BufferedReader(shielded)
        size = file.seek(0, SEEK_END)
        identity = identify(file, name)
    source = Source(file, size, identity.encoding, Budget(size), ocr, name, path)

    def items() -> Items:
        with shielded.reraising_errors():
            for item in _set_apart(guarded(_read(source, identity, depth=0), WHOLE_FILE)):
                if isinstance(item, Gap) and item.status == Status.FAILED:
                    source.readers.add(NO_READER)
                yield item

    source.readers.add(_reader_name(identity))
    return Extraction(identity.format, items(), source.readers)


def plain_text(file: BinaryIO, name: str) -> str:
    """Give the whole text of a textual file as it is written, whatever its format."""
    encoding = identify(file, name).encoding
    file.seek(0)
    return file.read().decode(encoding, errors="replace")


def _set_apart(items: Items) -> Items:
    """End each member and part with a line end, so its last word does not run into the next."""
    last: Block | None = None
    for item in items:
        if isinstance(item, Block) and item.text:
            if last and not last.text[-1].isspace() and _part_of(last) != _part_of(item):
                yield Block("\n", last.place)
            last = item
        yield item


def _part_of(block: Block) -> tuple[tuple[str, ...], str]:
    return block.place.members, block.place.part


def _read(source: Source, identity: Identity, depth: int, *, inline: bool = False) -> Items:
    source.file.seek(0)
    if identity.obstacle:
        yield identity.obstacle
    elif identity.is_picture:
        yield from _pictures().read(source, inline)
    else:
        yield from _with_members_read(reader_of(identity.format).read(source), source, depth)


def _reader_name(identity: Identity) -> str:
    if identity.is_picture:
        return PICTURE_READER
    return identity.format if identity.format in READABLE_FORMATS else NO_READER


def _pictures() -> ModuleType:
    return import_module("extractors.pictures.reading")  # Pillow is slow to import


def reader_of(format: str) -> ModuleType:
    if format not in READABLE_FORMATS:
        raise UnreadableError(Status.UNSUPPORTED, f"the format is not supported: {format}")
    return import_module(f"extractors.formats.{format}")


def _with_members_read(pieces: Iterable[Piece], parent: Source, depth: int) -> Items:
    has_text = False
    decorations: list[Items] = []
    previews: list[Gap] = []
    all_members_read = True
    pieces = with_decoded(_unless_only_boilerplate(pieces), depth)
    for piece in _within_member_limit(pieces, parent.budget):
        if isinstance(piece, Member):
            for item in _inside(piece, _read_member(piece, parent, depth + 1, decorations)):
                if isinstance(item, Gap) and piece.is_preview:
                    previews.append(item)
                else:
                    all_members_read = all_members_read and isinstance(item, Block)
                    yield item
        else:
            has_text = has_text or (isinstance(piece, Block) and piece.place != PROPERTIES)
            yield piece
        if has_text:
            decorations.clear()
    for items in decorations:  # without text they decorate nothing: they are the content
        yield from items
    if not all_members_read:  # a preview may then show what its object did not give
        yield from previews


def _unless_only_boilerplate(pieces: Iterable[Piece]) -> Iterator[Piece]:
    remaining = iter(pieces)
    held: list[Block] = []
    for piece in remaining:
        if not isinstance(piece, Block) or piece.place == PROPERTIES:
            yield piece
        elif is_boilerplate(piece):
            held.append(piece)
        else:
            yield from chain(held, [piece], remaining)


def _within_member_limit(pieces: Iterable[Piece], budget: Budget) -> Iterator[Piece]:
    """Past the limit an archive ends, but a database or a document still gives its own text."""
    remaining = iter(pieces)
    has_own_text = False
    try:
        for piece in remaining:
            has_own_text = has_own_text or isinstance(piece, Block)
            if isinstance(piece, Member):
                budget.spend_member()
            yield piece
    except UnreadableError:
        if has_own_text:
            yield from (piece for piece in remaining if not isinstance(piece, Member))
        raise


def _read_member(member: Member, parent: Source, depth: int, decorations: list[Items]) -> Items:
    """An icon or logo is not read, but put aside among the `decorations`."""
    if depth > MAX_NESTING:
        raise too_large("levels of nesting", MAX_NESTING)
    with member.open() as packed:
        unpacking = Unpacking(packed, member.size, parent.budget)
        if unpacking.head:
            source, identity = _opened(unpacking, member, parent)
            items = _read(source, identity, depth, inline=member.inline)
            if member.inline and identity.is_picture and _pictures().is_decoration(source):
                decorations.append(_inside(member, items))
            else:
                yield from items
        if unpacking.failure:
            raise unpacking.failure


def _opened(unpacking: Unpacking, member: Member, parent: Source) -> tuple[Source, Identity]:
    """A large member streams if its reader says that it goes from start to end."""
    name = member.name
    identity = identify(BytesIO(unpacking.head), name)
    file: IO[bytes]
    if unpacking.is_large and _streams(identity):
        file = BufferedReader(unpacking)
    else:
        file = unpacking.whole(member.open_in_place)
        identity = identify(file, name) if unpacking.is_large else identity
    parent.readers.add(_reader_name(identity))
    source = replace(
        parent, file=file, size=unpacking.size, encoding=identity.encoding, name=name, path=None
    )
    return source, identity


def _streams(identity: Identity) -> bool:
    if identity.format in READABLE_FORMATS:
        return getattr(reader_of(identity.format), "STREAMS", False)
    return not (identity.is_picture or identity.obstacle)  # no more of a film is needed


def _inside(member: Member, items: Items) -> Items:
    for item in guarded(items, WHOLE_FILE):
        yield moved_inside(member.name, item, hidden=member.hidden)
