import os

import pytest

from scanner import Index, Settings
from tests.scanner.drives import write
from tests.scanner.review.office import FILES
from tests.scanner.review.serving import served


@pytest.fixture(scope="session")
def office(tmp_path_factory):
    """A scanned drive, and the app on its index."""
    folder = tmp_path_factory.mktemp("review").resolve()
    write(folder / "drive", FILES)
    write(
        folder,
        {"settings.toml": 'ocr = false\n[[retention]]\nfolder = "drive/hr"\nkeep = "5 years"\n'},
    )
    os.utime(folder / "drive/hr/lease.txt", (0, 10**9))
    index = Index(Settings(db=folder / "index.db", key_file=folder / "key", workers=1, ocr=False))
    index.scan(folder / "drive")
    with served(folder / "index.db", folder / "key", folder / "settings.toml") as app:
        app.drive, app.index = folder / "drive", index
        yield app


@pytest.fixture
def app(office):
    """The app, with no decision in force."""
    yield office
    for decision in office.index.decisions():
        if not decision.undone:
            office.index.undo_decision(decision.number)
