"""Reads one file and gives its result. `scan`, `watch` and `inspect` all call `read_file`."""

import io
from dataclasses import replace
from functools import partial

from dbs.index.records import FilePart
from extractors import Place, Status, ending_of
from scanner.detection import change_times, load_detector
from scanner.keys import Key
from scanner.reading.checksum import CACHED_BYTES, ChecksumStream
from scanner.reading.content_detection import FileSearch, Observer
from scanner.reading.facts import joined
from scanner.reading.jobs import OCR, Job, Result, transient_failure
from scanner.reading.opening import CHANGED, JobFile, with_open_file
from scanner.reading.result_cache import FileSignature, ResultCache
from scanner.reading.throttle import Pace
from scanner.settings import Settings
from scanner.sources.protocol import Source


def read_file(
    job: Job,
    settings: Settings,
    key: Key,
    pace: Pace,
    source: Source,
    observer: Observer | None = None,
    cache: ResultCache | None = None,
) -> Result:
    """Search a file's content and name. Whatever is wrong with it ends up in the status."""
    detection = change_times(settings)
    search = FileSearch(load_detector(settings), key, pace, observer or Observer())
    if job.name_only:
        result = Result(Status.FAILED, is_as_known=job.is_moved)
    else:
        read = partial(_read_content, search=search, cache=cache, detection=detection)
        result = with_open_file(read, job, settings, pace, source)
    if result.is_as_known and not job.is_moved:
        return result
    search.read_name(job.name, Place(), FilePart.FILE_NAME)
    facts = joined(result.facts, search.tallies[FilePart.FILE_NAME].take_facts())
    with pace.on_drive():
        [access] = source.access([job.entry.path])
    return replace(result, facts=facts, keys=result.keys + search.keys.take(), access=access)


def _read_content(
    file: JobFile, search: FileSearch, cache: ResultCache | None, detection: tuple[int, ...]
) -> Result:
    job, before = file.job, file.entry
    content = ChecksumStream(file.stream(), search.key)
    if job.checksum and job.checksum == content.checksum():
        return Result(Status.SCANNED, is_as_known=True)
    signature = FileSignature(before.size, ending_of(job.name), job.ocr, detection)
    cached = cache.get(signature, content.checksum) if cache else None
    result = cached or _search(file, content, search)
    after = file.stat()
    if after.version != before.version:
        if result.status in (Status.SCANNED, Status.PARTIAL):
            result = replace(result, reason=CHANGED, gap=None, unknown_language=False)
            return replace(result, status=Status.PARTIAL, checksum=None)
        return transient_failure(CHANGED)
    if after.changed_ns != job.entry.changed_ns:  # what was hashed may not be what was searched
        return replace(result, checksum=None)
    if cache and not cached:
        cache.remember(signature, result)
    return result


def _search(file: JobFile, content: ChecksumStream, search: FileSearch) -> Result:
    result = search.read_content(*file.extract(io.BufferedReader(content)))
    waits_for = result.waits_for - {OCR} if file.job.ocr else result.waits_for
    # A film, say, is read again sooner than it is hashed.
    worth_fetching = max(CACHED_BYTES, 2 * content.fetched) if result.digest else 0
    checksum = content.checksum() if file.entry.size - content.hashed <= worth_fetching else None
    return replace(result, checksum=checksum, waits_for=waits_for)
