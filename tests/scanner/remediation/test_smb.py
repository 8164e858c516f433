"""What only a server has: inherited ACLs, share modes, and connections that are lost."""

import os
from contextlib import closing

import pytest
import smbclient

from scanner.remediation.smb import SmbWriter
from tests.scanner.remediation.shares import files_in, outcomes, quarantined, reasons, snapshot
from tests.scanner.samples import HIGH
from tests.scanner.sources.samba import ALLOW, FULL, INHERITED_BY_ALL, READ, SmbShare, running_samba


def can_read(share, name, user):
    try:
        share.samba.call(smbclient.open_file, f"{share.folder}/{name}", user=user).close()
    except Exception as error:
        assert "0xc0000022" in str(error)
        return False
    return True


def test_inherited_readers_lose_access_and_get_it_back(smb_share, index, fixed):
    share, samba = smb_share, smb_share.samba
    rights = {"auditor": FULL, "anna": FULL, "admin": FULL, "staff": READ}
    samba.set_acl(share.folder, [(ALLOW, *each, INHERITED_BY_ALL) for each in rights.items()])
    samba.write(f"{share.folder}/a.txt", HIGH, user="anna")
    with samba.call(smbclient.open_file, f"{share.folder}/a.txt", mode="ab", share_access="rwd"):
        index.scan(share.root)
        assert "someone has it open" in reasons(fixed("quarantine", share.root))["a.txt"]
    before = snapshot(share)

    fixed("restrict", share.root)
    assert [can_read(share, "a.txt", user) for user in ("anna", "boris")] == [True, False]
    fixed("quarantine", share.root)
    assert can_read(share, "Quarantined files (fix 3).txt", "boris")
    for path in quarantined(share.disk):
        assert not can_read(share, path.relative_to(share.disk), "anna")
    index.undo_fix(3)
    index.undo_fix(2)
    assert snapshot(share) == before
    assert can_read(share, "a.txt", "boris")


@pytest.mark.skipif(os.geteuid() != 0, reason="the server must give files their real owners")
def test_a_server_with_unix_modes_keeps_them_and_a_files_streams(
    smb_login, index, scanned, fixed, monkeypatch
):
    monkeypatch.setenv("DRIVESIFT_SMB_USER", "admin")
    with running_samba({"data": "vfs objects = streams_xattr\ninherit owner = no"}) as samba:
        share = SmbShare(samba, index.settings)
        with closing(share.source):
            scanned(share, {"é 😀/a.txt": HIGH, "é 😀/a.txt:origin": "scanner 3"})
            before = snapshot(share)
            assert "scanner 3" in str(before)
            assert outcomes(fixed("quarantine", share.root)) == {"a.txt": "fixed"}
            assert quarantined(share.disk)[0].parent.stat().st_mode & 0o007 == 0
            index.undo_fix(1)
            assert snapshot(share) == before


def test_an_account_that_can_only_read_is_told_so(smb_share, index, scanned):
    entries = [(ALLOW, "admin", FULL, INHERITED_BY_ALL), (ALLOW, "staff", READ, INHERITED_BY_ALL)]
    smb_share.samba.set_acl(smb_share.folder, entries)
    scanned(smb_share, {"a.txt": HIGH})
    assert "read-only" in reasons(index.plan_fix("quarantine", smb_share.root))["a.txt"]
    assert "may not change" in reasons(index.plan_fix("restrict", smb_share.root))["a.txt"]


def test_a_rerun_finishes_after_a_lost_answer(smb_share, index, scanned, fixed, monkeypatch):
    scanned(smb_share, {"a.txt": HIGH, "b.txt": HIGH})
    move = SmbWriter.move

    def move_and_hang_up(writer, path, to):
        move(writer, path, to)
        handle = writer._client.pipe(to, "lsarpc")
        writer._client.servers.close()
        handle.read()

    with monkeypatch.context() as patch:
        patch.setattr(SmbWriter, "move", move_and_hang_up)
        with pytest.raises(OSError, match="fix 1 is unfinished: the connection"):
            fixed("quarantine", smb_share.root)
    assert files_in(smb_share.disk).keys() == {"b.txt"}
    assert "fix 1 of it is unfinished" in str(reasons(index.plan_fix("restrict", smb_share.root)))
    fix = fixed("quarantine", smb_share.root)
    assert (fix.number, outcomes(fix)) == (1, {"a.txt": "fixed", "b.txt": "fixed"})
