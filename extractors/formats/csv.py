"""Delimited text, as spreadsheets and exports of any country write it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from io import StringIO, TextIOWrapper

from extractors.blocks import WHOLE_FILE, Block, Gap
from extractors.limits import MAX_ROW_CHARACTERS, too_large
from extractors.source import Source
from extractors.tables.rows import table_blocks
from extractors.text.noise import with_noise_noted

STREAMS = True
DELIMITERS = "\t;,|"  # on a tie the earlier wins: commas inside cells are commoner than semicolons
SAMPLE_CHARACTERS = 32_000

_DELIMITER_HINT = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)


def read(source: Source) -> Iterator[Block | Gap]:
    text = TextIOWrapper(source.file, source.encoding, errors="replace", newline="")
    delimiter, _ = delimiter_of(text)
    yield from with_noise_noted(table_blocks(_rows(_bounded_lines(text), delimiter), WHOLE_FILE))


def delimiter_of(text: TextIOWrapper) -> tuple[str, str]:
    """With the line that names it, if there is one. The text is left at its first row."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))  # there is no local one
    sample = text.read(SAMPLE_CHARACTERS)
    text.seek(0)
    if hint := _DELIMITER_HINT.match(sample):
        return hint[1], text.readline()  # a spreadsheet does not count it as a row either
    return max(DELIMITERS, key=partial(_rows_in_agreement, sample)), ""


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    try:
        yield from csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ")
    except csv.Error:  # when lenient, the reader objects to nothing but a field's size
        raise too_large("characters in a row", MAX_ROW_CHARACTERS) from None


def _bounded_lines(text: TextIOWrapper) -> Iterator[str]:
    while line := text.readline(MAX_ROW_CHARACTERS + 1):
        if len(line) > MAX_ROW_CHARACTERS:
            raise too_large("characters in a row", MAX_ROW_CHARACTERS)
        yield line


def _rows_in_agreement(sample: str, delimiter: str) -> int:
    """How many rows the delimiter splits into the same number of cells."""
    rows = _rows(StringIO(sample, newline=""), delimiter)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0)
