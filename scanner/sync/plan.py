"""Decides what a file needs, from how it is now and how it was last read."""

from datetime import timedelta
from pathlib import PurePath

from dbs.index.history import now
from dbs.index.records import State
from extractors import installed_extras
from scanner.keys import Key
from scanner.reading.jobs import OCR, OTHER_LIMITS, Job
from scanner.reading.ocr_pass import why_no_ocr
from scanner.settings import LIMITS, Settings
from scanner.sources.paths import stored_path
from scanner.sources.protocol import Entry
from scanner.sync.result_versions import ResultVersions

MOVED = " moved"  # follows the change time in a state, until the new name has been searched
REST = timedelta(days=30)  # for a file that has cost a worker twice in a row, in the same way


class Planner:
    """A planner knows today's detection and limits, and so which stored results are outdated."""

    def __init__(self, settings: Settings, key: Key) -> None:
        self.versions = ResultVersions(settings, key)
        self.limits = ":".join([OTHER_LIMITS, *(f"{getattr(settings, n):g}" for n in LIMITS)])
        self.why_no_ocr = why_no_ocr(settings)
        self._extras = installed_extras() - {OCR}

    def job_for(self, entry: Entry, known: State | None) -> Job | None:
        """Return the job that a file needs, if any. It may ask for OCR where that cannot run."""
        if known is None:
            return Job(entry)
        job = self._job_for_known(entry, known)
        # A time beyond any rest was set by a wrong clock.
        is_resting = job and known.retry_at and timedelta() < known.retry_at - now() <= REST
        return None if job and is_resting and known.failed_attempt == self.attempt(job) else job

    def is_current(self, entry: Entry, known: State) -> bool:
        """Tell whether the stored results are of the file as it is, and by today's detection."""
        is_unchanged = (known.stamp, _change_time(known)) == (entry.version, str(entry.changed_ns))
        return is_unchanged and self.versions.is_current(known.detection)

    def attempt(self, job: Job) -> str:
        """Describe an attempt, so that two that should end in the same way are equal."""
        conditions = f"{job.ocr} {self.versions.overall} {self.limits}"
        return f"{job.entry.version} {job.entry.changed_ns} {conditions}"

    def _job_for_known(self, entry: Entry, known: State) -> Job | None:
        if known.stamp != entry.version:
            return Job(entry)
        awaited = known.waits_for.split()
        if self.versions.is_current(known.detection) and not any(map(self._has_come, awaited)):
            is_moved = (known.changed or MOVED).endswith(MOVED)
            if _change_time(known) == str(entry.changed_ns) and not known.stale:
                if is_moved:
                    return Job(entry, is_moved=True, name_only=True)
                return Job(entry, ocr=True) if OCR in awaited else None
            if known.checksum and not entry.has_companion:  # which the checksum does not cover
                return Job(entry, checksum=known.checksum, is_moved=is_moved)
        # A first pass would put poorer results in the place of those from OCR.
        return Job(entry, ocr=known.used_ocr)

    def _has_come(self, awaited: str) -> bool:
        if awaited.startswith(OTHER_LIMITS):
            return awaited != self.limits
        return awaited in self._extras


def moved(entry: Entry, known: State, origin: str) -> State:
    """Give the state of a row that has followed its file here from another path."""
    old, new = PurePath(origin), PurePath(stored_path(entry.path))
    # A file that only went with its folder keeps its change time, which then vouches for it.
    change_time = _change_time(known) if entry.file_id and old.name == new.name else ""
    checksum = known.checksum if old.suffix.lower() == new.suffix.lower() else None  # of one format
    return known._replace(changed=change_time + MOVED, checksum=checksum)


def _change_time(known: State) -> str:
    return (known.changed or "").partition(" ")[0]
