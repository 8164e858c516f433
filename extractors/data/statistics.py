"""The data sets of statistics programs, which pyreadstat reads."""

import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from pyreadstat import ReadstatError

from extractors.blocks import PROPERTIES, WHOLE_FILE, Place
from extractors.failures import damaged
from extractors.source import Piece, Source
from extractors.tables.datasets import dataset_pieces
from extractors.text.lines import prose_blocks

BATCH_CELLS = 2_000_000  # large, as each batch of a compressed file is sought from its start
NOTES = Place(part="notes")
UNUSED_LABELS = Place(part="value labels", hidden=True)

Reader = Callable[..., Any]

_BAD_ENCODING = re.compile(r"byte sequence|codec can't decode")


def read_data_set(source: Source, reader: Reader) -> Iterator[Piece]:
    """Read the cases under their variables' labels, with each code's label in its place."""
    _, about = _parse(source, reader, metadataonly=True)
    names = [_header(name, about.column_names_to_labels.get(name)) for name in about.column_names]
    shown: set[object] = set()
    yield from dataset_pieces(names, _rows(source, reader, about, shown), WHOLE_FILE)
    labels = dict.fromkeys(label for each in about.value_labels.values() for label in each.values())
    yield from prose_blocks((label for label in labels if label not in shown), UNUSED_LABELS)
    yield from prose_blocks(about.notes, NOTES)
    yield from prose_blocks([f"title: {about.file_label}"] if about.file_label else [], PROPERTIES)


def _header(name: str, label: str | None) -> str:
    """Either may be the one that tells what a variable is.

    >>> _header("dob", "As given at intake"), _header("town", "Town"), _header("v3", None)
    ('As given at intake (dob)', 'Town', 'v3')
    """
    return f"{label} ({name})" if label and label.lower() != name.lower() else label or name


def _rows(
    source: Source, reader: Reader, about: Any, shown: set[object]
) -> Iterator[Sequence[object]]:
    """Give the rows, and add the labels that they use to `shown`."""
    batch_rows = BATCH_CELLS // max(len(about.column_names), 1) + 1
    count, size = 0, batch_rows
    while size == batch_rows and count != about.number_rows:
        batch, _ = _parse(source, reader, row_offset=count, row_limit=batch_rows)
        columns = [
            _labelled(values, about.variable_value_labels.get(name), shown)
            for name, values in batch.items()
        ]
        size = len(columns[0]) if columns else 0
        source.budget.spend_bytes(size * len(columns))
        yield from zip(*columns, strict=True)
        count += size
    if count < (about.number_rows or 0):
        raise damaged()


def _labelled(
    values: Sequence[object], labels: Mapping[object, str] | None, shown: set[object]
) -> Sequence[object]:
    if not labels:
        return values
    shown.update(labels[value] for value in set(values) if value in labels)
    return [labels.get(value, value) for value in values]


def _parse(source: Source, reader: Reader, **options: object) -> Any:
    """Old files declare no encoding or a wrong one, and any bytes are text in Latin-1."""

    def parse(encoding: str | None) -> Any:
        source.file.seek(0)
        with warnings.catch_warnings(action="ignore"):  # they quote the file
            return reader(source.file, output_format="dict", encoding=encoding, **options)

    try:
        return parse(None)
    except (ReadstatError, UnicodeDecodeError) as error:
        if not _BAD_ENCODING.search(str(error)):
            raise
        return parse("LATIN1")
