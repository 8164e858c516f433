"""`scan --estimate`: lists files, times a small sample of them, and stores nothing."""

import heapq
import os
import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

from extractors import Status, ending_of
from scanner.detection import load_detector
from scanner.keys import Key
from scanner.reading.file import read_file
from scanner.reading.jobs import OTHER_LIMITS, Job
from scanner.reading.ocr_pass import ocr_job
from scanner.reading.opening import extra_seconds
from scanner.reading.throttle import Pace
from scanner.settings import MB, Settings, StrPath
from scanner.sources.given_files import LeftOut, given_files
from scanner.sources.paths import name_of
from scanner.sources.protocol import Entry, Source
from scanner.sources.routing import Router
from scanner.sync.ranking import guess_seconds
from scanner.sync.scan import Progress
from scanner.workers.pool import worker_count
from scanner.workers.supervisor import Supervisor

MOST_SAMPLES, JOBS_AT_ONCE = 200, 10
SAMPLING_SECONDS = 15  # for each of the two passes
# A large file is cut short, and its time worked out from the share of its bytes that was read.
# If that is too little to go by, or its reader fetches all at the start, it gets the longer limit.
LEAST_BYTES = 250_000
SHORT_SECONDS, LONG_SECONDS = 0.3, 4
LOADING_SECONDS = 1  # a quicker file is timed again if it loaded a reader, which a scan does once
MOST_TYPES, LONGEST_ENDING = 1_000, 10
FILES_A_REPORT = 1_000


class Amount(NamedTuple):
    files: int = 0
    bytes: int = 0


@dataclass(frozen=True)
class Estimate:
    """An estimate tells what a first scan would find to read, and how long that would take."""

    files: int
    bytes: int
    types: dict[str, Amount]  # by ending, the most bytes first; "" is for all that have none
    seconds: float | None  # without OCR; None if no file of the sample could be read
    ocr_seconds: float  # for the second pass
    workers: int
    sampled: int  # files
    skipped: dict[str, int]  # files and folders, by why
    unlisted: dict[str, str]  # folders that could not be listed, and why


class _Cost(NamedTuple):
    seconds: float
    bytes_read: float
    next_job: Job | None  # the second pass, if the file needs one


def estimate(
    paths: StrPath | Iterable[StrPath],
    settings: Settings | None = None,
    progress: Progress | None = None,
    source: Source | None = None,
) -> Estimate:
    """List these folders and files, and time a sample. No index or key is opened or made."""
    settings, started = settings or Settings(), time.monotonic()
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    with closing(source or Router(settings)) as source:
        load_detector(settings)
        census = _Census()
        census.take(source, given, settings, progress or Progress())
        preparing = time.monotonic() - started
        drawn = census.drawn()
        costs = _measure([Job(entry) for _, entry in drawn], settings, source)
        seconds, bytes_read, for_ocr = _scaled_up(drawn, costs, census.guessed_seconds)
        ocr_costs = _measure(list(for_ocr), settings, source)
    workers, longest = (
        worker_count(settings, False),
        max((c.seconds for c in costs.values()), default=0),
    )
    throttled = bytes_read / (settings.read_rate * MB) if settings.read_rate else 0
    reading = max(seconds / workers, longest, throttled)
    return Estimate(
        files=census.files.total(),
        bytes=census.sizes.total(),
        types={each: Amount(census.files[each], size) for each, size in census.sizes.most_common()},
        seconds=preparing + reading if costs or not drawn else None,
        ocr_seconds=_ocr_seconds(for_ocr, ocr_costs) / worker_count(settings, True),
        workers=workers,
        sampled=len(costs),
        skipped=dict(census.skipped),
        unlisted=census.unlisted,
    )


class _Census:
    """Counts files, and draws a sample in which the costlier ones are likelier to be.

    This is priority sampling (Duffield, Lund and Thorup), so any first part of it is a sample too.
    """

    def __init__(self) -> None:
        self.files, self.sizes, self.skipped = Counter[str](), Counter[str](), Counter[str]()
        self.unlisted: dict[str, str] = {}
        self.guessed_seconds = 0.0
        self._heap: list[tuple[float, Entry]] = []
        self._chance = random.Random(0)

    def take(
        self, source: Source, paths: Sequence[StrPath], settings: Settings, progress: Progress
    ) -> None:
        entries = given_files(source, paths, settings, self._note)
        for number, (entry, _) in enumerate(entries, 1):
            self._add(entry)
            if number % FILES_A_REPORT == 0:
                progress.listed(FILES_A_REPORT)

    def drawn(self) -> list[tuple[float, Entry]]:
        return sorted(self._heap, reverse=True)

    def _add(self, entry: Entry) -> None:
        ending = ending_of(name_of(entry.path))
        is_new = ending not in self.files
        if is_new and (len(self.files) >= MOST_TYPES or len(ending) > LONGEST_ENDING):
            ending = ""
        self.files[ending] += 1
        self.sizes[ending] += entry.size
        self.guessed_seconds += (seconds := guess_seconds(entry))
        push = heapq.heappush if len(self._heap) <= MOST_SAMPLES else heapq.heappushpop
        push(self._heap, (seconds / (1 - self._chance.random()), entry))

    def _note(self, left_out: LeftOut) -> None:
        if left_out.is_failure:
            self.unlisted[left_out.path] = left_out.reason
        else:
            self.skipped[left_out.reason] += 1


def _scaled_up(
    drawn: list[tuple[float, Entry]], costs: dict[str, _Cost], guessed_seconds: float
) -> tuple[float, float, dict[Job, float]]:
    """Give the seconds and bytes of all files, and for how many files each OCR job stands."""
    measured = [number for number, (_, entry) in enumerate(drawn) if entry.path in costs]
    threshold = next((priority for priority, _ in drawn[max(measured, default=0) + 1 :]), 0)
    entries = [drawn[number][1] for number in measured]
    # A file that was sure to be drawn stands for itself, and the others share what is left.
    sure = [guess for guess in map(guess_seconds, entries) if guess >= threshold]
    share = (guessed_seconds - sum(sure)) / max(1, len(entries) - len(sure))
    weighed = [
        (1 if (guess := guess_seconds(entry)) >= threshold else share / guess, costs[entry.path])
        for entry in entries
    ]
    return (
        sum(files * cost.seconds for files, cost in weighed),
        sum(files * cost.bytes_read for files, cost in weighed),
        {cost.next_job: files for files, cost in weighed if cost.next_job},
    )


def _ocr_seconds(files_by_job: dict[Job, float], costs: dict[str, _Cost]) -> float:
    """Take the jobs that there was no time for to be like the median of the others."""
    usual = statistics.median(cost.seconds for cost in costs.values()) if costs else 0
    return sum(
        files * (cost.seconds if (cost := costs.get(job.entry.path)) else usual)
        for job, files in files_by_job.items()
    )


def _measure(jobs: list[Job], settings: Settings, source: Source) -> dict[str, _Cost]:
    """Time jobs in their order until the time is up. One that fails is left out."""
    costs: dict[str, _Cost] = {}
    deadline, waiting = time.monotonic() + SAMPLING_SECONDS, jobs[:MOST_SAMPLES]
    with closing(Supervisor(_cost_of, lambda _: None, settings, Key(), source)) as worker:
        while (waiting or worker.held) and (time.monotonic() < deadline or not costs):
            if len(worker.held) < JOBS_AT_ONCE and waiting:  # so that a server is asked ahead
                worker.hand_over(waiting[:JOBS_AT_ONCE])
                del waiting[:JOBS_AT_ONCE]
            held = dict(worker.held)
            costs |= {held[number].entry.path: cost for number, cost in worker.poll() if cost}
    return costs


@dataclass(frozen=True)
class _Meter(Pace):
    """Notes how many bytes have been read in the time that a sample gets."""

    until: float = 0
    sizes: list[int] = field(default_factory=list)

    def wait_for(self, size: int) -> None:
        if time.monotonic() < self.until:
            self.sizes.append(size)


def _cost_of(job: Job, settings: Settings, key: Key, pace: Pace, source: Source) -> _Cost | None:
    """Time one file, in a worker. Give None if it cannot be read."""
    size, extra = job.entry.size, extra_seconds(job.entry.size, job.ocr)
    limit = (
        LONG_SECONDS if job.ocr or guess_seconds(job.entry) < LONG_SECONDS / 2 else SHORT_SECONDS
    )
    while True:
        modules, started = len(sys.modules), time.monotonic()
        meter = _Meter(pace.progressed, None, pace.awaits, started + limit)
        limited = settings.model_copy(update={"file_timeout": limit - extra})
        result = read_file(job, limited, key, meter, source)
        seconds, read = time.monotonic() - started, sum(meter.sizes)
        is_cut = OTHER_LIMITS in result.waits_for and seconds > limit
        if is_cut and not LEAST_BYTES <= read < size / 2 and limit < LONG_SECONDS:
            limit = LONG_SECONDS
        elif modules == len(sys.modules) or (seconds > LOADING_SECONDS and not (is_cut or job.ocr)):
            break
    if result.is_transient and result.status == Status.FAILED:
        return None
    if is_cut and 0 < read < size:
        seconds, read = min(seconds * size / read, settings.file_timeout + extra), size
    return _Cost(seconds, read, ocr_job(job, result.waits_for, settings))
