"""A scheduler and workers on loopback, started by Dask's own commands."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

CHECKOUT = Path(__file__).parents[3]
DASK = Path(sys.executable).with_name("dask")
NO_DASHBOARD = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    """Its logs are as detailed as Dask makes them."""

    def __init__(self, folder, *options, **environment):
        self.folder, self._processes = folder, []
        self._environment = os.environ | {
            "PYTHONPATH": str(CHECKOUT),
            "DASK_TEMPORARY_DIRECTORY": str(folder),
            "DASK_LOGGING__DISTRIBUTED": "debug",
            **environment,
        }
        file = folder / "scheduler.json"
        listening = ["--host", "127.0.0.1", "--port", "0", "--scheduler-file", file]
        self.scheduler = self._start("scheduler", *listening, *options)
        until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, *options, threads=1, listening=("--host", "127.0.0.1"), **environment):
        scripted = ["--preload", "tests.scanner.cluster.scripted", "--nthreads", threads]
        return self._start("worker", self.address, *listening, *scripted, *options, **environment)

    def logs(self):
        return b"".join(path.read_bytes() for path in self.folder.glob("*.log"))

    def stop(self):
        for process in self._processes:
            end(process)

    def _start(self, *arguments, **environment):
        with (self.folder / f"{len(self._processes)}.log").open("wb") as log:
            process = psutil.Popen(
                [DASK, *map(str, arguments), *NO_DASHBOARD],
                cwd=self.folder,
                env=self._environment | environment,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        self._processes.append(process)
        return process


def end(process):
    if process.poll() is None:
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


def spawned_by(process):
    """A nanny's worker, or a worker's readers."""
    found = []
    for child in process.children():
        with suppress(psutil.NoSuchProcess):
            found += [child] if "--multiprocessing-fork" in child.cmdline() else []
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def until(condition):
    deadline = time.monotonic() + 120
    while not (met := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return met
