"""OneNote sections: pages, their earlier versions, pictures and attachments."""

from collections.abc import Iterator
from uuid import UUID

from extractors.binary import UTF_16, WESTERN, string, u32
from extractors.blocks import PROPERTIES, Block, Gap, PartKind, Place, Status
from extractors.data.onenote_store import Identifier, Object, Space, Store
from extractors.failures import salvaging
from extractors.limits import MAX_IN_MEMORY_BYTES
from extractors.source import Member, Piece, Source
from extractors.text.flow import Flow
from extractors.text.lines import prose_blocks
from extractors.text.remnants import text_runs
from extractors.text.stories import DESCRIPTIONS, aside_blocks

EARLIER = Place(part="earlier versions", hidden=True)
OTHER_LAYOUT = Gap(
    Status.UNSUPPORTED, "a section from OneDrive or OneNote 2007 is not read in full"
)
INK = "handwriting is not read"

_REVISION_STORE = UUID("109add3f-911b-49f5-a5d0-1791edc8aed8").bytes_le
_LAYOUT_OFFSET, _VERSION_OFFSET, _ONENOTE_2010 = 48, 64, 0x2A

# Types of objects, and then numbers of properties.
_PAGE, _INK, _TABLE, _ROW, _CELL = 0x0B, 0x14, 0x22, 0x23, 0x24
_TEXTS = {0x1C22: UTF_16, 0x3498: WESTERN}
_CHILDREN = (0x1D5F, 0x1C1F, 0x1C20)  # a title, the content, and what is indented below it
_AUTHOR, _ATTACHMENT, _ATTACHMENT_NAME = 0x1D75, 0x1D9B, 0x1D9C
_ASIDES = {
    0x1E58: DESCRIPTIONS,
    0x1DD7: DESCRIPTIONS,
    0x1E20: PartKind.LINKS,
    0x1D9D: PartKind.LINKS,
}
_FIELD_START = "\ufddf"


def read(source: Source) -> Iterator[Piece]:
    data = source.read_whole(MAX_IN_MEMORY_BYTES)
    is_known = data.startswith(_REVISION_STORE, _LAYOUT_OFFSET)
    if not is_known or u32(data, _VERSION_OFFSET) < _ONENOTE_2010:
        for encoding in (UTF_16, "utf-8"):
            yield from prose_blocks(dict.fromkeys(text_runs(data, encoding)), Place())
        yield OTHER_LAYOUT
        return
    store = Store(data, source.budget)
    with salvaging(store.spaces()) as intact:
        spaces = list(intact)
        pages = [each for each in spaces if _PAGE in {found.type for found in each.latest.values()}]
        shown: set[str] = set()
        for number, page in enumerate(pages, 1):
            yield from _read_page(page, Place(part=f"page {number}"), shown)
        objects = [found for space in spaces for found in space.of_all_revisions]
        earlier = dict.fromkeys(text for text in map(_text, objects) if text not in shown)
        yield from prose_blocks(earlier, EARLIER)
        yield from aside_blocks(_asides(objects), Place())
        authors = (string(each.data[_AUTHOR]) for each in objects if _AUTHOR in each.data)
        yield from prose_blocks(dict.fromkeys(f"author: {name}" for name in authors), PROPERTIES)
        yield from _files(store, spaces)


def _read_page(page: Space, place: Place, shown: set[str]) -> Iterator[Block | Gap]:
    """Add the texts that the page shows to `shown`."""
    flow, unread = Flow(), dict(page.latest)

    def add(identifier: Identifier | None) -> None:
        if identifier not in unread:
            return
        found = unread.pop(identifier)
        starts = {_TABLE: flow.start_table, _ROW: flow.start_row, _CELL: flow.start_cell}
        starts.get(found.type, flow.end_paragraph)()
        flow.add_paragraph(text := _text(found))
        shown.add(text)
        for number in _CHILDREN:
            for child in found.children.get(number, ()):
                add(child)
        if found.type == _TABLE:
            flow.end_table()

    add(page.root)
    yield from flow.blocks(place)
    if any(found.type == _INK for found in page.latest.values()):
        yield Gap(Status.UNSUPPORTED, INK, place)


def _text(found: Object) -> str:
    """A picture's text is what OneNote has recognised in it."""
    texts = (string(found.data[key], code) for key, code in _TEXTS.items() if key in found.data)
    return next(texts, "").replace(_FIELD_START, " ")


def _asides(objects: list[Object]) -> Iterator[tuple[str, str]]:
    for found in objects:
        for number, story in _ASIDES.items():
            yield story, string(found.data.get(number, b""))


def _files(store: Store, spaces: list[Space]) -> Iterator[Member]:
    """Give the stored files of all revisions. One with no name is shown on a page."""
    names = {
        space.latest[container].file: string(found.data.get(_ATTACHMENT_NAME, b""))
        for space in spaces
        for found in space.of_all_revisions
        for container in found.children.get(_ATTACHMENT, ())
        if container in space.latest
    }
    for number, (reference, data) in enumerate(store.files.items(), 1):
        name = names.get(reference)
        yield Member.of_bytes(name or f"file {number}", data, inline=not name)
