"""Parquet tables, a few rows at a time."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from extractors.blocks import WHOLE_FILE
from extractors.failures import damaged, encrypted
from extractors.limits import MIB, Budget
from extractors.source import Piece, Source
from extractors.tables.datasets import dataset_pieces

BATCH_ROWS = 256

_ENCRYPTED_SIGNATURE = b"PARE"
_FINER_THAN_SHOWN = re.compile(r"( 00:00:00)?(\.\d+)?Z?$")


def read(source: Source) -> Iterator[Piece]:
    if source.file.read(len(_ENCRYPTED_SIGNATURE)) == _ENCRYPTED_SIGNATURE:
        raise encrypted()
    file = ParquetFile(
        source.file, pre_buffer=False, buffer_size=MIB // 16, page_checksum_verification=True
    )
    names = _flattened(file.schema_arrow.empty_table()).column_names
    yield from dataset_pieces(names, _rows(file, source.budget), WHOLE_FILE)


def _rows(file: ParquetFile, budget: Budget) -> Iterator[Sequence[object]]:
    rows = 0
    for group in range(file.num_row_groups):  # read together, they would all stay in memory
        for batch in file.iter_batches(BATCH_ROWS, [group], use_threads=False):
            budget.spend_bytes(max(batch.nbytes, batch.num_rows * batch.num_columns))
            columns = _flattened(pa.Table.from_batches([batch])).columns
            yield from zip(*map(_values, columns), strict=True)
            rows += batch.num_rows
    if rows != file.metadata.num_rows:
        raise damaged()


def _flattened(table: Any) -> Any:
    """With a column for each field of a structure."""
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table


def _values(column: Any) -> list[object]:
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        # Python's own dates have neither nanoseconds nor years past 9999.
        times = column.cast(pa.string()).to_pylist()
        return [time and _FINER_THAN_SHOWN.sub("", time) for time in times]
    return list(column.to_pylist())
