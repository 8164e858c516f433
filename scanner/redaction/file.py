"""One file to a checked copy, in a worker."""

import io
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from extractors import Block, Status, extract
from extractors.failures import UnreadableError
from extractors.rewriting import Edit, Rewritten, rewrite
from extractors.rewriting.formats.extracted import rewrite_as_text
from scanner.drive.opening import NotOpenedError, open_file
from scanner.keys import Key
from scanner.reading.coverage import Coverage
from scanner.reading.file import CHANGED, SLOWEST_BYTES_PER_SECOND, SLOWEST_OCR_BYTES_PER_SECOND
from scanner.reading.locations import describer
from scanner.redaction.checking import survivors
from scanner.redaction.editing import block_edits
from scanner.redaction.modes import Mode
from scanner.redaction.naming import name_edits
from scanner.redaction.plan import Plan
from scanner.redaction.substitution import Substitution
from scanner.redaction.survey import Survey
from scanner.redaction.tokens import compact
from scanner.settings import MB, Settings
from scanner.workers.jobs import OTHER_LIMITS, Job, Result, passing_failure
from scanner.workers.pace import Pace, PacedFile


@dataclass(frozen=True)
class Copied(Result):
    """The file was read. If there is a reason, its copy failed the check."""

    ending: str = ""  # to add to the copy's name
    name_edits: tuple[list[Edit], ...] = ()  # for each step of its path below the output folder
    left_out: tuple[str, ...] = ()
    values: int = 0  # distinct, as they are written


def redact_file(job: Job, settings: Settings, key: Key, pace: Pace, plan: Plan) -> Result:
    """Leaves the copy at `plan.staged`. The job's alias is its path below the output folder."""
    if job.name_only:
        return Result(Status.FAILED)
    try:
        with open_file(job.entry.path) as raw:
            before = os.fstat(raw.fileno())
            if before.st_size > settings.max_file_size * MB:
                raise UnreadableError(Status.TOO_LARGE, "larger than max_file_size")
            result = _Redaction(raw, job, settings, key, pace, plan).result()
            after = os.fstat(raw.fileno())
    except UnreadableError as error:
        return Result(error.status, error.reason)
    except NotOpenedError as error:
        return Result(Status.UNSUPPORTED, str(error))
    except OSError as error:
        return passing_failure(f"cannot be read or copied: {os.strerror(error.errno or 0)}")
    is_same = (after.st_size, after.st_mtime_ns) == (before.st_size, before.st_mtime_ns)
    return result if is_same else passing_failure(CHANGED)


class _Redaction:
    def __init__(
        self, raw: io.FileIO, job: Job, settings: Settings, key: Key, pace: Pace, plan: Plan
    ) -> None:
        self._raw, self._job, self._key, self._pace, self._plan = raw, job, key, pace, plan
        self._steps = Path(job.alias).parts
        self._survey = Survey(settings, plan.removed, pace)
        slowest = SLOWEST_OCR_BYTES_PER_SECOND if job.ocr else SLOWEST_BYTES_PER_SECOND
        self._seconds = settings.file_timeout + job.entry.size / slowest

    def result(self) -> Copied:
        status = self._read()
        staged = self._plan.staged(self._job, self._key)
        with open(staged, "x+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as copy:
            substitution, rewritten = self._write(copy, self._plan.mode)
            found = self._survivors(copy, rewritten)
        if found and self._plan.mode == Mode.PSEUDONYM:
            found = self._unless_stand_ins(found, substitution)
        if found:
            labels = ", ".join(sorted({label for label, _ in found}))
            return Copied(status, f"the copy still held an original value: {labels}")
        describe = describer(self._survey.name_detector)
        gaps = (Result(gap.status, gap.reason, describe(gap.place)) for gap in rewritten.left_out)
        return Copied(
            status,
            ending=rewritten.ending or "",
            name_edits=tuple(name_edits(step, substitution) for step in self._steps),
            left_out=tuple(dict.fromkeys(str(gap.located_reason) for gap in gaps)),
            values=len(substitution.written),
        )

    def _read(self) -> Status:
        survey, coverage = self._survey, Coverage()
        extraction = extract(self._opened(), self._steps[-1], self._job.ocr)
        items = survey.with_names_read(coverage.in_time(extraction.items, self._seconds))
        survey.read(coverage.text(items))
        if coverage.gap and (not coverage.has_text or OTHER_LIMITS in coverage.waits_for):
            raise UnreadableError(coverage.gap.status, coverage.gap.reason)
        if coverage.properties:
            survey.read(coverage.properties)
        for step in self._steps:
            survey.read_name(step)
        survey.match_birth_dates()
        return coverage.status

    def _write(self, copy: BinaryIO, mode: Mode) -> tuple[Substitution, Rewritten]:
        """Once more if the writing brought new values to light, as they may recur further up."""
        survey = self._survey
        write = rewrite_as_text if self._plan.as_text else rewrite

        def editor(blocks: Iterable[Block]) -> Iterator[list[Edit]]:
            return block_edits(map(self._surveyed, blocks), substitution.edits)

        while True:
            known = len(survey.originals.mentions)
            substitution = Substitution(survey.originals, mode, self._key, survey.votes.winner())
            copy.seek(0)
            copy.truncate()
            rewritten = write(self._opened(), self._steps[-1], copy, self._job.ocr, editor)
            if len(survey.originals.mentions) == known:
                return substitution, rewritten

    def _surveyed(self, block: Block) -> Block:
        self._survey.read_if_new(block)
        self._pace.progressed()
        return block

    def _survivors(self, copy: BinaryIO, rewritten: Rewritten) -> set[tuple[str, str]]:
        name = self._steps[-1] + (rewritten.ending or "")
        return survivors(copy, name, self._job.ocr, self._survey.originals, self._pace)

    def _unless_stand_ins(
        self, found: set[tuple[str, str]], substitution: Substitution
    ) -> set[tuple[str, str]]:
        """A shifted date may land on another. A copy with tags tells that from a date left in."""
        wholes = set(map(compact, substitution.written.values()))
        parts = "\0".join(wholes)
        others = (each for each in found if compact(each[1]) not in wholes)
        if unexplained := {each for each in others if compact(each[1]) not in parts}:
            return unexplained
        with TemporaryFile(dir=self._plan.staging) as probe:
            return self._survivors(probe, self._write(probe, Mode.TAG)[1])

    def _opened(self) -> BinaryIO:
        self._raw.seek(0)
        return io.BufferedReader(PacedFile(self._raw, self._job.entry.size, self._pace))
