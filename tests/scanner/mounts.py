"""A real mount that can be made to hang."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest

from tests.scanner.watch.daemons import until

FUSERMOUNT = shutil.which("fusermount3") or shutil.which("fusermount")

with_fuse = pytest.mark.skipif(
    not (FUSERMOUNT and find_spec("mfusepy") and os.access("/dev/fuse", os.R_OK | os.W_OK)),
    reason="needs FUSE",
)


class Mount:
    """Shows the folder `served` at `point`."""

    def __init__(self, point, state):
        self.point, self.served, self._orders = point, state / "served", state / "orders"
        self._servers = []

    def start(self):
        self._orders = self._orders.with_name(f"orders {len(self._servers)}")
        self.answer()
        script = Path(__file__).with_name("fuse_server.py")
        command = [sys.executable, "-I", script, self.served, self.point, self._orders]
        self._servers.append(server := subprocess.Popen(command, stdin=subprocess.PIPE))
        until(lambda: self._is_mounted() or server.poll() is not None)
        assert self._is_mounted()

    def hang(self, operation="all", glob="*"):
        self._orders.write_text(f"{operation} {glob}")

    def answer(self):
        self._orders.write_text("")

    def holds_a_call(self):
        return Path(f"{self._orders}.hung").exists()

    def detach(self):
        """As an administrator does with a hung mount. What waits for it goes on waiting."""
        if self._is_mounted():
            subprocess.run([FUSERMOUNT, "-uz", self.point], check=True)

    def close(self):
        for server in self._servers:  # which ends every call that waits for it
            server.kill()
            server.communicate()
        self.detach()

    def _is_mounted(self):
        return str(self.point) in {each.mountpoint for each in psutil.disk_partitions(all=True)}


@contextmanager
def mounted(point, state):
    mount = Mount(point, state)
    point.mkdir(parents=True)
    mount.served.mkdir()
    try:
        mount.start()
        yield mount
    finally:
        mount.close()
