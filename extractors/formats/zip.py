"""ZIP archives."""

import re
from collections.abc import Iterator
from zipfile import ZipFile

from extractors.archives import as_member
from extractors.source import Member, Source

_FINDER_METADATA = re.compile(r"^__MACOSX/(.*/)?\._[^/]*$|(^|/)\.DS_Store$")


def read(source: Source) -> Iterator[Member]:
    with ZipFile(source.file) as archive:
        for entry in archive.infolist():
            is_folder = entry.is_dir() and not entry.file_size
            if not is_folder and not _FINDER_METADATA.search(entry.filename):
                yield as_member(archive, entry)
