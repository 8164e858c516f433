"""Asks about and takes away permissions, on POSIX and on Windows."""

import os
import sys
from contextlib import contextmanager

import pytest

if sys.platform == "win32":
    import win32security

    from scanner.sources.audience import Exposure
    from scanner.sources.local import windows_acls

    def is_private(path):
        return windows_acls.descriptor(str(path)).audience().exposure == Exposure.OWNER

    def set_acl(path, acl):
        descriptor = win32security.ConvertStringSecurityDescriptorToSecurityDescriptor(acl, 1)
        win32security.SetFileSecurity(
            str(path), win32security.DACL_SECURITY_INFORMATION, descriptor
        )

else:

    def is_private(path):
        return path.stat().st_mode & 0o077 == 0


@contextmanager
def unwritable(folder):
    if sys.platform == "win32":
        set_acl(folder, "D:P(A;;FRFX;;;WD)")
    elif os.geteuid() == 0:
        pytest.skip("root may write anywhere")
    else:
        folder.chmod(0o555)
    try:
        yield folder
    finally:
        set_acl(folder, "D:P(A;;FA;;;WD)") if sys.platform == "win32" else folder.chmod(0o755)
