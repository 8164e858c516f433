"""SAS data sets and transport files."""

import re
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from itertools import pairwise

from pyreadstat import read_sas7bdat, read_xport

from extractors.blocks import WHOLE_FILE
from extractors.data.statistics import read_data_set
from extractors.failures import damaged, guarded
from extractors.limits import MAX_IN_MEMORY_BYTES
from extractors.source import Piece, Source, moved_inside

_TRANSPORT_SIGNATURE = b"HEADER RECORD"
_TRANSPORT_RECORD_BYTES = 80
_DATA_SET_START = re.compile(rb"HEADER RECORD\*{7}MEMB(?:ER|V8)  HEADER RECORD!")


def read(source: Source) -> Iterator[Piece]:
    if source.file.read(len(_TRANSPORT_SIGNATURE)) == _TRANSPORT_SIGNATURE:
        return _read_transport(source)
    return read_data_set(source, read_sas7bdat)


def _read_transport(source: Source) -> Iterator[Piece]:
    """A transport file may hold several data sets, of which pyreadstat expects only one."""
    data = source.read_whole(MAX_IN_MEMORY_BYTES)
    starts = [match.start() for match in _DATA_SET_START.finditer(data)]
    for number, (start, end) in enumerate(pairwise([*starts, len(data)]), 1):
        alone = replace(source, file=BytesIO(data[: starts[0]] + data[start:end]))
        for piece in guarded(read_data_set(alone, read_xport), WHOLE_FILE):
            yield moved_inside(f"data set {number}", piece) if len(starts) > 1 else piece
    if not starts or len(data) % _TRANSPORT_RECORD_BYTES:
        raise damaged()
