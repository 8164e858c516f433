"""SPSS data sets: plain, compressed and portable."""

from collections.abc import Iterator
from functools import partial

from pyreadstat import read_por, read_sav

from extractors.data.statistics import read_data_set
from extractors.source import Piece, Source

_SIGNATURE = b"$FL"


def read(source: Source) -> Iterator[Piece]:
    if source.file.read(len(_SIGNATURE)) == _SIGNATURE:
        # A value that is declared missing is stored all the same.
        return read_data_set(source, partial(read_sav, user_missing=True))
    return read_data_set(source, lambda file, encoding, **options: read_por(file, **options))
