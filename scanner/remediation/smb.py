"""Implements the write interface for an SMB server.

A change is sent on a handle, which ends with its connection, so it is never sent twice.
"""

import errno
import struct
from collections.abc import Iterable
from contextlib import closing, suppress

from smbprotocol.file_info import FileInformationClass as Class
from smbprotocol.file_info import InfoType
from smbprotocol.open import CreateDisposition, ShareAccess, SMB2FlushRequest, SMB2SetInfoRequest
from smbprotocol.open import CreateOptions as Option
from smbprotocol.open import FilePipePrinterAccessMask as Mask

from scanner.remediation.writer import NOT_PRIVATE, Status, Writer
from scanner.sources.access import descriptors
from scanner.sources.access.descriptors import ALLOW, DENY, Ace, Descriptor
from scanner.sources.audience import Exposure
from scanner.sources.smb import messages
from scanner.sources.smb.accounts import own_sid
from scanner.sources.smb.client import Handle
from scanner.sources.smb.entries import SURELY_NO_FILE, info_in
from scanner.sources.smb.files import SmbFile
from scanner.sources.smb.messages import CLOSE, FOR_STATUS, Purpose, Request
from scanner.sources.smb.source import SmbSource
from scanner.sources.smb.url_spelling import parts_of

READ, MODIFY, FULL = 0x0012_0089, 0x0013_019F, 0x001F_01FF  # an entry's rights
INHERITED_BY_ALL = 3  # its flags
SYSTEM = "S-1-5-18"
OWNER, ACL = 1, 4  # the parts of a descriptor
SELF_RELATIVE_AND_PROTECTED = 0x9004  # its flags
AUTO_INHERITED, KEEP_AUTO_INHERITED = 0x0400, 0x0100
NORMAL_ATTRIBUTES = struct.pack("<32xI4x", 0x80)

TO_DESCRIBE = FOR_STATUS._replace(access=Mask.FILE_READ_ATTRIBUTES | Mask.READ_CONTROL)
TO_SET_ACL = FOR_STATUS._replace(access=Mask.WRITE_DAC)
TO_SET_OWNER = FOR_STATUS._replace(access=Mask.WRITE_OWNER)
TO_SET_ATTRIBUTES = FOR_STATUS._replace(access=Mask.FILE_WRITE_ATTRIBUTES)
# The server refuses this while anyone has the file open for writing.
TO_MOVE = FOR_STATUS._replace(
    access=Mask.DELETE, sharing=ShareAccess.FILE_SHARE_READ | ShareAccess.FILE_SHARE_DELETE
)
TO_ADD_FILES = Purpose(Mask.FILE_WRITE_DATA, Option.FILE_DIRECTORY_FILE)
TO_CREATE = Purpose(
    Mask.FILE_WRITE_DATA, Option.FILE_NON_DIRECTORY_FILE, disposition=CreateDisposition.FILE_CREATE
)
TO_CREATE_FOLDER = Purpose(
    Mask.FILE_READ_ATTRIBUTES, Option.FILE_DIRECTORY_FILE, disposition=CreateDisposition.FILE_CREATE
)
QUERY_NAMES = messages.query(InfoType.SMB2_0_INFO_FILE, Class.FILE_STANDARD_INFORMATION, 24)


class SmbWriter(Writer):
    """Its permissions are security descriptors, in hexadecimal. A user's file keeps its owner."""

    def __init__(self, source: SmbSource, server: str) -> None:
        self._source, self._client = source, source.client
        self._sid = own_sid(self._client, source.resolve(server))
        self.account = self._sid.rpartition("-")[2]

    def status(self, path: str) -> Status | None:
        queries = messages.QUERY_TAG, QUERY_NAMES, messages.QUERY_DESCRIPTOR, CLOSE
        try:
            opened, tag, names, security, _ = self._client.begin(
                path, TO_DESCRIBE, *queries
            ).replies()
        except OSError as error:
            if error.errno in SURELY_NO_FILE:
                return None
            raise
        info = info_in(opened, messages.unpack("<4xI", tag.data())[0])
        entry = info.entry(path)
        return Status(
            entry._replace(version="") if info.is_folder or info.is_link else entry,
            messages.unpack("<16xI", names.data())[0],
            security.data().hex(),
        )

    def open(self, path: str) -> SmbFile:
        return self._source.open(path)

    def volume(self, folder: str) -> object:
        if not parts_of(folder)[1]:
            return None
        self._try(folder, FOR_STATUS)  # which learns of any DFS link
        return parts_of(self._client.target(folder))[:2]

    def check_writable(self, folder: str) -> None:
        self._try(folder, TO_ADD_FILES, "its folder is read-only to this account")

    def check_movable(self, file: Status) -> None:
        to_delete = FOR_STATUS._replace(access=Mask.DELETE)
        self._try(file.entry.path, to_delete, "this account may not move it")

    def check_permissions_settable(self, file: Status) -> None:
        self._try(file.entry.path, TO_SET_ACL, "this account may not change its permissions")

    def restricted(self, permissions: str) -> str:
        owner, entries = _parsed(permissions)
        kept = [
            entry._replace(flags=0)
            for entry in entries or ()
            if entry.type == DENY or (entry.type == ALLOW and _admits_only(entry.sid, owner))
        ]
        if _admits_only(owner, owner) and not any(entry.sid == owner for entry in kept):
            kept.append(Ace(ALLOW, 0, MODIFY, owner))
        # Without this, the file could not be scanned or its restriction undone.
        return _packed(owner, [*kept, *[Ace(ALLOW, 0, FULL, self._sid)] * (owner != self._sid)])

    def sealed(self, file: Status) -> str | None:
        """Windows lets anyone pass through a closed folder, if they know the file's random name."""
        if _is_from_unix_mode(file.permissions):  # then the server's kernel guards the folder
            return None
        owner = _parsed(file.permissions).owner
        with suppress(PermissionError):
            self.check_permissions_settable(file)
            no_owner_rights = Ace(ALLOW, 0, Mask.READ_CONTROL, descriptors.OWNER_RIGHTS)
            return _packed(owner, [Ace(ALLOW, 0, FULL, self._sid), no_owner_rights])
        return None

    def are_alike(self, permissions: str, others: str) -> bool:
        one, other = _parsed(permissions), _parsed(others)
        return (one.owner, one.audience()) == (other.owner, other.audience())

    def set_permissions(self, file: Status, permissions: str) -> None:
        with closing(self._client.open(file.entry.path, TO_SET_ACL)) as opened:
            _set_security(opened, ACL, permissions)

    def create_private_folder(self, path: str) -> None:
        with suppress(OSError):  # if it is empty, a run may have been killed before it closed it
            self.delete_folder(path)
        with suppress(FileExistsError):
            self._try(path, TO_CREATE_FOLDER)
            private = _packed(self._sid, [Ace(ALLOW, INHERITED_BY_ALL, FULL, self._sid)])
            self._set_owner_and_acl(path, private)

    def check_private(self, folder: str) -> None:
        """What an administrator creates may belong to the administrators' group."""
        owner, entries = _parsed(self._client.begin_descriptor(folder).replies()[1].data().hex())
        audience = Descriptor(self._sid, entries).audience()
        if not _admits_only(owner, self._sid) or audience.exposure != Exposure.OWNER:
            raise PermissionError(errno.EACCES, NOT_PRIVATE)

    def create(self, path: str, content: Iterable[bytes]) -> None:
        with closing(self._client.open(path, TO_CREATE)) as file:
            offset = 0
            for block in content:
                for start in range(0, len(block), messages.CREDIT_BYTES):
                    part = block[start : start + messages.CREDIT_BYTES]
                    reply = file.ask(messages.write(part, file.id, offset)).checked()
                    if reply.fields("<4xI")[0] < len(part):
                        raise OSError(errno.ENOSPC, "the server's disk is full")
                    offset += len(part)
            file.ask(Request(SMB2FlushRequest(), file_id=file.id)).checked()

    def share(self, path: str, like: Status | None) -> None:
        entries = [Ace(ALLOW, 0, FULL, self._sid), Ace(ALLOW, 0, READ, descriptors.WORLD)]
        self._set_owner_and_acl(path, like.permissions if like else _packed(self._sid, entries))

    def move(self, path: str, to: str) -> None:
        with closing(self._client.open(path, TO_MOVE)) as file:
            name = messages.encode(parts_of(self._client.target(to))[2].replace("/", "\\"))
            no_replacing = struct.pack("<16xI", len(name))
            _set(file, Class.FILE_RENAME_INFORMATION, (no_replacing + name).ljust(24, b"\0"))

    def sync(self, folder: str) -> None:
        """Do nothing: SMB leaves this to the server."""

    def delete(self, path: str) -> None:
        with suppress(FileNotFoundError):
            with (
                suppress(PermissionError),
                closing(self._client.open(path, TO_SET_ATTRIBUTES)) as f,
            ):
                _set(f, Class.FILE_BASIC_INFORMATION, NORMAL_ATTRIBUTES)  # it may be read-only
            self.delete_folder(path)

    def delete_folder(self, path: str) -> None:
        with closing(self._client.open(path, TO_MOVE)) as file:
            _set(file, Class.FILE_DISPOSITION_INFORMATION, b"\1")

    def _try(self, path: str, purpose: Purpose, refusal: str = "access is denied") -> None:
        try:
            self._client.begin(path, purpose, CLOSE).replies()
        except PermissionError:
            raise PermissionError(errno.EACCES, refusal) from None

    def _set_owner_and_acl(self, path: str, permissions: str) -> None:
        """The owner stays if the server says so: only an administrator can give a file away."""
        with closing(self._client.open(path, TO_SET_ACL)) as file:  # a new owner might refuse it
            with suppress(OSError), closing(self._client.open(path, TO_SET_OWNER)) as again:
                _set_security(again, OWNER, permissions)
            _set_security(file, ACL, permissions)


def _set(file: Handle, level: int, data: bytes) -> None:
    fields = {"info_type": InfoType.SMB2_0_INFO_FILE, "file_info_class": level}
    file.ask(Request(SMB2SetInfoRequest(), 1, file_id=file.id, buffer=data, **fields)).checked()


def _set_security(file: Handle, part: int, permissions: str) -> None:
    data = bytearray.fromhex(permissions)
    if (flags := int.from_bytes(data[2:4], "little")) & AUTO_INHERITED:
        data[2:4] = (flags | KEEP_AUTO_INHERITED).to_bytes(2, "little")
    fields = {"info_type": InfoType.SMB2_0_INFO_SECURITY, "additional_information": part}
    request = Request(SMB2SetInfoRequest(), 1, file_id=file.id, buffer=bytes(data), **fields)
    file.ask(request).checked()


def _admits_only(sid: str, owner: str) -> bool:
    """Tell whether an entry for this SID admits nobody but the owner and administrators."""
    audience = Descriptor(owner, [Ace(ALLOW, 0, FULL, sid)]).audience()
    return bool(sid) and audience.exposure == Exposure.OWNER


def _is_from_unix_mode(permissions: str) -> bool:
    """Tell whether Samba has made up an ACL, which then names the owner, the group and everyone."""
    (owner, entries), data = _parsed(permissions), bytes.fromhex(permissions)
    flags, group_at = struct.unpack_from("<2xH4xI", data)
    if flags != SELF_RELATIVE_AND_PROTECTED or not group_at:
        return False
    named = {entry.sid for entry in entries or ()}
    in_a_mode = {owner, descriptors.sid_at(data, group_at), descriptors.WORLD}
    return in_a_mode <= named and SYSTEM not in named


def _parsed(permissions: str) -> Descriptor:
    try:
        return descriptors.parse(bytes.fromhex(permissions))
    except ValueError as error:
        raise OSError(errno.EPROTO, str(error)) from None


def _packed(owner: str, entries: list[Ace]) -> str:
    """Make a descriptor whose ACL inherits nothing."""
    packed = b"".join(
        struct.pack("<BBHI", kind, flags, 8 + len(_sid(sid)), rights) + _sid(sid)
        for kind, flags, rights, sid in entries
    )
    acl = struct.pack("<BxHHxx", 2, 8 + len(packed), len(entries)) + packed
    owner_at = 20 + len(acl) if owner else 0
    head = struct.pack("<BxHI8xI", 1, SELF_RELATIVE_AND_PROTECTED, owner_at, 20)
    return (head + acl + (_sid(owner) if owner else b"")).hex()


def _sid(text: str) -> bytes:
    authority, *parts = map(int, text.split("-")[2:])
    return struct.pack(">BB2xI", 1, len(parts), authority) + struct.pack(f"<{len(parts)}I", *parts)
