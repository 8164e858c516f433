import multiprocessing
import os
from contextlib import closing

import pytest

from scanner.sources.local.source import LocalSource
from tests.scanner.drives import write
from tests.scanner.sources.memory import MemoryShare
from tests.scanner.sources.seaweed import S3Share, Seaweed, dummy_environment, find_weed


class LocalShare:
    def __init__(self, folder):
        self._folder, self.root, self.source = folder, str(folder), LocalSource(60)

    def path(self, name):
        return str(self._folder / name)

    def write(self, name, text):
        write(self._folder, {name: text})

    def restrict(self, name):
        (self._folder / name).chmod(0o600)

    def move(self, name, to):
        (self._folder / name).rename(self._folder / to)

    def delete(self, name):
        (self._folder / name).unlink()


@pytest.fixture
def local_share(open_drive):
    return LocalShare(open_drive)


@pytest.fixture
def memory_share():
    with multiprocessing.Manager() as manager:
        yield MemoryShare(manager)


@pytest.fixture(scope="session")
def seaweed(tmp_path_factory):
    if not find_weed():
        (pytest.fail if os.getenv("NEEDS_SEAWEEDFS") else pytest.skip)("needs SeaweedFS")
    server = Seaweed(tmp_path_factory.mktemp("seaweed"))
    try:
        server.start()
        yield server
    finally:
        server.kill()


@pytest.fixture
def s3_share(seaweed, monkeypatch, tmp_path):
    dummy_environment(monkeypatch, seaweed.endpoint, tmp_path)
    return S3Share(seaweed)


@pytest.fixture(params=["local_share", "memory_share", "s3_share", "smb_share"])
def share(request):
    """A Source of each kind, with the means to change its files. A new kind is added here."""
    share = request.getfixturevalue(request.param)
    with closing(share.source):
        yield share
