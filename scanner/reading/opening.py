"""Opens a job's file within the limits on size, time and rate. Every command reads through it."""

import io
import os
from collections.abc import Callable
from contextlib import ExitStack
from typing import BinaryIO

from extractors import Extraction, Status, extract
from extractors.disk import RemotePath
from extractors.failures import ShieldedFile
from scanner.reading.coverage import Coverage
from scanner.reading.jobs import OTHER_LIMITS, Job, Result, transient_failure
from scanner.reading.throttle import Pace, PacedFile
from scanner.settings import MB, Settings
from scanner.sources.paths import folder_of, name_of
from scanner.sources.protocol import Entry, NotOpenedError, OpenFile, Source

CHANGED = "it changed while it was read"
# A file gets `file_timeout`, and a second more for every so many bytes.
SLOWEST_BYTES_PER_SECOND = 10_000
SLOWEST_OCR_BYTES_PER_SECOND = 200


class JobFile:
    """Holds a job's open file, which can be read from its start any number of times."""

    def __init__(
        self, source: Source, job: Job, settings: Settings, pace: Pace, closing: ExitStack
    ) -> None:
        self._source, self.job, self.pace, self._closing = source, job, pace, closing
        self._file = self._open(job.entry.path)
        self.path = self._file.local_path or RemotePath(name_of(job.entry.path), self._open_beside)
        self.entry = self.stat()  # as it was when it was opened
        self._seconds = settings.file_timeout + extra_seconds(self.entry.size, job.ocr)

    def stat(self) -> Entry:
        with self.pace.on_drive():
            return self._file.stat()

    def stream(self) -> BinaryIO:
        self._file.seek(0)
        return io.BufferedReader(PacedFile(self._file, self.entry.size, self.pace))

    def extract(self, stream: BinaryIO) -> tuple[Extraction, Coverage]:
        """Start extracting the text, which the coverage cuts short when the time is up."""
        return extract(stream, self.job.name, self.job.ocr, self.path), Coverage(self._seconds)

    def _open(self, path: str) -> OpenFile:
        with self.pace.on_drive():
            file = self._source.open(path)
        self._closing.callback(self.pace.on_drive()(file.close))
        return file

    def _open_beside(self, name: str) -> BinaryIO | None:
        """Open a log or memo file. If the server fails, so does the job, whatever a parser does."""
        try:
            file = self._open(f"{folder_of(self.job.entry.path)}/{name}")
            size = self.pace.on_drive()(file.stat)().size
        except (FileNotFoundError, NotOpenedError):
            return None
        except OSError as error:
            if not isinstance(error, PermissionError):
                self._closing.callback(_raise, error)
            raise
        shielded = ShieldedFile(io.BufferedReader(PacedFile(file, size, self.pace)))
        self._closing.enter_context(shielded.reraising_errors())
        return io.BufferedReader(shielded)


def extra_seconds(size: int, ocr: bool) -> float:
    return size / (SLOWEST_OCR_BYTES_PER_SECOND if ocr else SLOWEST_BYTES_PER_SECOND)


def _raise(error: OSError) -> None:
    raise error


def with_open_file(
    work: Callable[[JobFile], Result],
    job: Job,
    settings: Settings,
    pace: Pace,
    source: Source,
    failure: str = "cannot be read",
) -> Result:
    """Give the result of work on the open file, or one that says why it could not be done."""
    try:
        with ExitStack() as closing:
            file = JobFile(source, job, settings, pace, closing)
            if file.entry.size > settings.max_file_size * MB:
                reason = f"larger than max_file_size, {settings.max_file_size:,g} MB"
                return Result(Status.TOO_LARGE, reason, waits_for=frozenset([OTHER_LIMITS]))
            return work(file)
    except NotOpenedError as error:
        return Result(Status.UNSUPPORTED, str(error), is_transient=error.is_transient)
    except OSError as error:  # its own message might quote a path
        return transient_failure(f"{failure}: {os.strerror(error.errno or 0)}")
