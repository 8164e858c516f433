"""OLE containers that are no document of their own: embedded objects, and macro projects."""

from collections.abc import Iterator

from extractors.binary import Cursor
from extractors.blocks import Gap, Status
from extractors.ole.macros import read_macros
from extractors.ole.objects import native_object
from extractors.ole.properties import read_properties
from extractors.ole.storage import Storage
from extractors.source import Member, Piece, Source

_NATIVE = "\x01Ole10Native"
_WHOLE_FILES = ("Package", "CONTENTS", "package_stream")  # of Office, Acrobat and LibreOffice
_FORMULA = "Equation Native"


def read(source: Source) -> Iterator[Piece]:
    root = Storage.root(source)
    if _NATIVE in root:
        cursor = Cursor(root.read(_NATIVE))
        yield native_object(cursor.take(cursor.u32()), "content")
    elif stream := next((name for name in _WHOLE_FILES if name in root), None):
        yield Member.of_bytes("content", root.read(stream))
    elif "VBA" in root:
        yield from read_macros(root)
    elif _FORMULA not in root and _has_content(root):
        yield Gap(Status.UNSUPPORTED, "the format is not supported: ole")
    yield from read_properties(root)


def _has_content(root: Storage) -> bool:
    """Streams whose names start with a control character only describe the object."""
    return any(name >= " " for name in root.stream_names()) or any(root.storages())
