"""Turns the statuses with which a server answers into the system's errors."""

import errno

WRONG_PASSWORD = frozenset({0xC000_0064, 0xC000_006A, 0xC000_006D})
# The share was closed, or the session was ended or has expired.
DISCONNECTED = frozenset({0xC000_00C9, 0xC000_0203, 0xC000_035C})

_NOT_FOUND = errno.ENOENT, "no such file or folder"
_ERRORS = {
    0x8000_002D: (errno.ELOOP, "it is behind a link, which is not followed"),
    0xC000_000F: _NOT_FOUND,
    0xC000_0022: (errno.EACCES, "access is denied"),
    0xC000_0033: (errno.EINVAL, "the server does not allow such a name"),
    0xC000_0034: _NOT_FOUND,
    0xC000_0035: (errno.EEXIST, "the name is taken"),
    0xC000_003A: _NOT_FOUND,
    0xC000_0043: (errno.EBUSY, "someone has it open, and shares it with nobody"),
    0xC000_0044: (errno.EDQUOT, "a disk quota is used up"),
    0xC000_0054: (errno.EBUSY, "someone has locked a part of it"),
    0xC000_0056: _NOT_FOUND,  # it is deleted as soon as it is closed
    0xC000_005E: (errno.EAGAIN, "the server cannot reach a domain controller"),
    0xC000_006E: (errno.EACCES, "the account is restricted"),
    0xC000_006F: (errno.EACCES, "the account may not log in at this hour"),
    0xC000_0070: (errno.EACCES, "the account may not log in from this machine"),
    0xC000_0071: (errno.EACCES, "the password has expired"),
    0xC000_0072: (errno.EACCES, "the account is disabled"),
    0xC000_007F: (errno.ENOSPC, "the server's disk is full"),
    0xC000_00A2: (errno.EROFS, "the share is read-only"),
    0xC000_00BA: (errno.EISDIR, "it is a folder"),
    0xC000_00BB: (errno.ENOTSUP, "the server does not support it"),
    0xC000_00CC: (errno.ENODEV, "the server has no such share"),
    0xC000_00D0: (errno.EAGAIN, "the server takes no more connections"),
    0xC000_00D4: (errno.EXDEV, "it is on another of the server's disks"),
    0xC000_0103: (errno.ENOTDIR, "it is not a folder"),
    0xC000_0133: (errno.EACCES, "its clock differs too much from this machine's"),
    0xC000_015B: (errno.EACCES, "the account may not log in over the network"),
    0xC000_0193: (errno.EACCES, "the account has expired"),
    0xC000_0224: (errno.EACCES, "the password must be changed first"),
    0xC000_0234: (errno.EACCES, "the account is locked"),
    0xC000_0418: (errno.EACCES, "it takes no NTLM: give no password, and use a Kerberos ticket"),
} | dict.fromkeys(WRONG_PASSWORD, (errno.EACCES, "the user or password is wrong"))


def error_of(status: int) -> OSError:
    """Give the error for a status, of the class that the system would raise.

    >>> error_of(0xC0000034), error_of(0xC0000001).strerror
    (FileNotFoundError(2, 'no such file or folder'), 'the server reports error 0xC0000001')
    """
    return OSError(*_ERRORS.get(status, (errno.EIO, f"the server reports error 0x{status:08X}")))


def malformed() -> OSError:
    return OSError(errno.EPROTO, "the answer is not valid SMB 2 or 3")
