"""Surveys the records of an XLS workbook."""

import re
from collections.abc import Iterator
from struct import Struct

from extractors.binary import UTF_16, WESTERN, Cursor, encoding_of, string, u16, u32
from extractors.excel.survey import Survey
from extractors.failures import encrypted
from extractors.tables.cells import cell_mask
from extractors.tables.dates import is_date_format
from extractors.text.links import contact_in_link
from extractors.text.stories import LINKS, TEXT_BOX

_START, _END, _CONTINUATION, _PASSWORD, _CODE_PAGE, _SHEET = 0x809, 0x0A, 0x3C, 0x2F, 0x42, 0x85
_FORMAT, _STYLE, _ROW, _COLUMNS, _NUMBERS = 0x41E, 0xE0, 0x208, 0x7D, 0xBD
_OBJECT, _OBJECT_TEXT, _NOTE, _LINK, _CHART_TEXT = 0x5D, 0x1B6, 0x1C, 0x1B8, 0x100D
_OTHER_MARGINS, _LINKED_CELLS, _LABEL = 0x89C, 0x5A, 0x204
_MARGINS = {0x14: "header", 0x15: "footer"}
_DRAWINGS = (0xEB, 0xEC)
_FILLED_CELLS = frozenset({0x06, 0xD6, 0xFD, 0x203, _LABEL, 0x205, 0x27E})
_IS_WIDE, _HAS_PHONETICS, _HAS_RUNS = 0x1, 0x4, 0x8
_EXCEL_97 = 0x600
_COMMENT_OBJECT = 0x19
_ROW_IS_HIDDEN, _COLUMN_IS_HIDDEN = 0x20, 0x1
_HEADER, _CELL = Struct("<HH"), Struct("<HHH")
_WIDE_ASCII = re.compile(rb"(?:[ -~]\0){5,}")

Record = tuple[int, bytes, list[bytes]]  # type, body, and the bodies that continue it


class Workbook:
    def __init__(self, stream: bytes) -> None:
        self._stream = stream
        self._is_old = u16(stream, 4) < _EXCEL_97  # Excel 5 and 95 have no Unicode
        self._encoding = WESTERN
        self._formats: dict[int, str] = {}
        self._plain_formats: list[bytes] = []
        self._masks: dict[int, str | None] = {}
        self.drawings: list[bytes] = []
        self.sheet_starts: list[int] = []
        self.own = Survey()  # of the text that belongs to no sheet
        for kind, body, more in self._records(0):
            self._note_global(kind, body, more)

    def mended_stream(self) -> bytes:
        """calamine misreads the formats of Excel 5 and 95, and takes "General" for a date."""
        stream = bytearray(self._stream)
        position = 0
        for body in self._plain_formats:
            position = stream.index(body, position) + 3
            stream[position : position + len(body) - 3] = b"0" * (len(body) - 3)
        return bytes(stream)

    def survey(self, start: int) -> Survey:
        survey = Survey()
        shape = TEXT_BOX
        depth = 0  # a chart's records nest in its sheet's
        for kind, body, more in self._records(start):
            if kind in _FILLED_CELLS:
                row, column, style = _CELL.unpack_from(body)
                survey.add_cell(row, column, self._masks.get(style))
                if depth > 1 and kind == _LABEL:
                    survey.asides["chart"].append(self._string(Cursor(body, 6)))
            elif kind in (_START, _END):
                depth += 1 if kind == _START else -1
            elif kind == _OBJECT:
                shape = "comments" if u16(body, 4) == _COMMENT_OBJECT else TEXT_BOX
            elif kind == _OBJECT_TEXT:
                survey.asides[shape].append(_object_text(u16(body, 10), more))
            else:
                self._note_layout(kind, body, survey)
                self._note_text(kind, body, more, survey)
        return survey

    def _note_global(self, kind: int, body: bytes, more: list[bytes]) -> None:
        if kind == _PASSWORD:
            raise encrypted()
        if kind == _CODE_PAGE:
            self._encoding = encoding_of(u16(body))
        elif kind == _SHEET:
            self.sheet_starts.append(u32(body))
        elif kind == _FORMAT:
            self._formats[u16(body)] = self._string(Cursor(body, 2), is_short=self._is_old)
            if self._is_old and not is_date_format(self._formats[u16(body)]):
                self._plain_formats.append(body)
        elif kind == _STYLE:
            self._masks[len(self._masks)] = cell_mask(self._formats.get(u16(body, 2), ""))
        elif kind == _LINKED_CELLS:
            self.own.asides["linked workbook"] += self._linked_strings(Cursor(body, 4))
        elif kind in _DRAWINGS:
            self.drawings += [body, *more]

    def _note_layout(self, kind: int, body: bytes, survey: Survey) -> None:
        if kind == _NUMBERS:
            for column, offset in enumerate(range(4, len(body) - 2, 6), u16(body, 2)):
                survey.add_cell(u16(body), column, self._masks.get(u16(body, offset)))
        elif kind == _ROW and u16(body, 12) & _ROW_IS_HIDDEN:
            survey.hidden_rows.add(u16(body))
        elif kind == _COLUMNS and u16(body, 8) & _COLUMN_IS_HIDDEN:
            survey.hide_columns(u16(body), u16(body, 2))

    def _note_text(self, kind: int, body: bytes, more: list[bytes], survey: Survey) -> None:
        if kind in _MARGINS and body:
            survey.add_margin(_MARGINS[kind], self._string(Cursor(body), is_short=self._is_old))
        elif kind == _OTHER_MARGINS and len(body) > 38:
            cursor = Cursor(body, 38)
            for index, label in enumerate(("header", "footer") * 2):  # of even and first pages
                if u16(body, 30 + 2 * index):
                    survey.add_margin(label, self._string(cursor))
        elif kind == _NOTE:  # the whole comment in old files, and since then only its author
            text = (
                string(body[6:], self._encoding) if self._is_old else self._string(Cursor(body, 8))
            )
            survey.asides["comments"].append(text)
        elif kind == _CHART_TEXT:
            survey.asides["chart"].append(self._string(Cursor(body, 2), is_short=True))
        elif kind == _LINK:
            survey.asides[LINKS] += map(contact_in_link, map(string, _WIDE_ASCII.findall(body)))
        elif kind in _DRAWINGS:
            self.drawings += [body, *more]

    def _linked_strings(self, cursor: Cursor) -> Iterator[str]:
        while cursor.remaining:
            if cursor.u8() == 2:
                yield self._string(cursor, is_short=self._is_old)
            else:
                cursor.take(8)

    def _string(self, cursor: Cursor, *, is_short: bool = False) -> str:
        length = cursor.u8() if is_short else cursor.u16()
        if self._is_old or not length:
            return string(cursor.take(length), self._encoding)
        return flagged_string(cursor, length)

    def _records(self, position: int) -> Iterator[Record]:
        """From a start record to its end."""
        stream, depth = self._stream, 0
        record: Record | None = None
        while record is None or depth > 0:
            kind, size = _HEADER.unpack_from(stream, position)
            position += _HEADER.size + size
            body = stream[position - size : position]
            if record and kind == _CONTINUATION:
                record[2].append(body)
                continue
            if record:
                yield record
            record = kind, body, []
            depth += (kind == _START) - (kind == _END)


def flagged_string(cursor: Cursor, length: int) -> str:
    flags = cursor.u8()
    cursor.take(2 * bool(flags & _HAS_RUNS) + 4 * bool(flags & _HAS_PHONETICS))  # their sizes
    return cursor.wide(length) if flags & _IS_WIDE else string(cursor.take(length), "latin-1")


def _object_text(length: int, continuations: list[bytes]) -> str:
    """Each continuation says again how wide its characters are. Formatting follows the text."""
    text = b""
    for body in continuations:
        if len(text) < 2 * length:
            text += body[1:] if body[0] & _IS_WIDE else body[1:].decode("latin-1").encode(UTF_16)
    return string(text[: 2 * length])
