"""SQL scripts. All but the edited values stays as it is, and those are written so as to load."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import BinaryIO

from extractors.blocks import Gap, Place
from extractors.encoded import encoded_file
from extractors.rewriting.copying import Rewritten
from extractors.rewriting.edits import Editor
from extractors.rewriting.encoded import REMOVED
from extractors.rewriting.encoding import own_encoding, write_encoded
from extractors.rewriting.gaps import left_out
from extractors.rewriting.passages import Line, Passage, Slot, edit_passages, table, text_in
from extractors.source import Source
from extractors.sql.code import Kind, shown, tokens
from extractors.sql.literals import in_code, literal
from extractors.sql.statements import Row, Segment, Syntax, Text, segments
from extractors.sql.values import Form
from extractors.text.decoding import without_surrogates
from extractors.text.lines import numbered_blocks

BATCH_CHARACTERS = 200_000

_WORD = re.compile(r"\w")


def write(source: Source, out: BinaryIO, editor: Editor) -> Rewritten:
    encoding = own_encoding(source)
    gaps: set[Gap] = set()
    edited = (_edited(batch, editor, gaps) for batch in _batches(segments(source)))
    write_encoded(edited, out, *encoding)
    return Rewritten(None, tuple(sorted(gaps, key=lambda gap: gap.place.sheet)))


def _batches(all_segments: Iterable[Segment]) -> Iterator[list[Segment]]:
    """A batch does not end within a line of text, where a value could be cut in two."""
    batch: list[Segment] = []
    size = 0
    for segment in all_segments:
        batch.append(segment)
        size += len(segment.written)
        is_open = isinstance(segment, Text) and not segment.written.endswith("\n")
        if size > BATCH_CHARACTERS and not is_open:
            yield batch
            batch, size = [], 0
    yield batch


def _edited(batch: list[Segment], editor: Editor, gaps: set[Gap]) -> str:
    copy = _Copy(gaps)
    for is_text, run in groupby(batch, lambda segment: isinstance(segment, Text)):
        if is_text:
            copy.add_text("".join(segment.written for segment in run))
            continue
        for segment in run:
            if isinstance(segment, Row):
                copy.add_row(segment)
            elif isinstance(segment, Syntax) and segment.has_names:
                copy.add_text(segment.written)
            else:
                copy.pieces.append(segment.written)
    edit_passages(copy.passages(), editor)
    return "".join(copy.pieces)


class _Copy:
    """The pieces of a script, and the slots through which an edit changes them."""

    def __init__(self, gaps: set[Gap]) -> None:
        self.pieces: list[str] = []
        self._gaps = gaps
        self._texts: list[Slot] = []
        self._rows: dict[str, list[list[Line]]] = {}  # by the table's name

    def add_text(self, text: str) -> None:
        if not _WORD.search(text):
            self.pieces.append(text)
            return
        for kind, token in tokens(text):
            write = partial(self._write_token, len(self.pieces), kind)
            self.pieces.append(token)
            self._texts.append(Slot(shown(kind, without_surrogates(token)), write))
        self._texts.append(Slot("\n"))

    def _write_token(self, index: int, kind: Kind, text: str) -> None:
        self.pieces[index] = in_code(text, self.pieces[index], kind)

    def add_row(self, row: Row) -> None:
        cells: list[Line] = []
        position = 0
        for number, value in enumerate(row.values):
            self.add_text(row.written[position : value.start])
            cells.append(self._cell(row, number))
            position = value.end
        self.add_text(row.written[position:])
        # The empty cell keeps the next row from passing for more lines of a wrapped blob.
        self._rows.setdefault(row.table.name, []).append([*cells, []])

    def _cell(self, row: Row, number: int) -> Line:
        index, value = len(self.pieces), row.values[number]
        self.pieces.append(row.written[value.start : value.end])

        def write(text: str) -> None:
            self.pieces[index] = literal(text, row, number)

        if value.form == Form.BINARY and encoded_file(value.text):
            write(REMOVED)
            self._gaps.add(left_out("files in blobs", Place(sheet=row.table.name)))
            return []
        if (
            value.form == Form.BINARY
            and value.text.startswith("0x")
            and not self.pieces[index].isascii()
        ):
            self.pieces[index] = value.text  # in hex, as raw bytes would not survive encoding
        return [Slot(value.text, write)]

    def passages(self) -> Iterator[Passage]:
        yield Passage(list(numbered_blocks([text_in(self._texts)])), self._texts)
        for name, rows in self._rows.items():
            yield table(rows, Place(sheet=name))
