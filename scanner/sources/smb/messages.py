"""Packs the SMB 2 requests that reading needs, and unpacks their replies, as in [MS-SMB2]."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum
from typing import Any, NamedTuple

from scanner.sources.smb.status import BUFFER_OVERFLOW, SUCCESS, error_of, malformed

HEADER_BYTES = 64
CREDIT_BYTES = 64 * 1024  # one credit pays for so many, and every server takes that size
JUST_OPENED = b"\xff" * 16  # stands for the file that the same compound has opened

READ_DATA, READ_ATTRIBUTES, READ_CONTROL = 0x1, 0x80, 0x2_0000
_EVERY_SHARE_MODE, _OPEN_EXISTING, _IMPERSONATION = 7, 1, 2
_FOLDER, _NO_FOLDER, _LINK_ITSELF = 0x1, 0x40, 0x20_0000
# With these, a member of Backup Operators reads every file, and an archived one stays archived.
_BACKUP_INTENT, _NO_RECALL = 0x4000, 0x40_0000
_WITH_FILE_IDS, _SUBTREE, _DESCRIBE_AGAIN, _OWNER_GROUP_AND_DACL = 0x26, 1, 1, 7


class Command(IntEnum):
    NEGOTIATE = 0
    SESSION_SETUP = 1
    TREE_CONNECT = 3
    CREATE = 5
    CLOSE = 6
    READ = 8
    WRITE = 9
    IOCTL = 11
    QUERY_DIRECTORY = 14
    CHANGE_NOTIFY = 15
    QUERY_INFO = 16


class Purpose(NamedTuple):
    """What a file is opened for. Only a pipe is ever opened for writing."""

    access: int
    options: int


FOR_STATUS = Purpose(READ_ATTRIBUTES, _BACKUP_INTENT | _NO_RECALL | _LINK_ITSELF)
FOR_DESCRIPTOR = Purpose(READ_CONTROL, _BACKUP_INTENT | _NO_RECALL | _LINK_ITSELF)
FOR_LISTING = Purpose(READ_DATA | READ_ATTRIBUTES, _BACKUP_INTENT | _FOLDER)
# Not the link itself, or a deduplicated file would read as zeros. A server follows no link for us.
FOR_READING = Purpose(READ_DATA | READ_ATTRIBUTES, _BACKUP_INTENT | _NO_RECALL | _NO_FOLDER)
FOR_PIPE = Purpose(0x12_019F, 0)


class Request(NamedTuple):
    command: Command
    body: bytes
    size: int = 1  # the most bytes that it asks for, by which it is charged


class Reply(NamedTuple):
    status: int
    message: bytes  # with its header, from which all offsets count

    def checked(self) -> "Reply":
        """Raise the error that its status stands for, if any."""
        if self.status not in (SUCCESS, BUFFER_OVERFLOW):
            raise error_of(self.status)
        return self

    def fields(self, layout: str) -> tuple[Any, ...]:
        return unpack(layout, self.message, HEADER_BYTES)

    def data(self, layout: str = "<2xHI") -> bytes:
        """Give the bytes that it carries. The layout finds their offset and length."""
        offset, length = self.checked().fields(layout)
        return self.message[offset : offset + length]


READ_LAYOUT, IOCTL_LAYOUT = "<2xBxI", "<32xII"


def create(name: str, purpose: Purpose) -> Request:
    """Open an existing file. It takes no lock or lease, so nobody has to wait for us."""
    path, sharing = encode(name), (_EVERY_SHARE_MODE, _OPEN_EXISTING)
    fields = 57, _IMPERSONATION, purpose.access, *sharing, purpose.options, 120, len(path)
    return Request(Command.CREATE, struct.pack("<H2xI16xI4xIIIHH8x", *fields) + (path or b"\0"))


def close(file: bytes = JUST_OPENED, describe: bool = False) -> Request:
    return Request(Command.CLOSE, struct.pack("<HH4x16s", 24, describe * _DESCRIBE_AGAIN, file))


def read(offset: int, size: int, file: bytes = JUST_OPENED) -> Request:
    return Request(Command.READ, struct.pack("<HBxIQ16s17x", 49, 80, size, offset, file), size)


def write(data: bytes, file: bytes) -> Request:
    return Request(Command.WRITE, struct.pack("<HHI8x16s16x", 49, 112, len(data), file) + data)


def control(code: int, data: bytes, file: bytes = JUST_OPENED) -> Request:
    body = struct.pack("<H2xI16sII12xII4x", 57, code, file, 120, len(data), CREDIT_BYTES, 1)
    return Request(Command.IOCTL, body + data)


def query_directory(size: int, name: str = "*", file: bytes = JUST_OPENED) -> Request:
    pattern = encode(name)
    body = struct.pack("<HB5x16sHHI", 33, _WITH_FILE_IDS, file, 96, len(pattern), size)
    return Request(Command.QUERY_DIRECTORY, body + pattern, size)


def change_notify(wanted: int, file: bytes) -> Request:
    body = struct.pack("<HHI16sI4x", 32, _SUBTREE, CREDIT_BYTES, file, wanted)
    return Request(Command.CHANGE_NOTIFY, body)


def _query(kind: int, level: int, size: int, parts: int = 0) -> Request:
    body = struct.pack("<HBBI8xI4x16sx", 41, kind, level, size, parts, JUST_OPENED)
    return Request(Command.QUERY_INFO, body)


QUERY_FILE_ID, QUERY_TAG, QUERY_VOLUME_ID = _query(1, 6, 8), _query(1, 35, 8), _query(2, 8, 64)
QUERY_DESCRIPTOR = _query(3, 0, CREDIT_BYTES, _OWNER_GROUP_AND_DACL)
CLOSE = close()


def unpack(layout: str, data: bytes, offset: int = 0) -> tuple[Any, ...]:
    try:
        return struct.unpack_from(layout, data, offset)
    except struct.error:
        raise malformed() from None


def chained(data: bytes, layout: str, length_at: int) -> Iterator[tuple[str, list[int]]]:
    """Give the name and numbers of each record in a list.

    A record has the offset of the next one, numbers, and a name whose length is one of them.
    """
    offset, head = 0, struct.calcsize(layout)
    while offset < len(data):
        following, *numbers = unpack(layout, data, offset)
        yield decode(data[offset + head : offset + head + numbers.pop(length_at)]), numbers
        offset += following or len(data)


def encode(name: str) -> bytes:
    """Undo `decode`. No server has a name with other bytes that are not UTF-8."""
    with suppress(UnicodeError):
        name = name.encode("utf-8", "surrogateescape").decode("utf-8", "surrogatepass")
    return name.encode("utf-16-le", "surrogatepass")


def decode(name: bytes) -> str:
    r"""Windows allows half a surrogate pair in a name. It is kept as bytes that are not UTF-8.

    >>> encode(decode(b"a\0\0\xd8"))
    b'a\x00\x00\xd8'
    """
    try:
        return name.decode("utf-16-le")
    except UnicodeDecodeError:
        text = name[: len(name) // 2 * 2].decode("utf-16-le", "surrogatepass")
        return text.encode("utf-8", "surrogatepass").decode("utf-8", "surrogateescape")
