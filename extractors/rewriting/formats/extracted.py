"""Any other format comes out as its text, in UTF-8, without its properties and deleted content."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import BinaryIO, cast

from extractors.blocks import Block, Gap, PartKind, Place, Status
from extractors.disk import FilePath
from extractors.extraction import extract
from extractors.failures import UnreadableError
from extractors.rewriting.copying import Rewritten
from extractors.rewriting.edits import Editor, apply_edits, with_edits
from extractors.source import Source

DISCARDED = "it had been deleted or overwritten"


def write(source: Source, out: BinaryIO, editor: Editor) -> Rewritten:
    file = cast("BinaryIO", source.file)
    return rewrite_as_text(file, source.name, out, source.ocr, editor, source.path)


def rewrite_as_text(
    file: BinaryIO,
    name: str,
    out: BinaryIO,
    ocr: bool,
    editor: Editor,
    path: FilePath | None = None,
) -> Rewritten:
    """Like `rewrite`, whatever the format."""
    gaps: list[Gap] = []
    has_text = False
    blocks = _with_headings(extract(file, name, ocr, path).items, gaps)
    for block, edits in with_edits(blocks, editor):
        out.write(apply_edits(block.text, edits).encode())
        has_text = True
    if gaps and not has_text:
        raise UnreadableError(gaps[0].status, gaps[0].reason)
    return Rewritten(None if name.lower().endswith(".txt") else ".txt", tuple(dict.fromkeys(gaps)))


def _with_headings(items: Iterable[Block | Gap], gaps: list[Gap]) -> Iterator[Block]:
    """Each member and sheet starts with its name."""
    last = Place()
    for item in items:
        if isinstance(item, Gap):
            gaps.append(item)
        elif item.place.discarded:
            gaps.append(Gap(Status.UNSUPPORTED, DISCARDED, replace(item.place, spot="")))
        elif item.place.innermost != PartKind.PROPERTIES and not _is_for_machines(item.place):
            place = Place(item.place.members, item.place.sheet)
            if place != last:
                names = filter(None, [*place.members, place.sheet])
                yield Block(f"\n== {' / '.join(names)} ==\n", place)
            last = place
            yield item


def _is_for_machines(place: Place) -> bool:
    """Decoded text would be there twice, as its stretch is edited where it stands."""
    return place.hidden and place.innermost in (PartKind.DECODED, PartKind.MARKUP, PartKind.SCRIPTS)
