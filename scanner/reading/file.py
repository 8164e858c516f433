"""File to result. Every way of scanning calls `read_file`."""

import io
import os
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from dbs.index.records import FilePart
from extractors import Place, Status, ending_of, extract
from matchers.detector import Detector
from scanner.detection import load_detector
from scanner.keys import Key
from scanner.reading.content import CACHED_BYTES, Content
from scanner.reading.facts import joined
from scanner.reading.jobs import OCR, OTHER_LIMITS, Job, Result, transient_failure
from scanner.reading.result_cache import Looks, Originals
from scanner.reading.search import Observer, Search
from scanner.reading.throttle import Pace, PacedFile
from scanner.settings import MB, Settings
from scanner.sources.local.change_time import changed_ns
from scanner.sources.local.opening import OFFLINE, NotOpenedError, open_file

CHANGED = "it changed while it was read"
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
    if job.name_only:
        result = Result(Status.FAILED, is_as_known=job.is_moved)
    else:
        result = _read_content(job, settings, search, originals)
    if result.is_as_known and not job.is_moved:
        return result
    search.read_name(job.name, Place(), FilePart.FILE_NAME)
    facts = joined(result.facts, search.tallies[FilePart.FILE_NAME].take_facts())
    return replace(result, facts=facts, keys=result.keys + search.keys.take())


@lru_cache(maxsize=1)
def _originals_for(_detector: Detector, _key: Key) -> Originals:
    return Originals()


def _read_content(job: Job, settings: Settings, search: Search, originals: Originals) -> Result:
    try:
        with search.pace.on_drive():
            file = open_file(job.entry.path)
        try:
            return _read_open_file(file, job, settings, search, originals)
        finally:
            with search.pace.on_drive():
                file.close()
    except NotOpenedError as error:
        return Result(Status.UNSUPPORTED, str(error), is_transient=str(error) == OFFLINE)
    except OSError as error:
        return transient_failure(f"cannot be read: {os.strerror(error.errno or 0)}")


def _read_open_file(
    file: io.FileIO, job: Job, settings: Settings, search: Search, originals: Originals
) -> Result:
    with search.pace.on_drive():
        before = os.fstat(file.fileno())
    size = before.st_size
    if size > settings.max_file_size * MB:
        reason = f"larger than max_file_size, {settings.max_file_size:,g} MB"
        return Result(Status.TOO_LARGE, reason, waits_for=frozenset([OTHER_LIMITS]))
    content = Content(io.BufferedReader(PacedFile(file, size, search.pace)), search.key)
    if job.checksum and job.checksum == content.checksum():
        return Result(Status.SCANNED, is_as_known=True)
    looks = Looks(size, ending_of(job.name), job.ocr)
    original = originals.get(looks, content.checksum()) if looks in originals else None
    result = original or _search(content, size, job, settings, search)
    with search.pace.on_drive():
        after = os.fstat(file.fileno())
        is_as_listed = changed_ns(job.entry.path, after) == job.entry.changed_ns
    if (after.st_size, after.st_mtime_ns) != (size, before.st_mtime_ns):
        if result.status in (Status.SCANNED, Status.PARTIAL):
            return replace(result, status=Status.PARTIAL, reason=CHANGED, gap=None, checksum=None)
        return transient_failure(CHANGED)
    if not is_as_listed:  # what was hashed may not be what was searched
        return replace(result, checksum=None)
    originals.remember(looks, result)
    return result


def _search(content: Content, size: int, job: Job, settings: Settings, search: Search) -> Result:
    slowest = SLOWEST_OCR_BYTES_PER_SECOND if job.ocr else SLOWEST_BYTES_PER_SECOND
    extraction = extract(io.BufferedReader(content), job.name, job.ocr, Path(job.entry.path))
    result = search.read_content(extraction, settings.file_timeout + size / slowest)
    waits_for = result.waits_for - {OCR} if job.ocr else result.waits_for
    # A film, say, is read again sooner than it is hashed.
    worth_fetching = max(CACHED_BYTES, 2 * content.fetched) if result.digest else 0
    checksum = content.checksum() if size - content.hashed <= worth_fetching else None
    return replace(result, checksum=checksum, waits_for=waits_for)
