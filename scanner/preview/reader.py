"""Reads previews in worker processes, so that a file that hangs or crashes costs only itself."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import sqlalchemy as sa

from dbs.index.records import FilePart
from dbs.index.tables import files
from extractors import Place, Status
from scanner.detection import load_detector
from scanner.errors import UsageError
from scanner.keys import Key
from scanner.policy import Level, Policy
from scanner.preview.excerpts import Cutter, Excerpt, PageFullError, masked
from scanner.reading.content_detection import FileSearch
from scanner.reading.jobs import OTHER_LIMITS, Job, Result, transient_failure
from scanner.reading.ocr_pass import why_no_ocr
from scanner.reading.opening import JobFile, with_open_file
from scanner.reading.throttle import Pace
from scanner.scoring import FLAGGED
from scanner.settings import Settings
from scanner.sources.paths import real_path
from scanner.sources.protocol import Entry, Source
from scanner.sources.routing import Router
from scanner.sources.urls import scheme_of, split_url
from scanner.sync.verdicts import stored_policy
from scanner.workers.supervisor import POLL_SECONDS, Supervisor

READING_SECONDS, STALL_SECONDS = 15, 30  # since someone is waiting
ABANDONED_SECONDS = 2  # for which an unwanted reading may go on, as a new worker takes as long
WHOLE_TEXT = "all"


@dataclass(frozen=True)
class Preview:
    """One page of a file's excerpts. `status` and `reason` tell how far the file could be read."""

    status: str
    reason: str | None = None
    excerpts: list[Excerpt] = field(default_factory=list)
    has_more: bool = False
    is_changed: bool = False  # since the index read it
    is_gone: bool = False
    is_out_of_time: bool = False


class Request(NamedTuple):
    """Says which excerpts are wanted, and what the index knows of their file."""

    path: str
    stamp: str | None
    ocr: bool
    policy: Policy
    kinds: frozenset[str]  # as its rules name them; none for the whole text
    page: int
    reveal: bool
    is_patient: bool = False  # it may take as long as in a scan


class _PreviewJob(Job):
    request: Request


def request_for(
    connection: sa.Connection,
    path: str,
    kind: str | None = None,
    page: int = 1,
    reveal: bool = False,
) -> Request:
    """Ask for one kind of data in an indexed file, or by default for those that give its level."""
    query = sa.select(*files.c["stamp", "used_ocr", "level_before_dismissal"]).filter_by(path=path)
    if not (row := connection.execute(query).first()):
        raise UsageError(f"the index has no file {path}")
    policy = stored_policy(connection)
    stamp, ocr, level = row
    levels = FLAGGED if level in FLAGGED else (Level.LOW,) if level == Level.LOW else ()
    kinds = {kind} if kind else {rule.says for rule in policy.rules if rule.level in levels}
    if unknown := kinds - {WHOLE_TEXT, *(rule.says for rule in policy.rules)}:
        raise UsageError(f"there is no kind of data called {unknown.pop()}")
    if page < 1:
        raise UsageError("the first page is 1")
    return Request(
        real_path(path), stamp, ocr, policy, frozenset(kinds - {WHOLE_TEXT}), page, reveal
    )


class Previewer:
    """Keeps its workers from one preview to the next, until it is closed. Threads may share it."""

    def __init__(
        self, settings: Settings, source: Source | None = None, start_method: str | None = None
    ) -> None:
        patience = {"stall_timeout": min(settings.stall_timeout, STALL_SECONDS)}
        self._settings, self._start_method = settings.model_copy(update=patience), start_method
        self._source = source or Router(self._settings)
        self._idle: dict[str, list[Supervisor[Preview]]] = defaultdict(list)  # by server or bucket
        self._entered: set[str] = set()
        self._lock, self._logging_in = threading.Lock(), threading.Lock()

    def read(self, request: Request, is_abandoned: Callable[[], bool] = lambda: False) -> Preview:
        """Read a file. Whatever is wrong with it ends up in the status."""
        job = _PreviewJob(Entry(request.path), ocr=request.ocr and not why_no_ocr(self._settings))
        job.request = request
        place = split_url(request.path).place if scheme_of(request.path) else ""
        if place and place not in self._entered:
            with self._logging_in:  # only this process finds credentials, which new workers inherit
                self._source.stat([request.path])
                self._entered.add(place)
        with self._worker_for(place) as worker:
            for polls in count():
                if polls * POLL_SECONDS > ABANDONED_SECONDS and is_abandoned():
                    break
                if not worker.held:
                    worker.hand_over([job])
                for _, preview in worker.poll():
                    return preview
        return _unread(transient_failure("it is no longer wanted"))

    def prepare(self) -> None:
        """Start a worker for local files, so that the first preview need not wait for one."""
        with suppress(OSError), self._worker_for("") as worker:  # a preview will tell the error
            worker.start()

    def close(self) -> None:
        with self._lock, closing(self._source):
            for workers in self._idle.values():
                for worker in workers:
                    worker.close()

    @contextmanager
    def _worker_for(self, place: str) -> Iterator[Supervisor[Preview]]:
        with self._lock:
            idle = self._idle[place]
            worker = idle.pop() if idle else self._new_worker()
        try:
            yield worker
        finally:
            if worker.held:
                worker.close()
            with self._lock:
                idle.append(worker)

    def _new_worker(self) -> Supervisor[Preview]:
        settings, source = self._settings, self._source
        return Supervisor(_read, _unread, settings, Key(), source, None, self._start_method)


def _unread(result: Result) -> Preview:
    return Preview(result.status.value, result.located_reason)


def _read(job: Job, settings: Settings, key: Key, pace: Pace, source: Source) -> Preview:
    assert isinstance(job, _PreviewJob)
    request, has_more, is_out_of_time = job.request, False, False
    cutter = Cutter(request.policy, request.kinds, request.page)
    search = FileSearch(load_detector(settings), key, pace, cutter)

    def read_file(file: JobFile) -> Result:
        nonlocal has_more, is_out_of_time
        extraction, coverage = file.extract(file.stream())
        if not request.is_patient:
            coverage.seconds = READING_SECONDS
        try:
            search.read_name(job.name, Place(), FilePart.FILE_NAME)
            result = search.read_content(extraction, coverage)
        except PageFullError:
            has_more = True
            return Result(Status.SCANNED)
        is_out_of_time = OTHER_LIMITS in result.waits_for and not request.is_patient
        return result

    [now] = pace.on_drive()(source.stat)([request.path])
    is_changed = bool(now and now.is_known and request.stamp not in (None, now.version))
    result = with_open_file(read_file, job, settings, pace, source)
    excerpts = [each if request.reveal else masked(each, cutter.words) for each in cutter.excerpts]
    reason = None if result.status == Status.SCANNED else result.located_reason
    if is_out_of_time:
        reason = f"reading stopped after {READING_SECONDS} seconds"
    return Preview(
        result.status.value, reason, excerpts, has_more, is_changed, not now, is_out_of_time
    )
