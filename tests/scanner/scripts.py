"""Files whose reader does what their content says."""

import ctypes
import faulthandler
import mmap
import time
from itertools import repeat

from extractors import Block, Extraction, Gap, Place, Status, extract
from tests.scanner.samples import NONE


def scripted_extract(file, name, ocr, path):
    """A `.script` file has a step on each line. Its reader really hangs, crashes or swells."""
    if not name.endswith(".script"):
        return extract(file, name, ocr, path)
    steps = file.read().decode().splitlines()
    items = (item for step in steps for item in script_step(step, ocr, path))
    return Extraction("script", items, {"text"})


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
        # Fresh pages, since the heap of a long test run may have this much room already.
        ballast = mmap.mmap(-1, 300_000_000)
        ballast[:: mmap.PAGESIZE] = b"x" * len(range(0, len(ballast), mmap.PAGESIZE))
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
