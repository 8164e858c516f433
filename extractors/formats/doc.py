"""Word documents from version 6 to 2003."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import accumulate, cycle, pairwise
from struct import iter_unpack

from extractors.blocks import WHOLE_FILE, PartKind
from extractors.failures import guarded
from extractors.ole.drawings import pictures, shape_blocks
from extractors.ole.macros import read_macros
from extractors.ole.objects import embedded_objects
from extractors.ole.properties import read_properties, summary_encoding
from extractors.ole.storage import Storage
from extractors.source import Piece, Source
from extractors.text.flow import Flow
from extractors.text.lines import prose_blocks
from extractors.text.links import link_text
from extractors.text.stories import (
    DELETED,
    HIDDEN_TEXT,
    MAIN,
    TEXT_BOX,
    VARIABLES,
    add_asides,
    aside_blocks,
    end_unseen_runs,
    story_blocks,
    story_place,
)
from extractors.word.characters import (
    ENDS_ROW,
    IS_DELETED,
    IS_HEADING,
    IS_IN_TABLE,
    Characters,
    read_characters,
)
from extractors.word.fields import field_asides, form_fields
from extractors.word.layout import Layout, Structure
from extractors.word.marks import MarkedFlow

_HEADER, _FOOTER = PartKind.HEADER, PartKind.FOOTER
_STORIES = (MAIN, "footnotes", _HEADER, PartKind.MACROS, "comments", "endnotes", TEXT_BOX, TEXT_BOX)
_NOTE_SEPARATORS = 6  # they come before the sections' headers and footers
_SECTION_MARGINS = (_HEADER, _HEADER, _FOOTER, _FOOTER, _HEADER, _FOOTER)

_CELL_MARK, _FIELD_START, _FIELD_RESULT, _FIELD_END = "\x07", "\x13", "\x14", "\x15"
_TOKEN = re.compile(r"(?P<mark>[\r\x07\x0c])|[\x13-\x15]|[^\r\x07\x0c\x13-\x15]+")
_SAME_STYLE = re.compile(rb"\x00+|\x01+|\x02+|\x03+")
# The other control characters anchor pictures and notes.
_CONTROLS = dict.fromkeys(range(32)) | {9: "\t", 10: "\n", 11: "\n", 14: "\n", 30: "-"}


def read(source: Source) -> Iterator[Piece]:
    root = Storage.root(source)
    layout = Layout.of(root)
    data = root.read("Data")
    encoding = layout.old_encoding(summary_encoding(root)) if layout.is_old else ""
    characters = read_characters(layout, data, encoding, source.budget)
    flows: defaultdict[str, MarkedFlow] = defaultdict(MarkedFlow)
    for label, start, end in _stories(layout):
        _write_story(characters, start, end, flows[label], flows)
    flows[MAIN].is_body = True
    yield from story_blocks(flows, WHOLE_FILE)
    if not layout.is_old:
        yield from guarded(_read_asides(layout, data), WHOLE_FILE)
    yield from read_properties(root)
    yield from pictures(layout.stream, data)
    for pool in root.storages("ObjectPool"):
        yield from embedded_objects(pool.storages())
    for project in root.storages("Macros"):
        yield from read_macros(project)


def _stories(layout: Layout) -> Iterator[tuple[str, int, int]]:
    """The label, start and end of each stretch of the text."""
    borders = pairwise(accumulate(layout.story_lengths(), initial=0))
    for label, (start, end) in zip(_STORIES, borders, strict=True):
        if label == PartKind.HEADER and not layout.is_old:
            yield from _margins(layout, start, end)
        else:
            yield label, start, end


def _margins(layout: Layout, start: int, end: int) -> Iterator[tuple[str, int, int]]:
    offsets = (offset for (offset,) in iter_unpack("<I", layout.structure(Structure.HEADERS)))
    ends = sorted(min(start + offset, end) for offset in offsets)[_NOTE_SEPARATORS + 1 :]
    for label, (first, last) in zip(cycle(_SECTION_MARGINS), pairwise([start, *ends, end])):
        yield label, first, last


def _write_story(
    characters: Characters, start: int, end: int, flow: MarkedFlow, flows: Mapping[str, Flow]
) -> None:
    fields: list[list[str] | None] = []  # the instruction of each, until its result begins
    for token in _TOKEN.finditer(characters.text, start, end):
        if token["mark"]:
            _write_mark(token[0], characters.marks[token.start()], flow)
            end_unseen_runs(flows)
            while fields:  # one that is never closed must not swallow the rest
                _end_instruction(fields.pop(), flows)
        elif token[0] == _FIELD_START:
            fields.append([])
        elif token[0] in (_FIELD_RESULT, _FIELD_END):
            if fields:
                _end_instruction(fields.pop(), flows)
                fields += [None] * (token[0] == _FIELD_RESULT)
        elif fields and fields[-1] is not None:
            fields[-1].append(token[0].translate(_CONTROLS))
        else:
            _write_text(characters, *token.span(), flow, flows)
    flow.mark_paragraph(in_table=False)


def _end_instruction(pieces: list[str] | None, flows: Mapping[str, Flow]) -> None:
    add_asides(flows, field_asides("".join(pieces or ())))


def _write_mark(mark: str, flags: int, flow: MarkedFlow) -> None:
    if mark != _CELL_MARK:
        flow.mark_paragraph(in_table=bool(flags & IS_IN_TABLE), is_heading=bool(flags & IS_HEADING))
    elif flags & ENDS_ROW:
        flow.mark_row()
    else:
        flow.mark_cell()


def _write_text(
    characters: Characters, start: int, end: int, flow: Flow, flows: Mapping[str, Flow]
) -> None:
    for run in _SAME_STYLE.finditer(characters.styles, start, end):
        text = characters.text[run.start() : run.end()].translate(_CONTROLS)
        if style := run[0][0]:
            flows[DELETED if style & IS_DELETED else HIDDEN_TEXT].write(text)
        else:
            flow.write(text)
            end_unseen_runs(flows)


def _read_asides(layout: Layout, data: bytes) -> Iterator[Piece]:
    drawings = layout.structure(Structure.DRAWINGS) + data
    yield from prose_blocks(layout.comment_authors(), story_place(WHOLE_FILE, "comments"))
    yield from shape_blocks(drawings)
    yield from prose_blocks(layout.variables(), story_place(WHOLE_FILE, VARIABLES))
    yield from prose_blocks(
        map(link_text, layout.linked_files()), story_place(WHOLE_FILE, PartKind.LINKS)
    )
    yield from aside_blocks(form_fields(data), WHOLE_FILE)
