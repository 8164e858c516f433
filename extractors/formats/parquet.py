"""Parquet tables, a few rows at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from arro3.core import Array, DataType, RecordBatch, struct_field
from arro3.io import read_parquet

from extractors.blocks import WHOLE_FILE
from extractors.failures import encrypted
from extractors.limits import Budget
from extractors.source import Piece, Source
from extractors.tables.datasets import dataset_pieces

BATCH_ROWS = 256

_ENCRYPTED_SIGNATURE = b"PARE"
_FINER_THAN_SHOWN = re.compile(r"( 00:00:00)?(\.\d+)?Z?$")


def read(source: Source) -> Iterator[Piece]:
    if source.file.read(len(_ENCRYPTED_SIGNATURE)) == _ENCRYPTED_SIGNATURE:
        raise encrypted()
    batches = read_parquet(source.file, batch_size=BATCH_ROWS)
    fields = map(batches.schema.field, range(len(batches.schema)))
    names = [name for field in fields for name in _names(field.name, field.type)]
    yield from dataset_pieces(names, _rows(batches, source.budget), WHOLE_FILE)


def _rows(batches: Iterable[RecordBatch], budget: Budget) -> Iterator[Sequence[object]]:
    for batch in batches:
        budget.spend_bytes(max(batch.nbytes, batch.num_rows * batch.num_columns))
        yield from zip(*chain.from_iterable(map(_columns, batch.columns)), strict=True)


def _names(name: str, type: DataType) -> Iterator[str]:
    """Each field of a structure has a column of its own."""
    if DataType.is_struct(type):
        for field in type.fields:
            yield from _names(f"{name}.{field.name}", field.type)
    else:
        yield name


def _columns(array: Array) -> Iterator[Iterable[object]]:
    if DataType.is_struct(array.type):
        for number in range(len(array.type.fields)):
            yield from _columns(struct_field(array, number))
    elif DataType.is_timestamp(array.type) or DataType.is_date(array.type):
        times = array.cast(DataType.string()).to_pylist()  # Python has no years past 9999
        yield [time and _FINER_THAN_SHOWN.sub("", time.replace("T", " ")) for time in times]
    else:
        yield array.to_pylist()
