"""The rows of an Access table: those in use, and those whose bytes are still on its pages."""

import re
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from pyopenvba.access import Table
from pyopenvba.access._rows import split_row
from pyopenvba.access_read import AccessError

from extractors.binary import u16
from extractors.text.remnants import KnownValues

Row = dict[str, object]

_BAD_CONTENT = (AccessError, ValueError, struct.error)


class Rows:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._known = KnownValues()
        self.is_any_lost = False

    def live(self) -> Iterator[Row]:
        """A damaged row or value costs only itself."""
        count = 0
        for _, _, data in self._table.raw_rows():
            self._known.note([data])
            with suppress(*_BAD_CONTENT):
                row, is_whole = self._decoded(data)
                count += is_whole
                yield row
        self.is_any_lost = count < self._table.row_count

    def deleted(self, pages: Iterable[bytes]) -> Iterator[Row]:
        """Give the rows that `live` has not given. Their long values may be gone."""
        for page in pages:
            for data in filter(lambda data: self._known.adds_to([data]), self._carved(page)):
                with suppress(*_BAD_CONTENT):
                    yield self._decoded(data)[0]

    def _decoded(self, data: bytes) -> tuple[Row, bool]:
        """Also tell whether the row has all its values."""
        stored = split_row(self._table.definition, data)
        with suppress(*_BAD_CONTENT):
            return self._table.decode(stored), True
        row: Row = dict.fromkeys(self._table.column_names)
        for column in self._table.columns:
            alone = replace(stored, values={column.number: stored.values[column.number]})
            with suppress(*_BAD_CONTENT):
                row[column.name] = self._table.decode(alone)[column.name]
        return row, False

    def _carved(self, page: bytes) -> Iterator[bytes]:
        """Find rows by their ends: their length, offsets, the count of those, and null flags.

        A row starts with its number of columns.
        """
        count = self._table.definition.var_column_count
        columns = max(column.number for column in self._table.columns) + 1
        for found in re.finditer(re.escape(struct.pack("<H", count)), page) if count else ():
            offsets_start = found.start() - 2 * (count + 1)
            if offsets_start < 0:
                continue
            offsets = struct.unpack_from(f"<{count + 1}H", page, offsets_start)
            start = offsets_start - offsets[0]
            is_in_order = list(offsets) == sorted(offsets, reverse=True) and offsets[-1] >= 2
            if start >= 0 and is_in_order and count <= (width := u16(page, start)) <= columns:
                yield page[start : found.end() + (width + 7) // 8]
