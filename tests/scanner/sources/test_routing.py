"""URLs beside local paths, and the credentials for them."""

import os
import pickle
import re
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import keyring
import pytest
from keyring.credentials import SimpleCredential

from dbs.index.address import without_passwords
from scanner import Index, Selection, Settings, UsageError, inspect_files, redact
from scanner.sources import routing
from scanner.sources.credentials import ask_credentials, stored_credentials
from scanner.sources.skipping import Skipping
from scanner.sources.urls import split_url
from tests.scanner.samples import HIGH, LOW


@pytest.fixture
def remote(memory_share, monkeypatch):
    """A share that is reached by its scheme."""
    monkeypatch.setattr(routing, "memory", lambda *_: memory_share.source, raising=False)
    monkeypatch.setitem(routing.SOURCES, "memory", "scanner.sources.routing:memory")
    return memory_share


def test_one_scan_takes_paths_and_urls(remote, local_share, settings, sql):
    remote.write("a.txt", HIGH)
    remote.write("old/b.txt", HIGH)
    local_share.write("c.txt", LOW)
    index = Index(settings.model_copy(update={"exclude": (remote.path("old/"),)}))
    index.scan([remote.root, local_share.root])
    expected = {remote.path("a.txt"): "high", local_share.path("c.txt"): "low"}
    assert dict(sql("SELECT path, level FROM documents")) == expected
    assert {each.path: each.level for each in inspect_files(reversed(expected))} == expected


def test_a_copy_for_a_worker_holds_no_secret_of_the_settings(remote, local_share):
    remote.write("a.txt", "four")
    paths = [remote.path("a.txt"), local_share.path("none"), remote.path("none")]
    with closing(routing.Router(Settings(db="postgresql://audit:hunter2@db/drive"))) as router:
        entries, copy = router.stat(paths), pickle.dumps(router)
    assert [entry and entry.size for entry in entries] == [4, None, None]
    assert b"hunter2" not in copy
    assert pickle.loads(copy).missing(paths) == paths[1:]


def test_a_copy_stays_in_its_folder_whatever_the_original_is_called(remote, settings, tmp_path):
    for name in ("../../up.txt", "a//b.txt", "C:\\x\n.txt"):
        remote.write(name, "Nothing here.")
    out = tmp_path / "deep" / "out"
    copies = [
        each.copy.relative_to(out).as_posix() for each in redact([remote.root], out, settings)
    ]
    assert sorted(copies) == ["C__x_.txt", "_/_/up.txt", "a/_/b.txt"]
    with pytest.raises(UsageError, match="must be a local path"):
        redact([remote.root], Path("memory://server/copies"), settings)


def test_an_unknown_scheme_and_a_missing_extra_are_named(settings, monkeypatch):
    with pytest.raises(UsageError, match="cannot read ftp:// URLs, only local paths") as error:
        Index(settings).scan("ftp://anna:hunter2@files/hr")
    assert "hunter2" not in str(error.value)
    monkeypatch.setitem(routing.SOURCES, "ftp", "no_such_library:Source")
    with pytest.raises(UsageError, match=r"pip install 'drivesift\[ftp\]'"):
        Index(settings).scan("ftp://files/hr")


@pytest.mark.parametrize(
    "login", ["anna:hunter2", "anna:hunter2/x", "a@b.org:hunter2", ":hunter2@"]
)
def test_a_password_in_a_url_is_refused_and_never_repeated(remote, settings, login):
    url = f"memory://{login}@server/share"
    for given in (url, Path(url)):
        with pytest.raises(UsageError, match="must not hold a password") as error:
            Index(settings).scan(given)
        assert "hunter2" not in str(error.value) + without_passwords(f"no such file: {given}")


def test_a_url_keeps_its_port_and_survives_pathlib():
    url = "smb://files:4455/mail/anna@example.org.eml"
    assert str(split_url(Path(url))) == without_passwords(url) == url
    assert Skipping("smb://files", ["hr/old"]).why_folder("smb://files/hr/old")


@pytest.fixture
def file(tmp_path):
    file = tmp_path / "credentials.toml"
    file.write_text('["smb://Files/"]\nuser = "anna"\npassword = "from the file"\n')
    file.chmod(0o600)
    return file


def test_credentials_come_from_the_environment_the_file_or_the_keyring(file, monkeypatch):
    def password(place, user=None):
        found = stored_credentials(place, file, user)
        assert "from the" not in repr(found)
        return found and found.password.get_secret_value()

    assert (password("smb://files"), password("smb://other")) == ("from the file", None)
    monkeypatch.setattr(
        keyring, "get_credential", lambda *_: SimpleCredential("ben", "from the keyring")
    )
    assert password("smb://files", "ben") == password("smb://other") == "from the keyring"
    monkeypatch.setenv("DRIVESIFT_SMB_PASSWORD", "from the environment")
    assert password("smb://files", "anna") == "from the environment"
    assert password("smb://files") == "from the file"


@pytest.mark.skipif(os.name == "nt", reason="it needs modes")
def test_a_credentials_file_must_be_private_and_well_formed(file):
    for text in ('["smb://files"]\npassword = hunter2', '["smb://files"]\nhunter2 = ""'):
        file.write_text(text)
        with pytest.raises(UsageError, match=r"not TOML|two keys") as error:
            stored_credentials("smb://files", file)
        assert "hunter2" not in str(error.value)
    file.chmod(0o640)
    with pytest.raises(UsageError, match="chmod 600"):
        stored_credentials("smb://files", file)


@pytest.mark.skipif(os.name == "nt", reason="it needs a pseudo-terminal")
def test_only_a_terminal_is_asked(monkeypatch):
    assert ask_credentials("smb://files") is None
    keyboard, terminal = os.openpty()
    with open(keyboard, "wb", 0) as keys, open(terminal) as typed:  # noqa: PTH123
        monkeypatch.setattr(sys, "stdin", typed)
        monkeypatch.setattr("getpass.getpass", lambda prompt: prompt)
        keys.write(b"anna\n")
        user, password = ask_credentials("smb://files")
    assert (user, password.get_secret_value()) == ("anna", "Password for anna: ")


@pytest.mark.parametrize("separator", "/\\")
def test_reports_keep_urls_whole_on_any_system(
    remote, local_share, settings, tmp_path, separator, monkeypatch
):
    for name in ("hr/a.txt", "hr/deep/b.txt", "hr2/c.txt"):
        remote.write(name, f"{HIGH} {name}")
    local_share.write("d.txt", HIGH)
    index = Index(settings)
    index.scan([remote.root, local_share.root])
    index.write_report(tmp_path / "all.html")
    for module in ("separators", "path_lists"):
        monkeypatch.setattr(f"dbs.index.{module}.os", SimpleNamespace(sep=separator))
    assert index.breach_scope(remote.path("hr")).files == 2
    assert index.write_report(tmp_path / "hr.html", Selection([remote.path("hr")]))["files"] == 2
    for page in ("all.html", "hr.html"):
        text = (tmp_path / page).read_text("utf-8")
        assert remote.path("hr") in text and not re.search("memory:/(<wbr>)?s", text)
