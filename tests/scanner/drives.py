"""Making drives, and changing them."""

import multiprocessing
import os

import pytest

from scanner.sync.scan import Progress

forking = pytest.mark.skipif(
    multiprocessing.get_all_start_methods()[0] != "fork", reason="workers must inherit a patch"
)


def write(drive, files):
    for name, content in files.items():
        (drive / name).parent.mkdir(parents=True, exist_ok=True)
        (drive / name).write_bytes(content.encode() if isinstance(content, str) else content)


def overwrite_unnoticeably(path, text):
    """Keeps the modification time, and the size if the text is no longer than the file."""
    before = path.stat()
    path.write_bytes(text.encode().ljust(before.st_size))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def changed(settings, **keys):
    return settings.model_copy(update=keys)


class OnPlanned(Progress):
    """Acts just before the first pass, or before that of OCR."""

    def __init__(self, action, before_ocr=False):
        self.planned = lambda _, ocr: ocr == before_ocr and action()
