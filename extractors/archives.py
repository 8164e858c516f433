"""Entries of a ZIP container, be it an archive or an Office document."""

from functools import partial
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from extractors.blocks import Status
from extractors.failures import NEEDS_PASSWORD, UnreadableError
from extractors.source import Member

_ENCRYPTED_FLAG = 0x1
# zipfile stops these at the declared size; bzip2 and LZMA it would unpack without any bound.
_BOUNDED_METHODS = (ZIP_STORED, ZIP_DEFLATED)


def open_entry(archive: ZipFile, entry: ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED_FLAG:
        raise UnreadableError(Status.ENCRYPTED, NEEDS_PASSWORD)
    if entry.compress_type not in _BOUNDED_METHODS:
        raise UnreadableError(Status.UNSUPPORTED, "the compression method is not supported")
    return archive.open(entry)


def as_member(archive: ZipFile, entry: ZipInfo, *, inline: bool = False) -> Member:
    return Member(entry.filename, entry.file_size, partial(open_entry, archive, entry), inline)
