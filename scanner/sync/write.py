"""Writes results into the index, and keeps a file's earlier results where they are worth more."""

from collections.abc import Container, Sequence
from dataclasses import replace

import sqlalchemy as sa

from dbs.index import files
from dbs.index.history import now
from dbs.index.records import Fact, File, FilePart, Scored, SearchKeys, State
from dbs.index.rights import text_of
from dbs.index.search_keys import keys_of_content
from dbs.index.storing import Record
from matchers.type_detection import TypeGuess
from scanner.reading.facts import joined
from scanner.reading.jobs import OCR, OTHER_LIMITS, Job, Result
from scanner.reading.ocr_pass import ocr_failure, ocr_job
from scanner.sources.audience import Exposure
from scanner.sources.paths import folder_of, name_of, stored_path
from scanner.sources.protocol import Access, Entry
from scanner.sync.plan import REST
from scanner.sync.result_versions import readers_in
from scanner.sync.session import Session
from scanner.sync.verdicts import Judge
from scanner.workers.queue import Finished, Task

OCR_TO_COME = "OCR has yet to run"


def write_results(session: Session, finished: Finished) -> list[Task]:
    """Write results in one transaction, and return the second pass of the files that need OCR."""
    with session.engine.begin() as connection:
        writer = _Writer(connection, session)
        jobs = [(task, writer.take(task.job, result)) for task, result in finished]
        writer.write()
    return [Task(job, task.is_fresh) for task, job in jobs if job]


class _Writer:
    """A writer gathers new rows, to write them all at once."""

    def __init__(self, connection: sa.Connection, session: Session) -> None:
        self._connection, self._planner = connection, session.planner
        self._settings = session.settings
        self._judge = Judge(connection, session.key)
        self._records: list[Record] = []
        self._changed_ns: dict[str, int] = {}

    def write(self) -> None:
        self._judge.store(self._records, self._changed_ns)

    def take(self, job: Job, result: Result) -> Job | None:
        """Take a result for writing, and return the job that follows from it."""
        if result.is_transient:
            self._record_failure(job, result)
            return None
        state = self._confirm(job, result) if result.is_as_known else self._replace(job, result)
        return ocr_job(job, state.waits_for.split(), self._settings)

    def _replace(self, job: Job, result: Result) -> State:
        entry, planner, facts, keys = job.entry, self._planner, result.facts, result.keys
        file, readers, scored = _file(entry, result), result.readers, result.scored
        if job.ocr and OTHER_LIMITS in result.waits_for and (known := self._known(entry)):
            # Cut short, so the first pass may have come further.
            earlier, was = known
            if planner.is_current(entry, was):
                facts, scored = joined(facts, files.facts_of(self._connection, file.path)), None
                keys = keys_of_content(self._connection, file.path) + keys
                readers |= readers_in(was.detection)
                if not file.digest:
                    file = replace(
                        earlier, reason=file.reason, gap=file.gap, unknown_language=False
                    )
        awaited = (planner.limits if each == OTHER_LIMITS else each for each in result.waits_for)
        state = State(
            stamp=entry.version,
            changed=str(entry.changed_ns),
            inode=str(entry.file_id),
            checksum=result.checksum,
            detection=planner.versions.label(readers),
            used_ocr=job.ocr,
            waits_for=" ".join(sorted(awaited)),
            last_error=self._ocr_error(result.waits_for),
        )
        self._store(entry, result.access, file, state, facts, keys, scored)
        return state

    def _confirm(self, job: Job, result: Result) -> State:
        if not (known := self._known(job.entry)):  # it has just been forgotten
            return State()
        file, was = known
        state = was._replace(
            changed=str(job.entry.changed_ns),
            inode=str(job.entry.file_id),
            stale=False,
            last_error=self._ocr_error(was.waits_for.split()),
        )
        if job.is_moved:
            file = replace(file, type=TypeGuess(file.type, file.type_if_named).with_name(job.name))
            facts = files.facts_of(self._connection, file.path)
            of_content = [fact for fact in facts if fact.source != FilePart.FILE_NAME]
            keys = keys_of_content(self._connection, file.path) + result.keys
            self._store(
                job.entry, result.access, file, state, joined(of_content, result.facts), keys
            )
        else:
            files.set_state(self._connection, file.path, state)
        return state

    def _record_failure(self, job: Job, result: Result) -> None:
        file, was = self._known(job.entry) or (None, State())
        last_error = ocr_failure(result) if job.ocr else result.reason
        attempt = self._planner.attempt(job) if result.cost_a_worker else None
        is_repeated = attempt and (attempt, last_error) == (was.failed_attempt, was.last_error)
        is_current = self._planner.is_current(job.entry, was)
        is_kept = file and (file.digest or is_current)
        state = (was._replace(stale=not is_current) if is_kept else State())._replace(
            last_error=last_error,
            failed_attempt=attempt,
            retry_at=now() + REST if is_repeated else None,
        )
        if file and is_kept:
            files.set_state(self._connection, file.path, state)
        else:
            unread = _file(job.entry, replace(result, reason=None))
            self._store(job.entry, result.access, unread, state, result.facts, result.keys)

    def _store(
        self,
        entry: Entry,
        access: Access | None,
        file: File,
        state: State,
        facts: Sequence[Fact],
        keys: SearchKeys,
        scored: Scored | None = None,
    ) -> None:
        owner, audience, rights = access or self._last_access(file.path)
        if file.owner != owner:
            file = replace(file, owner=owner)
        self._records.append(Record(file, state, facts, keys, audience, rights, scored))
        self._changed_ns[file.path] = entry.changed_ns or 0

    def _last_access(self, path: str) -> Access:
        if row := files.known_of(self._connection, [path]).get(path):
            return Access(row.owner, row.audience, text_of(self._connection, row.rights_id))
        return Access(None, Exposure.UNKNOWN.value)

    def _ocr_error(self, awaited: Container[str]) -> str | None:
        return (self._planner.why_no_ocr or OCR_TO_COME) if OCR in awaited else None

    def _known(self, entry: Entry) -> tuple[File, State] | None:
        return files.known_at(self._connection, stored_path(entry.path))


def _file(entry: Entry, result: Result) -> File:
    return File(
        path=stored_path(entry.path),
        folder=stored_path(folder_of(entry.path)),
        status=result.status.value,
        reason=result.reason,
        gap=result.gap,
        language=result.language,
        format=result.format,
        size=entry.size,
        modified=entry.modified,
        owner=result.access.owner if result.access else None,
        digest=result.digest,
        unknown_language=result.unknown_language,
        type=result.type_guess.with_name(name_of(entry.path)),
        type_if_named=result.type_guess.if_named,
    )
