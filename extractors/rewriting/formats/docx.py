"""Word documents."""

from itertools import chain
from typing import BinaryIO

from extractors.blocks import PartKind, Place
from extractors.rewriting.copying import Rewritten
from extractors.rewriting.edits import Editor
from extractors.rewriting.gaps import left_out
from extractors.rewriting.office import fields
from extractors.rewriting.office.editing import edit_copy
from extractors.rewriting.office.kinds import WORD_PARTS
from extractors.rewriting.office.parts import Copy
from extractors.rewriting.office.pruning import remove
from extractors.rewriting.passages import prose
from extractors.source import Source
from extractors.xml import Element, text_of

FIELD_CODES = Place(part=PartKind.FIELD_CODES, hidden=True)


def write(source: Source, out: BinaryIO, editor: Editor) -> Rewritten:
    copy = Copy(source, WORD_PARTS)
    roots = [part.root for part in copy.parts.values()]
    found = [field for root in roots for field in fields.fields(root)]
    fields.number_styles(roots)
    fields.number_bookmarks(roots, [code for field in found for code in field.codes])
    lines, links = [], []
    for field in found:
        if not fields.is_kept(field):
            copy.left_out.append(left_out("a field, except for its result", FIELD_CODES))
            for code in field.codes:
                code.change("")
        elif link := fields.link_of(field):
            links.append((link, field, field.result()))
            lines.append([link.slot])
        else:
            lines += ([argument] for argument in fields.arguments(field))
    own = [prose(lines, FIELD_CODES)]
    rows = [row for root in roots for row in root.iter("{*}tr") if text_of(row).strip()]
    edit_copy(copy, editor, own, fields.FIELD_PLACES, lambda _, link: text_of(link))
    _remove_emptied(rows)
    for link, field, label in links:
        link.settle(label != field.result())
    copy.save(out)
    ending = None if source.name.lower().endswith(".docx") else ".docx"
    return Rewritten(ending, tuple(dict.fromkeys(copy.left_out)))


def _remove_emptied(rows: list[Element]) -> None:
    """Remove the rows that lost all their text, but leave one, as a table must have."""
    for row in rows:
        has_sibling = (
            each.tag == row.tag
            for each in chain(row.itersiblings(), row.itersiblings(preceding=True))
        )
        if not text_of(row).strip() and any(has_sibling):
            remove(row)
