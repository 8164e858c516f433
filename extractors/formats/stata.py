"""Stata data sets."""

from collections.abc import Iterator

from pyreadstat import read_dta

from extractors.data.statistics import read_data_set
from extractors.source import Piece, Source


def read(source: Source) -> Iterator[Piece]:
    return read_data_set(source, read_dta)
