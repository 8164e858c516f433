"""File to result. Every way of scanning calls `read_file`."""

import io
import os
from dataclasses import replace
from functools import lru_cache
from hashlib import file_digest
from pathlib import Path
from typing import BinaryIO

from dbs.index.records import Source
from extractors import Place, Status, ending_of, extract
from matchers.detector import Detector
from scanner.detection import load_detector
from scanner.drive.opening import OFFLINE, NotOpenedError, open_file
from scanner.keys import Key
from scanner.reading.copies import Looks, Original, Originals, is_worth_remembering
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
    # An observer must hear all that is in a copy too.
    originals = Originals() if observer else _originals_for(search.detector, key)
    result = (
        Result(Status.FAILED) if job.name_only else _read_content(job, settings, search, originals)
    )
    if result.is_as_known and not job.is_moved:
        return result
    search.read_name(job.name, Place(), Source.FILE_NAME)
    facts = joined(result.facts, search.tallies[Source.FILE_NAME].take_facts())
    return replace(result, facts=facts, keys=result.keys + search.keys.take())


@lru_cache(maxsize=1)
def _originals_for(_detector: Detector, _key: Key) -> Originals:
    return Originals()


def _read_content(job: Job, settings: Settings, search: Search, originals: Originals) -> Result:
    try:
        with open_file(job.entry.path) as file:
            return _read_open_file(file, job, settings, search, originals)
    except NotOpenedError as error:
        return Result(Status.UNSUPPORTED, str(error), is_passing=str(error) == OFFLINE)
    except OSError as error:
        return passing_failure(f"cannot be read: {os.strerror(error.errno or 0)}")


def _read_open_file(
    file: io.FileIO, job: Job, settings: Settings, search: Search, originals: Originals
) -> Result:
    before = os.fstat(file.fileno())
    size = before.st_size
    if size > settings.max_file_size * MB:
        reason = f"larger than max_file_size, {settings.max_file_size:,g} MB"
        return Result(Status.TOO_LARGE, reason, waits_for=frozenset([OTHER_LIMITS]))
    looks = Looks(size, _sample(file, size, search.key), ending_of(job.name), job.ocr)
    if looks.sample == job.sample:
        return Result(Status.SCANNED, is_as_known=True)
    paced = io.BufferedReader(PacedFile(file, size, search.pace))
    original = originals.take(looks)
    if original and original.checksum == _checksum(paced, looks, search.key):
        result = original.result
    else:
        result = _search(paced, looks, job, settings, search)
        is_kept = is_worth_remembering(looks, result)
        original = Original(_checksum(file, looks, search.key), result) if is_kept else None
    after = os.fstat(file.fileno())
    if (after.st_size, after.st_mtime_ns) == (size, before.st_mtime_ns):
        if original:
            originals.put(looks, original)
        return result
    if result.status in (Status.SCANNED, Status.PARTIAL):
        return replace(result, status=Status.PARTIAL, reason=CHANGED, gap=None, sample=None)
    return passing_failure(CHANGED)


def _search(file: BinaryIO, looks: Looks, job: Job, settings: Settings, search: Search) -> Result:
    slowest = SLOWEST_OCR_BYTES_PER_SECOND if job.ocr else SLOWEST_BYTES_PER_SECOND
    extraction = extract(file, job.name, job.ocr, Path(job.entry.path))
    result = search.read_content(extraction, settings.file_timeout + looks.size / slowest)
    waits_for = result.waits_for - {OCR} if job.ocr else result.waits_for
    return replace(result, sample=looks.sample, waits_for=waits_for)


def _checksum(file: "io.FileIO | io.BufferedReader[PacedFile]", looks: Looks, key: Key) -> str:
    if looks.size <= 2 * SAMPLE_BYTES:
        return looks.sample
    file.seek(0)
    return file_digest(file, key.hasher).hexdigest()


def _sample(file: io.FileIO, size: int, key: Key) -> str:
    """Tells a moved file from a new one with the same inode number, size and time."""
    sample = key.hasher()
    for start in sorted({0, max(0, size - SAMPLE_BYTES)}):
        file.seek(start)
        sample.update(file.read(SAMPLE_BYTES))
    file.seek(0)
    return sample.hexdigest()
