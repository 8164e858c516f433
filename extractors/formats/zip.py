"""ZIP archives."""

from collections.abc import Iterator
from zipfile import ZipFile

from extractors.archives.zip_entries import as_member, is_finder_metadata
from extractors.blocks import Place
from extractors.source import Piece, Source
from extractors.text.decoding import decode
from extractors.text.lines import prose_blocks


def read(source: Source) -> Iterator[Piece]:
    with ZipFile(source.file) as archive:
        for entry in archive.infolist():
            is_folder = entry.is_dir() and not entry.file_size
            if not is_folder and not is_finder_metadata(entry.filename):
                yield as_member(archive, entry)
        comments = [archive.comment, *(entry.comment for entry in archive.infolist())]
        yield from prose_blocks(map(decode, comments), Place(part="comments", hidden=True))
