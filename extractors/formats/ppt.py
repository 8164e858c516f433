"""PowerPoint presentations from version 97 to 2003."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO

from extractors.binary import u16, u32
from extractors.blocks import WHOLE_FILE, Block, Gap, PartKind, Place, Status
from extractors.failures import encrypted
from extractors.ole.drawings import inflated, pictures
from extractors.ole.properties import read_properties
from extractors.ole.storage import Storage
from extractors.powerpoint.records import Record, current_records, records
from extractors.powerpoint.texts import text_blocks
from extractors.source import Member, Piece, Source
from extractors.text.lines import prose_blocks

EARLIER = Place(part="earlier versions", hidden=True)

_DOCUMENT, _SLIDE_FACTS, _LISTED, _SHOW, _LIST, _OBJECT = 1000, 1007, 1011, 1017, 4080, 4113
_SLIDE_LIST, _NOTES_LIST = 0, 2
_IS_HIDDEN = 0x4
_ENCRYPTED_TOKEN = b"\xdf\xc4\xd1\xf3"


def read(source: Source) -> Iterator[Piece]:
    root = Storage.root(source)
    if root.read("Current User")[12:16] == _ENCRYPTED_TOKEN or "EncryptedSummary" in root:
        raise encrypted()
    if "Header" in root and "Text_Content" in root:
        yield Gap(Status.UNSUPPORTED, "the format is not supported: PowerPoint 95")
        return
    top = list(records(memoryview(root.read("PowerPoint Document"))))
    current = current_records(top)
    known_lines = set()
    for block in _current_blocks(current):
        known_lines.update(block.text.splitlines())
        yield block
    # Quick saves leave what was changed or deleted in the file.
    in_use = {record.offset for record in current.values()}
    unused = (record for record in top if record.offset not in in_use)
    earlier = text_blocks(unused, EARLIER, is_template=True)
    lines = dict.fromkeys(line for block in earlier for line in block.text.splitlines())
    yield from prose_blocks((line for line in lines if line not in known_lines), EARLIER)
    yield from read_properties(root)
    yield from pictures(root.read("Pictures"))
    for number, record in enumerate((each for each in top if each.kind == _OBJECT), 1):
        hidden = record.offset not in in_use
        yield Member(f"object {number}", None, partial(_object_file, record), hidden=hidden)


def _current_blocks(current: dict[int, Record]) -> Iterator[Block]:
    unread = dict(current)
    [*_, number] = (number for number, record in current.items() if record.kind == _DOCUMENT)
    document = unread.pop(number)
    notes = dict(_listed_pages(document, _NOTES_LIST, unread))
    for number, (_, slide) in enumerate(_listed_pages(document, _SLIDE_LIST, unread), 1):
        show, facts = slide[-1].body_of(_SHOW), slide[-1].body_of(_SLIDE_FACTS)
        place = Place(part=f"slide {number}", hidden=bool(show and u16(show, 10) & _IS_HIDDEN))
        yield from text_blocks(slide, place, is_template=False)
        own_notes = notes.pop(u32(facts, 16), []) if facts else []
        yield from text_blocks(own_notes, place.within("notes"), is_template=False)
    for page in notes.values():
        yield from text_blocks(page, Place(part="notes", hidden=True), is_template=False)
    settings = (child for child in document.children() if child.kind != _LIST)
    yield from text_blocks(settings, WHOLE_FILE, is_template=False)
    yield from text_blocks(unread.values(), Place(part=PartKind.TEMPLATE), is_template=True)


def _listed_pages(
    document: Record, instance: int, unread: dict[int, Record]
) -> list[tuple[int, list[Record]]]:
    """Each page's id and records: the outline that the document keeps, and last the page."""
    outlines: list[list[Record]] = []
    for listing in document.children():
        if (listing.kind, listing.instance) == (_LIST, instance):
            for record in listing.children():
                if record.kind == _LISTED:
                    outlines.append([])
                outlines[-1].append(record)
    return [(u32(each[0].body, 12), [*each, unread.pop(u32(each[0].body))]) for each in outlines]


def _object_file(record: Record) -> BytesIO:
    body = record.body
    return BytesIO(inflated(body[4:], u32(body)) if record.instance else body)
