import sys

import pytest

from tests.scanner.watch.daemons import Daemon


@pytest.fixture
def start(command, drive, tmp_path):
    """Starts a watcher of the drive. `more` is added to its settings."""
    if sys.platform == "win32":
        pytest.skip("needs signals")
    file, started = tmp_path / "settings.toml", []
    stated = file.read_text("utf-8")

    def start(*options, root=drive, more=""):
        file.write_text(f"{stated}watch.settle = 0.2\n{more}", "utf-8")
        started.append(Daemon(command("watch", root, *options), tmp_path / "alerts.jsonl"))
        return started[-1]

    yield start
    for daemon in started:
        daemon.kill()
