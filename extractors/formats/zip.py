"""ZIP archives."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import IO
from zipfile import ZipFile, ZipInfo

from extractors.archives.zip_entries import as_member, is_finder_metadata, open_entry
from extractors.blocks import Place
from extractors.limits import Budget
from extractors.source import Piece, Source
from extractors.text.decoding import decode
from extractors.text.lines import prose_blocks


def read(source: Source) -> Iterator[Piece]:
    with ZipFile(source.file) as archive:
        entries = archive.infolist()
        total = sum(entry.file_size for entry in entries)
        budget = replace(source.budget)  # as it is before any member is read
        for entry in entries:
            is_folder = entry.is_dir() and not entry.file_size
            if not is_folder and not is_finder_metadata(entry.filename):
                opener = partial(_open, archive, entry, partial(budget.check_bytes, total))
                yield replace(as_member(archive, entry), open=opener)
        comments = [archive.comment, *(entry.comment for entry in entries)]
        yield from prose_blocks(map(decode, comments), Place(part="comments", hidden=True))


def _open(archive: ZipFile, entry: ZipInfo, check_total: Callable[[], None]) -> IO[bytes]:
    """If the whole is past the limit, the members to blame are refused and the others are read."""
    if not Budget(entry.compress_size).is_in_proportion(entry.file_size):
        check_total()
    return open_entry(archive, entry)
