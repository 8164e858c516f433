from functools import cache

import pytest

from scanner import Index
from scanner.sync.code_versions import code_versions
from tests.scanner.remediation.shares import LocalShare

known_versions = cache(code_versions)  # which take longer than a small fix


@pytest.fixture
def no_rereading(monkeypatch):
    """Spares the start of a worker after each fix, in a test that looks only at the drive."""
    monkeypatch.setattr("scanner.sync.refresh.read_queued", lambda *_: None)


@pytest.fixture
def index(settings, monkeypatch):
    monkeypatch.setattr("scanner.sync.result_versions.code_versions", known_versions)
    return Index(settings.model_copy(update={"ocr": False}))


@pytest.fixture
def local(open_drive):
    return LocalShare(open_drive)


@pytest.fixture(params=["local", "smb_share"])
def share(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def scanned(index):
    """Writes files to a share, and scans it."""

    def scanned(share, files):
        for name, text in files.items():
            share.write(name, text)
        index.scan(share.root)

    return scanned


@pytest.fixture
def fixed(index):
    return lambda action, files, **options: index.apply_fix(
        index.plan_fix(action, files, **options)
    )
