"""Logins on a real Samba, which counts the wrong passwords."""

import pickle
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from scanner import scan
from scanner.errors import UsageError
from tests.scanner.drives import OnPlanned, changed, write
from tests.scanner.samples import HIGH
from tests.scanner.sources.samba import HOST, PASSWORD, PROGRAMS, free_port

NEW = "another-pa55word"


def wrong_passwords(samba):
    return int(re.search(r"Bad password count +: (\d+)", samba.run("pdbedit", "-v", "auditor"))[1])


@pytest.fixture
def counting(new_samba):
    samba = new_samba()
    samba.run("pdbedit", "--account-policy", "bad lockout attempt", "--value", "100")
    write(samba.disk, {f"data/{number}.txt": HIGH for number in range(20)})
    return samba


def test_a_wrong_password_is_tried_once(counting, ask, monkeypatch):
    monkeypatch.setenv("DRIVESIFT_SMB_PASSWORD", NEW)
    said = (
        f"drivesift: cannot log in to {counting.url()} as auditor: the user or password is wrong\n"
    )
    urls = counting.url("data/1.txt"), counting.url("data/2.txt")
    for attempts, command in enumerate([["scan", "--workers=8"], ["inspect"]], 1):
        assert ask(*command, *urls) == (2, said)
        assert wrong_passwords(counting) == attempts


def test_a_password_that_changes_before_the_workers_start_is_tried_once(counting, settings, rows):
    progress = OnPlanned(partial(counting.set_password, "auditor", NEW))
    summary = scan(counting.url("data"), changed(settings, workers=4), progress)
    assert "the user or password is wrong" in summary.outages[counting.url("data")]
    assert (wrong_passwords(counting), list(rows().values())) == (1, [("failed", None)] * 20)
    stored = b"".join(file.read_bytes() for file in settings.db.parent.glob("index.db*"))
    assert b"data/1.txt" in stored and PASSWORD.encode() not in stored


def test_copies_of_a_source_share_one_attempt(counting, connected):
    source, url = connected(counting.url("data")), counting.url("data/1.txt")
    copies = [pickle.loads(pickle.dumps(source)) for _ in range(8)]
    counting.set_password("auditor", NEW)
    with ThreadPoolExecutor(len(copies)) as threads:
        errors = [each.exception() for each in [threads.submit(c.open, url) for c in copies]]
    assert {type(error) for error in errors} == {PermissionError}
    assert wrong_passwords(counting) == 1


def test_a_guest_gets_in_only_by_that_name(new_samba, connected, monkeypatch):
    samba = new_samba({"data": "guest ok = yes"}, "map to guest = bad user")
    monkeypatch.setenv("DRIVESIFT_SMB_USER", "audtior")
    with pytest.raises(UsageError, match="as audtior: it does not know the user"):
        connected(samba.url("data"))
    monkeypatch.delenv("DRIVESIFT_SMB_PASSWORD")
    monkeypatch.setenv("KRB5CCNAME", str(samba.folder / "no ticket"))
    with pytest.raises(UsageError, match=f"needs a login: .* smb://guest@{HOST}"):
        connected(samba.url("data"))
    assert connected(samba.url("data").replace("://", "://guest@")).folder(samba.url("data"))[0]


KERBEROS = """
[libdefaults]
default_realm = EXAMPLE.TEST
dns_lookup_kdc = false
dns_canonicalize_hostname = false
rdns = false
qualify_shortname = ""
[realms]
EXAMPLE.TEST = {{
  kdc = {address}
  kdc_listen = {address}
  kdc_tcp_listen = {address}
  database_name = {folder}/realm
  disable_pac = true
  key_stash_file = {folder}/stash
}}
"""


@pytest.mark.skipif(not shutil.which("kadmin.local", path=PROGRAMS), reason="needs MIT's Kerberos")
def test_a_kerberos_ticket_needs_no_password(new_samba, settings, rows, tmp_path, monkeypatch):
    pytest.importorskip("gssapi")
    file = tmp_path / "krb5.conf"
    file.write_text(KERBEROS.format(address=f"{HOST}:{free_port()}", folder=tmp_path))
    monkeypatch.delenv("DRIVESIFT_SMB_PASSWORD")
    variables = {"KRB5_CONFIG": file, "KRB5_KDC_PROFILE": file, "KRB5RCACHETYPE": "none"}
    variables |= {"KRB5CCNAME": tmp_path / "tickets", "PATH": PROGRAMS}
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    run = partial(subprocess.run, check=True, capture_output=True)
    run(["kdb5_util", "create", "-s", "-P", NEW])
    keys = {"auditor": tmp_path / "user.keytab", "cifs/localhost": tmp_path / "server.keytab"}
    for name, keytab in keys.items():
        run(["kadmin.local", "add_principal", "-randkey", name])
        run(["kadmin.local", "ktadd", "-k", keytab, name])
    monkeypatch.setenv("KRB5_CLIENT_KTNAME", str(keys["auditor"]))  # which takes kinit's place
    samba = new_samba(
        settings="realm = EXAMPLE.TEST\nntlm auth = disabled\nkerberos method = dedicated keytab\n"
        f"dedicated keytab file = {keys['cifs/localhost']}"
    )
    write(samba.disk, {"data/a.txt": HIGH})
    with subprocess.Popen(["krb5kdc", "-n"], stderr=subprocess.PIPE) as centre:
        try:
            centre.stderr.readline()  # it says that it is starting once it listens
            scan(samba.url("data").replace(HOST, "localhost"), settings)
        finally:
            centre.kill()
    assert rows() == {"data/a.txt": ("scanned", "high")}
