import os
import subprocess
import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from dbs.index import roots
from scanner import Settings, scan
from scanner.alerts.messages import summarise
from scanner.cli import main
from scanner.database import keyed_index
from tests.indexes import plain_sql, spelt_out
from tests.scanner.scripts import scripted_extract


@pytest.fixture
def drive(tmp_path):
    (tmp_path / "drive").mkdir()
    return (tmp_path / "drive").resolve()


@pytest.fixture
def settings(tmp_path, db):
    return Settings(db=db, key_file=tmp_path / "state/key", workers=1)


@pytest.fixture
def sql(settings):
    return partial(plain_sql, settings.db)


@pytest.fixture
def levels(sql):
    return lambda: {
        Path(path).name: level for path, level in sql("SELECT path, level FROM documents")
    }


@pytest.fixture
def command(tmp_path, settings):
    """The command line of a real process, with settings that name the test's own index."""
    file = tmp_path / "settings.toml"
    file.write_text(
        f"db = '{spelt_out(settings.db)}'\nkey_file = '{settings.key_file}'\nworkers = 1\n", "utf-8"
    )
    return lambda name, *rest: [
        sys.executable,
        "-m",
        "scanner",
        *name.split(),
        "--settings",
        str(file),
        *map(str, rest),
    ]


@pytest.fixture
def drivesift(command):
    def run(*arguments, stdin=""):
        return subprocess.run(
            command(*arguments), input=stdin, capture_output=True, encoding="utf-8", timeout=120
        )

    return run


@pytest.fixture
def scripted(monkeypatch):
    monkeypatch.setattr("scanner.reading.opening.extract", scripted_extract)
    monkeypatch.setattr("scanner.reading.ocr_pass.installed_extras", lambda: {"ocr"})


@pytest.fixture
def outcomes(sql):
    return lambda: sql("SELECT status, level, reason FROM documents ORDER BY path")


@pytest.fixture
def ask(command, monkeypatch, capsys):
    """Runs a command in this process, which spares a start. Gives its exit status and output."""

    def ask(name, *rest):
        monkeypatch.setattr(sys, "argv", command(name, *rest)[2:])
        status = 0
        try:
            main()
        except SystemExit as stop:
            status = stop.code
        return status, "".join(capsys.readouterr())

    return ask


@pytest.fixture
def open_drive():
    """A drive that everyone can enter, as pytest's own folders are closed to others."""
    if sys.platform != "linux":
        pytest.skip("needs Linux's permissions")
    umask = os.umask(0o022)
    with TemporaryDirectory(dir="/tmp") as name:
        Path(name).chmod(0o755)
        yield Path(name).resolve()
    os.umask(umask)


@pytest.fixture(scope="session")
def samba():
    from tests.scanner.sources.samba import running_samba

    with running_samba({"data": ""}) as server:
        yield server


@pytest.fixture
def smb_login(monkeypatch, tmp_path):
    """Drivesift logs in as an ordinary user."""
    from tests.scanner.sources.samba import PASSWORD

    monkeypatch.setenv("TMPDIR", str(tmp_path))  # where a killed watcher leaves its login lock
    monkeypatch.setenv("DRIVESIFT_SMB_USER", "auditor")
    monkeypatch.setenv("DRIVESIFT_SMB_PASSWORD", PASSWORD)


@pytest.fixture
def smb_share(samba, smb_login, settings):
    """A new folder on the session's Samba."""
    from tests.scanner.sources.samba import SmbShare

    share = SmbShare(samba, settings)
    with closing(share.source):
        yield share


@pytest.fixture
def watched(settings):
    """Scans a root and notes it as a watcher does. From then on, scans raise alerts."""

    def watched(root):
        scan(root, settings)
        with keyed_index(settings) as (engine, _), engine.begin() as connection:
            roots.add_watch(connection, str(root))
            summarise(connection, str(root))

    return watched
