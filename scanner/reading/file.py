"""File to result. Every way of scanning calls `read_file`."""

import io
import os
from dataclasses import replace
from pathlib import Path

from dbs.index.records import Source
from extractors import Place, Status, extract
from scanner.detection import load_detector
from scanner.drive.opening import OFFLINE, NotOpenedError, open_file
from scanner.keys import Key
from scanner.reading.facts import joined
from scanner.reading.search import Observer, Search
from scanner.settings import MB, Settings
from scanner.workers.jobs import OCR, OTHER_LIMITS, Job, Result, passing_failure
from scanner.workers.pace import Pace, PacedFile

CHANGED = "it changed while it was read"
SAMPLE_BYTES = 4096
# A file gets `file_timeout`, and a second more for every so many bytes.
SLOWEST_BYTES_PER_SECOND = 10_000
SLOWEST_OCR_BYTES_PER_SECOND = 200


def read_file(
    job: Job, settings: Settings, key: Key, pace: Pace, observer: Observer | None = None
) -> Result:
    """Whatever is wrong with the file ends up in the result's status."""
    search = Search(load_detector(settings), key, pace, observer or Observer())
    result = Result(Status.FAILED) if job.name_only else _read_content(job, settings, search)
    if result.is_as_known and not job.is_moved:
        return result
    search.read_name(job.name, Place(), Source.FILE_NAME)
    facts = joined(result.facts, search.tallies[Source.FILE_NAME].facts())
    return replace(result, facts=facts, keys=search.keys.packed())


def _read_content(job: Job, settings: Settings, search: Search) -> Result:
    try:
        with open_file(job.entry.path) as file:
            return _read_open_file(file, job, settings, search)
    except NotOpenedError as error:
        return Result(Status.UNSUPPORTED, str(error), is_passing=str(error) == OFFLINE)
    except OSError as error:
        return passing_failure(f"cannot be read: {os.strerror(error.errno or 0)}")


def _read_open_file(file: io.FileIO, job: Job, settings: Settings, search: Search) -> Result:
    before = os.fstat(file.fileno())
    size = before.st_size
    if size > settings.max_file_size * MB:
        reason = f"larger than max_file_size, {settings.max_file_size:,g} MB"
        return Result(Status.TOO_LARGE, reason, waits_for=frozenset([OTHER_LIMITS]))
    sample = _sample(file, size, search.key)
    if sample == job.sample:
        return Result(Status.SCANNED, is_as_known=True)
    slowest = SLOWEST_OCR_BYTES_PER_SECOND if job.ocr else SLOWEST_BYTES_PER_SECOND
    paced = io.BufferedReader(PacedFile(file, size, search.pace))
    extraction = extract(paced, job.name, job.ocr, Path(job.entry.path))
    result = search.read_content(extraction, settings.file_timeout + size / slowest)
    waits_for = result.waits_for - {OCR} if job.ocr else result.waits_for
    after = os.fstat(file.fileno())
    if (after.st_size, after.st_mtime_ns) == (size, before.st_mtime_ns):
        return replace(result, sample=sample, waits_for=waits_for)
    if result.status in (Status.SCANNED, Status.PARTIAL):
        return replace(result, status=Status.PARTIAL, reason=CHANGED, gap=None, waits_for=waits_for)
    return passing_failure(CHANGED)


def _sample(file: io.FileIO, size: int, key: Key) -> str:
    """Tells a moved file from a new one with the same inode number, size and time."""
    sample = key.hasher()
    for start in sorted({0, max(0, size - SAMPLE_BYTES)}):
        file.seek(start)
        sample.update(file.read(SAMPLE_BYTES))
    file.seek(0)
    return sample.hexdigest()
