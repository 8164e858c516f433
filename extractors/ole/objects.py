"""Files and documents that are embedded in a document."""

from collections.abc import Iterable, Iterator
from functools import partial
from io import BytesIO
from pathlib import PureWindowsPath

from extractors.binary import WESTERN, Cursor, string
from extractors.ole.packing import packed
from extractors.ole.storage import Storage
from extractors.source import Member

_PACKAGE_SIGNATURE = b"\x02\x00"
_EMBEDDED_FILE = b"\x00\x00\x03\x00"  # as against a link to one


def embedded_objects(storages: Iterable[Storage]) -> Iterator[Member]:
    for number, storage in enumerate(storages, 1):
        yield Member(f"object {number}", None, partial(_as_file, storage))


def native_object(data: bytes, name: str) -> Member:
    """A file that was dragged into a document, or else whatever its own program saved."""
    if not data.startswith(_PACKAGE_SIGNATURE):
        return Member.of_bytes(name, data)
    cursor = Cursor(data, len(_PACKAGE_SIGNATURE))
    label, path = cursor.until_zero(), cursor.until_zero()
    if cursor.take(len(_EMBEDDED_FILE)) != _EMBEDDED_FILE:
        return Member.of_bytes(name, path)
    cursor.take(cursor.u32())  # the path of a temporary copy
    content = cursor.take(cursor.u32())
    file_name = string(label, WESTERN)
    if cursor.remaining > 4:  # newer programs repeat that path and the label in Unicode
        cursor.wide(cursor.u32())
        file_name = cursor.wide(cursor.u32())
    return Member.of_bytes(PureWindowsPath(file_name).name or name, content)


def _as_file(storage: Storage) -> BytesIO:
    return BytesIO(packed(storage.tree()))
