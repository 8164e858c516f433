"""Surveys the records of an XLS workbook."""

from collections.abc import Iterator
from dataclasses import replace
from struct import Struct, pack_into

from extractors.binary import Cursor, encoding_of, string, u16, u32
from extractors.blocks import PartKind
from extractors.excel.biff_asides import ASIDE_READERS
from extractors.excel.biff_values import Version, continued_text
from extractors.excel.compaction import Compaction
from extractors.excel.formula_tokens import double
from extractors.excel.survey import Survey
from extractors.failures import UnreadableError, encrypted
from extractors.tables.cells import cell_mask, cell_text
from extractors.tables.dates import is_date_format
from extractors.text.stories import TEXT_BOX

_START, _END, _CONTINUATION, _PASSWORD, _CODE_PAGE, _SHEET = 0x809, 0x0A, 0x3C, 0x2F, 0x42, 0x85
_FORMAT, _STYLE, _ROW, _COLUMNS, _NUMBERS = 0x41E, 0xE0, 0x208, 0x7D, 0xBD
_OBJECT, _OBJECT_TEXT, _NOTE, _CHART_TEXT = 0x5D, 0x1B6, 0x1C, 0x100D
_OTHER_MARGINS, _LINKED_CELLS, _LABEL = 0x89C, 0x5A, 0x204
_FORMULA, _TEXT_RESULT, _DIMENSIONS = 0x06, 0x207, 0x200
_MARGINS = {0x14: PartKind.HEADER, 0x15: PartKind.FOOTER}
_DRAWINGS = (0xEB, 0xEC)
_FILLED_CELLS = frozenset({_FORMULA, 0xD6, 0xFD, 0x203, _LABEL, 0x205, 0x27E})
_UNICODE = 1200
_NO_NUMBER = b"\xff\xff"  # ends a result of any other type
_LONGEST_WHOLE_RESULT = 2000  # a longer one may go on in the next record
_EXCEL_97 = 0x600
_COMMENT_OBJECT = 0x19
_ROW_IS_HIDDEN, _COLUMN_IS_HIDDEN = 0x20, 0x1
_HEADER, _CELL = Struct("<HH"), Struct("<HHH")

# Type, body, the bodies that continue it, and the position of the first in the stream.
Record = tuple[int, bytes, list[bytes], int]


class Workbook:
    def __init__(self, stream: bytes) -> None:
        self._stream = stream
        self._version = Version(is_old=u16(stream, 4) < _EXCEL_97)
        self._code_page_position = 0
        self._formats: dict[int, str] = {}
        self._plain_formats: list[bytes] = []
        self._masks: dict[int, str | None] = {}
        self.drawings: list[bytes] = []
        self.sheet_starts: list[int] = []
        self.own = Survey()  # of the text that belongs to no sheet
        for record in self._records(0):
            self._note_global(*record)

    @property
    def is_old(self) -> bool:
        return self._version.is_old

    def recode(self, text: str) -> str:
        """Decodes a string that calamine read from the mended stream of an old workbook."""
        return text.encode("latin-1", "replace").decode(self._version.encoding, "replace")

    def mended_stream(self, surveys: list[Survey]) -> bytes:
        """The stream as calamine can read it. Sparse sheets are compacted."""
        stream = bytearray(self._stream)
        if self._code_page_position:  # it refuses those of DOS and the Mac; this one keeps bytes
            pack_into("<H", stream, self._code_page_position, _UNICODE)
        for start, survey in zip(self.sheet_starts, surveys, strict=True):
            if survey.is_sparse:
                survey.compaction = self._compact(start, stream)
        position = 0
        for body in self._plain_formats:  # in old workbooks, it takes "General" for a date
            position = stream.index(body, position) + 3
            stream[position : position + len(body) - 3] = b"0" * (len(body) - 3)
        return bytes(stream)

    def survey(self, start: int) -> Survey:
        survey = Survey()
        shape = TEXT_BOX
        depth = 0  # a chart's records nest in its sheet's
        for kind, body, more, position in self._records(start):
            if kind in _FILLED_CELLS:
                row, column, style = _CELL.unpack_from(body)
                survey.add_cell(row, column, self._masks.get(style))
                if kind == _FORMULA:
                    self._note_formula(body + b"".join(more), position + len(body), survey)
                elif depth > 1 and kind == _LABEL:
                    survey.asides["chart"].append(self._version.string(Cursor(body, 6)))
            elif kind in (_START, _END):
                depth += 1 if kind == _START else -1
            elif kind == _OBJECT:
                shape = "comments" if u16(body, 4) == _COMMENT_OBJECT else TEXT_BOX
            elif kind == _OBJECT_TEXT:
                survey.asides[shape].append(continued_text(u16(body, 10), more))
            else:
                self._note_layout(kind, body, survey)
                self._note_text(kind, body, more, survey)
        return survey

    def _compact(self, start: int, stream: bytearray) -> Compaction:
        compaction = Compaction()
        cells = []
        for kind, body, _, position in self._records(start):
            if kind == _DIMENSIONS:  # calamine would reserve memory by them
                stream[position : position + len(body)] = bytes(len(body))
            elif kind in _FILLED_CELLS or kind == _NUMBERS:
                count = len(body) // 6 - 1 if kind == _NUMBERS else 0
                cells.append((u16(body), u16(body, 2), position, count))
        for row, column, position, count in sorted(cells):
            new_row, new_column = compaction.move(row, column, count or 1)
            pack_into("<HH", stream, position, new_row, new_column)
            if count:  # a run of numbers ends with its last column
                pack_into("<H", stream, position + 4 + 6 * count, new_column + count - 1)
        return compaction

    def _note_formula(self, body: bytes, end: int, survey: Survey) -> None:
        try:
            formula = self._version.formula(Cursor(body, 22), u16(body, 20))
        except UnreadableError as error:
            survey.add_failure(error)
            return
        if formula.literals:
            is_number = body[12:14] != _NO_NUMBER
            result = cell_text(double(body[6:14])) if is_number else self._text_result(end)
            survey.add_formula(u16(body), u16(body, 2), formula, result)

    def _text_result(self, position: int) -> str:
        """The start of a formula's text, if the record at this position holds it."""
        if u16(self._stream, position) != _TEXT_RESULT:
            return ""
        cursor = Cursor(self._stream, position + _HEADER.size)
        return self._version.characters(cursor, min(cursor.u16(), _LONGEST_WHOLE_RESULT))

    def _note_global(self, kind: int, body: bytes, more: list[bytes], position: int) -> None:
        if kind == _PASSWORD:
            raise encrypted()
        if kind == _CODE_PAGE:
            self._code_page_position = position
            if u16(body) != _UNICODE:
                self._version = replace(self._version, encoding=encoding_of(u16(body)))
        elif kind == _SHEET:
            self.sheet_starts.append(u32(body))
        elif kind == _FORMAT:
            self._formats[u16(body)] = self._version.string(Cursor(body, 2), is_short=self.is_old)
            if self.is_old and not is_date_format(self._formats[u16(body)]):
                self._plain_formats.append(body)
        elif kind == _STYLE:
            self._masks[len(self._masks)] = cell_mask(self._formats.get(u16(body, 2), ""))
        elif kind == _LINKED_CELLS:
            self.own.asides["linked workbook"] += self._linked_strings(Cursor(body, 4))
        else:
            self._note_text(kind, body, more, self.own)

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
            survey.add_margin(
                _MARGINS[kind], self._version.string(Cursor(body), is_short=self.is_old)
            )
        elif kind == _OTHER_MARGINS and len(body) > 38:
            cursor = Cursor(body, 38)
            for index, label in enumerate([*_MARGINS.values()] * 2):  # of even and first pages
                if u16(body, 30 + 2 * index):
                    survey.add_margin(label, self._version.string(cursor))
        elif kind == _NOTE:  # the whole comment in old files, and since then only its author
            text = (
                string(body[6:], self._version.encoding)
                if self.is_old
                else self._version.string(Cursor(body, 8))
            )
            survey.asides["comments"].append(text)
        elif kind == _CHART_TEXT:
            survey.asides["chart"].append(self._version.string(Cursor(body, 2), is_short=True))
        elif kind in ASIDE_READERS:
            survey.add_unseen(ASIDE_READERS[kind](body + b"".join(more), self._version))
        elif kind in _DRAWINGS:
            self.drawings += [body, *more]

    def _linked_strings(self, cursor: Cursor) -> Iterator[str]:
        while cursor.remaining:
            if isinstance(value := self._version.value(cursor), str):
                yield value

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
            record = kind, body, [], position - size
            depth += (kind == _START) - (kind == _END)
