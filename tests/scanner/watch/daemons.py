"""A real watcher in a process of its own, and waiting for what it does."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

DEADLINE_SECONDS = 90

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def until(look, expected=True):
    """Wait until `look` gives what is expected."""
    deadline = time.monotonic() + DEADLINE_SECONDS
    while (seen := look()) != expected and time.monotonic() < deadline:
        time.sleep(0.05)
    assert seen == expected, f"still {seen}"


class Daemon:
    def __init__(self, command, alerts_file):
        self._alerts_file, self._log = alerts_file, alerts_file.with_suffix(".log")
        with self._log.open("wb") as log:
            self.process = subprocess.Popen([*command, "--alerts", alerts_file], stderr=log)

    def log(self):
        return self._log.read_text("utf-8")

    def said(self, words):
        assert self.process.poll() is None, self.log()
        return words in self.log()

    def caught_up(self):
        until(lambda: self.said("caught up"))
        return self

    def alerts(self):
        text = self._alerts_file.read_text("ascii") if self._alerts_file.exists() else ""
        return [json.loads(line) for line in text.split("\n")[:-1]]

    def events(self):
        return [
            (alert["event"], alert.get("path", "").rpartition("/")[2]) for alert in self.alerts()
        ]

    @contextmanager
    def paused(self):
        """What is done meanwhile reaches it all at once, however slow the test is."""
        processes = [watcher := psutil.Process(self.process.pid), *watcher.children()]
        for process in processes:
            process.suspend()
            until(process.status, psutil.STATUS_STOPPED)
        try:
            yield
        finally:
            for process in processes:
                process.resume()

    def stop(self):
        self.process.terminate()
        assert self.process.wait(DEADLINE_SECONDS) == 0, self.log()

    def kill(self):
        self.process.kill()
        self.process.wait()
