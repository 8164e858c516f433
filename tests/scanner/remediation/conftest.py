import pytest

from tests.scanner.quick_scans import index as index
from tests.scanner.remediation.shares import LocalShare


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
