"""Makes the requests that reading needs, and takes the few fields that it uses from the replies."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from smbprotocol import open as files
from smbprotocol.change_notify import ChangeNotifyFlags, SMB2ChangeNotifyRequest
from smbprotocol.file_info import FileInformationClass, FileSystemInformationClass, InfoType
from smbprotocol.header import NtStatus
from smbprotocol.ioctl import IOCTLFlags, SMB2IOCTLRequest
from smbprotocol.open import CreateOptions, ShareAccess
from smbprotocol.open import FilePipePrinterAccessMask as Mask

from scanner.sources.smb.status import error_of, malformed

HEADER_BYTES = 64
CREDIT_BYTES = 64 * 1024  # one credit pays for so many, and every server takes that size
JUST_OPENED = b"\xff" * 16  # stands for the file that the same compound has opened
READ_LAYOUT, IOCTL_LAYOUT = "<2xBxI", "<32xII"  # of the offset and length of a reply's data

_OWNER_GROUP_AND_DACL = 7
_READ = Mask.FILE_READ_DATA | Mask.FILE_READ_ATTRIBUTES
_EVERY_SHARE_MODE = (
    ShareAccess.FILE_SHARE_READ | ShareAccess.FILE_SHARE_WRITE | ShareAccess.FILE_SHARE_DELETE
)
_AS_BACKUP = CreateOptions.FILE_OPEN_FOR_BACKUP_INTENT  # so Backup Operators can read every file
_NO_RECALL = _AS_BACKUP | CreateOptions.FILE_OPEN_NO_RECALL
_LINK_ITSELF = _NO_RECALL | CreateOptions.FILE_OPEN_REPARSE_POINT


class Purpose(NamedTuple):
    """What a file is opened for. A scan opens only a pipe for writing."""

    access: int
    options: int
    sharing: int = _EVERY_SHARE_MODE
    disposition: int = files.CreateDisposition.FILE_OPEN


FOR_STATUS = Purpose(Mask.FILE_READ_ATTRIBUTES, _LINK_ITSELF)
FOR_DESCRIPTOR = Purpose(Mask.READ_CONTROL, _LINK_ITSELF)
FOR_LISTING = Purpose(_READ, _AS_BACKUP | CreateOptions.FILE_DIRECTORY_FILE)
# Not the link itself, or a deduplicated file would read as zeros. Nobody follows a link for us.
FOR_READING = Purpose(_READ, _NO_RECALL | CreateOptions.FILE_NON_DIRECTORY_FILE)
FOR_READING_AND_DESCRIPTOR = FOR_READING._replace(access=_READ | Mask.READ_CONTROL)
FOR_PIPE = Purpose(Mask.GENERIC_READ | Mask.GENERIC_WRITE, 0)


class Request:
    """Stands for one of the library's requests, which is packed once however often it is sent."""

    def __init__(self, structure: Any, size: int = 1, **fields: object) -> None:
        """`size` is the most bytes that it asks for."""
        for name, value in fields.items():
            structure[name] = value
        self._structure, self.size, self.COMMAND = structure, size, structure.COMMAND
        self._packed: bytes = structure.pack()

    def __getitem__(self, name: str) -> Any:
        return self._structure[name]

    def __len__(self) -> int:
        return len(self._packed)

    def pack(self) -> bytes:
        return self._packed


class Reply(NamedTuple):
    """The library's own replies round times to microseconds, and fail on an impossible date."""

    status: int
    body: bytes

    def checked(self) -> "Reply":
        """Raise the error that its status stands for, if any."""
        if self.status not in (NtStatus.STATUS_SUCCESS, NtStatus.STATUS_BUFFER_OVERFLOW):
            raise error_of(self.status)
        return self

    def fields(self, layout: str) -> tuple[Any, ...]:
        return unpack(layout, self.body)

    def data(self, layout: str = "<2xHI") -> bytes:
        """Give the bytes that it carries. The layout finds their offset and length."""
        offset, length = self.checked().fields(layout)
        return self.body[offset - HEADER_BYTES :][:length]


def create(name: str, purpose: Purpose) -> Request:
    """Open a file. It takes no lock or lease, so nobody has to wait for us."""
    return Request(
        files.SMB2CreateRequest(),
        impersonation_level=files.ImpersonationLevel.Impersonation,
        desired_access=purpose.access,
        share_access=purpose.sharing,
        create_disposition=purpose.disposition,
        create_options=purpose.options,
        buffer_path=encode(name or "\0"),
    )


def close(file: bytes = JUST_OPENED, describe: bool = False) -> Request:
    flags = files.CloseFlags.SMB2_CLOSE_FLAG_POSTQUERY_ATTRIB if describe else 0
    return Request(files.SMB2CloseRequest(), file_id=file, flags=flags)


def read(offset: int, size: int, file: bytes = JUST_OPENED) -> Request:
    return Request(files.SMB2ReadRequest(), size, file_id=file, offset=offset, length=size)


def write(data: bytes, file: bytes, offset: int = 0) -> Request:
    request = files.SMB2WriteRequest()
    return Request(request, file_id=file, offset=offset, length=len(data), buffer=data)


def control(code: int, data: bytes, file: bytes = JUST_OPENED) -> Request:
    return Request(
        SMB2IOCTLRequest(),
        ctl_code=code,
        file_id=file,
        max_output_response=CREDIT_BYTES,
        flags=IOCTLFlags.SMB2_0_IOCTL_IS_FSCTL,
        buffer=data,
    )


def query_directory(size: int, name: str = "*", file: bytes = JUST_OPENED) -> Request:
    return Request(
        files.SMB2QueryDirectoryRequest(),
        size,
        file_information_class=FileInformationClass.FILE_ID_FULL_DIRECTORY_INFORMATION,
        file_id=file,
        output_buffer_length=size,
        buffer=encode(name),
    )


def change_notify(wanted: int, file: bytes) -> Request:
    return Request(
        SMB2ChangeNotifyRequest(),
        flags=ChangeNotifyFlags.SMB2_WATCH_TREE,
        output_buffer_length=CREDIT_BYTES,
        file_id=file,
        completion_filter=wanted,
    )


def query(kind: int, level: int, size: int, parts: int = 0) -> Request:
    return Request(
        files.SMB2QueryInfoRequest(),
        info_type=kind,
        file_info_class=level,
        output_buffer_length=size,
        additional_information=parts,
        file_id=JUST_OPENED,
    )


_FILE, _VOLUME = InfoType.SMB2_0_INFO_FILE, InfoType.SMB2_0_INFO_FILESYSTEM
QUERY_FILE_ID = query(_FILE, FileInformationClass.FILE_INTERNAL_INFORMATION, 8)
QUERY_TAG = query(_FILE, FileInformationClass.FILE_ATTRIBUTE_TAG_INFORMATION, 8)
QUERY_VOLUME_ID = query(_VOLUME, FileSystemInformationClass.FILE_FS_OBJECT_ID_INFORMATION, 64)
QUERY_DESCRIPTOR = query(InfoType.SMB2_0_INFO_SECURITY, 0, CREDIT_BYTES, _OWNER_GROUP_AND_DACL)
CLOSE = close()


def unpack(layout: str, data: bytes, offset: int = 0) -> tuple[Any, ...]:
    try:
        return struct.unpack_from(layout, data, offset)
    except struct.error:
        raise malformed() from None


def chained(data: bytes, layout: str, length_at: int) -> Iterator[tuple[str, list[int]]]:
    """Give the name and numbers of each record in a list.

    A record has the offset of the next one, numbers, and a name whose length is one of them. The
    library takes twenty times as long over a folder's.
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
