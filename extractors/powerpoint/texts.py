"""The text under a record of a PPT: a slide, its notes or a template."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from struct import unpack_from

from extractors.binary import string
from extractors.blocks import Block, PartKind, Place
from extractors.ole.drawings import shape_texts
from extractors.powerpoint.records import Record
from extractors.text.flow import Flow
from extractors.text.links import link_text
from extractors.text.stories import MAIN, PROMPTS, add_asides, story_blocks

_WIDE_TEXT, _NARROW_TEXT, _STRING = 4000, 4008, 4026
_PLACEHOLDER, _MARGINS, _TOOLTIP, _COMMENT = 3011, 4057, 4068, 12000
_LINKS = (4055, 4082, 4101)  # a hyperlink, a program to run, a film
_LINK_LOCATION = 3  # the instance of a link's string that names a slide or a bookmark
_GROUP, _SHAPE, _TEXT_BOX, _ANCHOR, _TABLE_OPTIONS = 0xF003, 0xF004, 0xF00D, 0xF00F, 0xF122
_IS_TABLE = b"\x9f\x03"
_STRING_LABELS = {_MARGINS: PartKind.FOOTER, _COMMENT: "comments", _TOOLTIP: PROMPTS}
_PRINTED_PLACEHOLDERS = (9, 10)  # footer and header
_FIELD = "*"  # stands for a slide's number or date


def text_blocks(records: Iterable[Record], place: Place, *, is_template: bool) -> Iterator[Block]:
    flows: defaultdict[str, Flow] = defaultdict(Flow, {MAIN: Flow()})
    for record in records:
        _write(record, flows, is_template)
    return story_blocks(flows, place)


def _write(record: Record, flows: dict[str, Flow], is_template: bool) -> None:
    if record.kind in (_WIDE_TEXT, _NARROW_TEXT):
        text = string(record.body) if record.kind == _WIDE_TEXT else string(record.body, "latin-1")
        if text.strip() != _FIELD:
            flows[MAIN].add_paragraph(text)
    elif record.kind in _STRING_LABELS:
        for each in record.find(_STRING):
            flows[_STRING_LABELS[record.kind]].add_paragraph(string(each.body))
    elif record.kind in _LINKS:
        targets = (
            "#" * (each.instance == _LINK_LOCATION) + string(each.body)
            for each in record.find(_STRING)
        )
        add_asides(
            flows, ((PartKind.LINKS, link_text(target)) for target in dict.fromkeys(targets))
        )
    elif record.kind == _GROUP and _is_table(record):
        _write_table(record, flows)
    elif not (is_template and _is_prompt(record)):
        if record.kind == _SHAPE:
            add_asides(flows, shape_texts(record.body))
        for child in record.children():
            _write(child, flows, is_template)


def _is_prompt(record: Record) -> bool:
    """Whether this is a shape like "Click to edit the title"."""
    placeholder = record.body_of(_PLACEHOLDER) if record.kind == _SHAPE else b""
    return bool(placeholder) and placeholder[4] not in _PRINTED_PLACEHOLDERS


def _is_table(group: Record) -> bool:
    own_shape = next(group.children(), None)
    return own_shape is not None and own_shape.body_of(_TABLE_OPTIONS).startswith(_IS_TABLE)


def _write_table(group: Record, flows: dict[str, Flow]) -> None:
    """A table is a group of boxes and lines, so its rows and columns are told by position."""
    rows: defaultdict[int, dict[int, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for shape in group.children():
        if shape.body_of(_TEXT_BOX):
            left, top = unpack_from("<ii", shape.body_of(_ANCHOR) or bytes(8))
            rows[top][left].append(shape)
    columns = sorted({left for row in rows.values() for left in row})
    flow = flows[MAIN]
    flow.start_table()
    for _, row in sorted(rows.items()):
        flow.start_row()
        for left in columns:
            flow.start_cell()
            for shape in row[left]:
                _write(shape, flows, is_template=False)
    flow.end_table()
