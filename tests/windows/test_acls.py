"""The ACL that Windows is asked for. Wine cannot give it back, since it makes a Unix mode of it."""

import pytest
import win32api
import win32file
import win32security

from dbs.private_files import create_file, create_folder
from scanner.sources.access.descriptors import ALLOW, Ace, parse

FULL_CONTROL, INHERITED_BY_ALL_BELOW, OWNER_RIGHTS = 0x1F_01FF, 0x03, "S-1-3-4"


@pytest.mark.parametrize(
    ("create", "call", "flags"),
    [(create_file, "CreateFile", 0), (create_folder, "CreateDirectoryW", INHERITED_BY_ALL_BELOW)],
)
def test_the_creating_call_names_the_owner_alone(create, call, flags, home, monkeypatch):
    real, given = getattr(win32file, call), []
    monkeypatch.setattr(win32file, call, lambda *all: given.extend(all) or real(*all))
    create(home / "new")
    [asked] = [each.SECURITY_DESCRIPTOR for each in given if hasattr(each, "SECURITY_DESCRIPTOR")]
    user, *_ = win32security.LookupAccountName(None, win32api.GetUserName())
    sids = win32security.ConvertSidToStringSid(user), OWNER_RIGHTS
    assert parse(bytes(memoryview(asked)))[1] == [
        Ace(ALLOW, flags, FULL_CONTROL, sid) for sid in sids
    ]
    assert asked.GetSecurityDescriptorControl()[0] & win32security.SE_DACL_PROTECTED
