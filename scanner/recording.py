"""Puts a result into the index, and keeps what is there if that is worth more."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import sqlalchemy as sa

from dbs.index import files
from dbs.index.records import File, Source, State
from scanner.facts import joined
from scanner.jobs import OCR, OTHER_LIMITS, Job, Result, ocr_failure
from scanner.planning import Planner, now, stamp
from scanner.verdicts import Judge
from scanner.walk import Entry, stored_path, user_name

OCR_TO_COME = "OCR has yet to run"
REST = timedelta(days=30)  # for a file that has cost a worker twice in a row, in the same way


class Recorder:
    """Lasts for one transaction."""

    def __init__(self, connection: sa.Connection, planner: Planner) -> None:
        self._connection, self._planner = connection, planner
        self._judge = Judge(connection)

    def record(self, job: Job, result: Result) -> Job | None:
        """Gives the file's next job, if it needs OCR now."""
        if result.is_passing:
            self._record_failure(job, result)
            return None
        state = self._record_name(job, result) if result.is_as_known else self._replace(job, result)
        needs_ocr = OCR in state.waits_for.split() and not self._planner.why_no_ocr
        return Job(job.entry, ocr=True) if needs_ocr else None

    def _replace(self, job: Job, result: Result) -> State:
        entry, planner, facts = job.entry, self._planner, result.facts
        file = _file(entry, result)
        if job.ocr and OTHER_LIMITS in result.waits_for and (known := self._known(entry)):
            # Cut short, so the first pass may have come further.
            earlier, was = known
            if planner.is_current(entry, was):
                facts = joined(facts, files.facts_of(self._connection, file.path))
                file = file if file.digest else replace(earlier, reason=file.reason, gap=file.gap)
        awaited = (planner.limits if each == OTHER_LIMITS else each for each in result.waits_for)
        state = State(
            stamp=stamp(entry),
            changed=str(entry.changed_ns),
            inode=str(entry.inode),
            sample=result.sample,
            detection=planner.detection,
            used_ocr=job.ocr,
            waits_for=" ".join(sorted(awaited)),
            setback=(planner.why_no_ocr or OCR_TO_COME) if OCR in result.waits_for else None,
        )
        self._judge.store(file, state, facts)
        return state

    def _record_name(self, job: Job, result: Result) -> State:
        if not (known := self._known(job.entry)):  # another scan has just dropped it
            return State()
        file, was = known
        facts = files.facts_of(self._connection, file.path)
        of_content = [fact for fact in facts if fact.source != Source.FILE_NAME]
        setback = self._planner.why_no_ocr or OCR_TO_COME
        state = was._replace(
            changed=str(job.entry.changed_ns),
            stale=False,
            setback=setback if OCR in was.waits_for.split() else None,
        )
        file = replace(file, owner=user_name(job.entry.user))
        self._judge.store(file, state, joined(of_content, result.facts))
        return state

    def _record_failure(self, job: Job, result: Result) -> None:
        file, was = self._known(job.entry) or (None, State())
        setback = ocr_failure(result) if job.ocr else result.reason
        attempt = self._planner.attempt(job) if result.cost_a_worker else None
        is_repeated = attempt and (attempt, setback) == (was.failed_attempt, was.setback)
        is_current = self._planner.is_current(job.entry, was)
        is_kept = file and (file.digest or is_current)
        state = (was._replace(stale=not is_current) if is_kept else State())._replace(
            setback=setback, failed_attempt=attempt, retry_at=now() + REST if is_repeated else None
        )
        if file and is_kept:
            files.set_state(self._connection, file.path, state)
        else:
            self._judge.store(_file(job.entry, replace(result, reason=None)), state, result.facts)

    def _known(self, entry: Entry) -> tuple[File, State] | None:
        return files.known_at(self._connection, stored_path(entry.path))


def _file(entry: Entry, result: Result) -> File:
    return File(
        path=stored_path(entry.path),
        folder=stored_path(Path(entry.path).parent),
        status=result.status.value,
        reason=result.reason,
        gap=result.gap,
        language=result.language,
        format=result.format,
        size=entry.size,
        modified=entry.modified,
        owner=user_name(entry.user),
        digest=result.digest,
    )
