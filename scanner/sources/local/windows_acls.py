"""Gets security descriptors and accounts' names from Windows, or from Linux's SMB client."""

import os
import sys
from functools import cache

from dbs.index.records import AccountKind
from scanner.sources.access.descriptors import Descriptor, parse
from scanner.sources.access.directory import Account


def descriptor(path: str) -> Descriptor:
    """Read a file's owner and ACL. This raises `OSError` or `ValueError`."""
    return parse(_descriptor(path))


if sys.platform == "win32":
    import win32security

    from extractors.disk import unlimited

    def _descriptor(path: str) -> bytes:
        wanted = win32security.OWNER_SECURITY_INFORMATION | win32security.DACL_SECURITY_INFORMATION
        try:
            return bytes(memoryview(win32security.GetFileSecurity(unlimited(path), wanted)))
        except win32security.error as error:
            raise OSError(error.strerror) from None

    @cache
    def account(sid: str) -> Account:
        """Name an account as DOMAIN\\name, or by its SID where that has no name."""
        try:
            name, domain, use = win32security.LookupAccountSid(
                None, win32security.ConvertStringSidToSid(sid)
            )
        except win32security.error:
            return Account(sid, AccountKind.UNKNOWN)
        kind = AccountKind.USER if use == win32security.SidTypeUser else AccountKind.GROUP
        return Account(f"{domain}\\{name}" if domain else name, kind)

else:

    def _descriptor(path: str) -> bytes:
        return os.getxattr(path, "system.cifs_acl", follow_symlinks=False)

    @cache
    def account(sid: str) -> Account:
        return Account(sid, AccountKind.UNKNOWN)
