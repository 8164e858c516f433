"""Making drives, and files whose reader does what their content says."""

import ctypes
import faulthandler
import multiprocessing
import os
import time
from itertools import repeat

import pytest

from extractors import Block, Extraction, Gap, Place, Status, extract
from scanner.indexing.audit import Progress
from tests.scanner.samples import NONE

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


def scripted_extract(file, name, ocr, path):
    """A `.script` file has a step on each line. Its reader really hangs, crashes or swells."""
    if not name.endswith(".script"):
        return extract(file, name, ocr, path)
    steps = file.read().decode().splitlines()
    return Extraction("script", (item for step in steps for item in script_step(step, ocr, path)))


def script_step(step, ocr, path):
    action, _, rest = step.partition(": ")
    if action == "picture":
        gap = Gap(Status.NEEDS_OCR, "a picture may hold text", Place(part="page 2"))
        yield from script_step(rest, ocr, path) if ocr else [gap]
    elif action == "crash":
        faulthandler.disable()  # or pytest prints a traceback
        ctypes.string_at(0)
    elif action == "hang":
        ctypes.PyDLL(None).sleep(1000)  # without letting any other thread run
    elif action == "swell":
        ballast = b"x" * 300_000_000
        time.sleep(len(ballast))
    elif action == "pages":
        for _ in repeat(None, int(rest)):
            time.sleep(0.05)
            yield Block(NONE)
    elif action == "append":
        with path.open("a") as same:
            same.write("\n")
    else:
        yield Block(step + "\n")
