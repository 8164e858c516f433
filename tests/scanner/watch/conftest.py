import sys

import pytest

from tests.scanner.watch.daemons import Daemon

# The real command, with shorter pauses, and a priority at which a busy machine does not starve it.
HASTY = """
import os
os.environ["OPENBLAS_NUM_THREADS"] = "1"
from scanner import cli, processes
from scanner.sources import recovery
from scanner.sources.local import listener
from scanner.sync import debounce, polling, watch
from scanner.workers import worker
watch.CHECK_SECONDS = watch.TROUBLE_PAUSE_SECONDS = 0.2
watch.IDLE_PAUSE_SECONDS, debounce.GRACE_SECONDS, worker.NICENESS = 0.05, 1, 0
processes.ENDING_SECONDS, listener.READY_SECONDS, recovery.FIRST_PROBE_SECONDS = 0.2, 2, 1
polling.SHORTEST_REST_SECONDS, polling.REST_BY_CPU, polling.REST_BY_CLOCK = 1, 0, 0
cli.main()
"""


@pytest.fixture
def start(command, drive, tmp_path):
    """Starts a watcher of the drive. `more` is added to its settings."""
    if sys.platform == "win32":
        pytest.skip("needs signals")
    file, started = tmp_path / "settings.toml", []
    stated = file.read_text("utf-8")

    def start(*options, root=drive, more="", is_hasty=True):
        file.write_text(f"{stated}watch.settle = 0.2\n{more}", "utf-8")
        line = command("watch", root, *options)
        if is_hasty:
            line[1:3] = "-c", HASTY
        started.append(Daemon(line, tmp_path / "alerts.jsonl"))
        return started[-1]

    yield start
    for daemon in started:
        daemon.kill()
