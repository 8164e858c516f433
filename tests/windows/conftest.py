import os
import subprocess
import sys

import pytest


@pytest.fixture
def home(tmp_path):
    """A folder that everyone can read, whose name no Windows code page can spell."""
    (home := tmp_path / "Jiří 田中").mkdir()
    (home / "temp").mkdir()
    return home


@pytest.fixture
def drive(home):
    (drive := home / "Sdílené 共有").mkdir()
    return drive


@pytest.fixture
def printed(tmp_path):
    """The file to which commands' output and errors are redirected."""
    return tmp_path / "printed"


@pytest.fixture
def start(home, printed):
    """Starts the installed command, with its settings, index, key and temporary files at home."""
    settings = home / "nastavení.toml"
    settings.write_text(
        f"db = '{home / 'index.db'}'\nkey_file = '{home / 'klíč'}'\nworkers = 1\n", "utf-8"
    )
    environment = os.environ | dict.fromkeys(("TEMP", "TMP", "TMPDIR"), str(home / "temp"))
    started = []

    def start(name, *rest, stdout=None):
        command = [sys.executable, "-m", "scanner", name, "--settings", settings, *rest]
        with printed.open("wb") as out:
            streams = {"stdin": subprocess.PIPE, "stdout": stdout or out, "stderr": out}
            started.append(subprocess.Popen(command, cwd=home, env=environment, **streams))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def drivesift(start, printed):
    """Runs a command, and gives what it printed, which must be UTF-8."""

    def run(*arguments, stdin="", status=0):
        process = start(*arguments)
        process.communicate(stdin.encode(), timeout=90)
        output = printed.read_bytes()
        assert process.returncode == status, output.decode(errors="replace")
        return output.decode()

    return run
