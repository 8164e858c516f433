import os

import pytest

from scanner import redact


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(drive, out, settings):
    def copies(files, settings=settings, **options):
        for name, content in files.items():
            (drive / name).parent.mkdir(parents=True, exist_ok=True)
            (drive / name).write_bytes(content.encode() if isinstance(content, str) else content)
        outcomes = redact([drive], out, settings.model_copy(update={"ocr": False}), **options)
        return {os.path.relpath(each.path, drive): each for each in outcomes}

    return copies
