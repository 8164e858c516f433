"""Loaded by the tests' Dask workers, so that their readers act on `.script` files."""

import multiprocessing
import os
import signal
import threading
import time
from pathlib import Path

from scanner.reading import opening
from scanner.workers import supervisor, worker
from tests.scanner.scripts import scripted_extract


def dask_setup(_):
    from scanner.workers.cluster import remote

    supervisor.serve = serve

    def let_leases_run_out(*_):
        for timer in [lease.timer for lease in remote._leases.values()]:
            threading.Thread(target=timer.function, args=timer.args).start()

    signal.signal(signal.SIGUSR1, let_leases_run_out)


def serve(*arguments):
    worker.NICENESS, opening.extract = 0, extract
    worker.serve(*arguments)


def extract(file, name, ocr, path):
    if name.endswith("killer.txt"):
        os.kill(multiprocessing.parent_process().pid, signal.SIGKILL)
        time.sleep(60)
    if name == "gate.txt":  # tells who has come so far, and waits
        Path(path.parent.parent, "reached").write_text(str(os.getppid()))
        while not Path(path.parent.parent, "opened").exists():
            time.sleep(0.02)
    return scripted_extract(file, name, ocr, path)
