"""Makes the two passes over one file, each in a worker: its survey, then its checked copy."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from dbs.private_files import open_private, temporary_file
from extractors import Block, Status
from extractors.failures import UnreadableError
from extractors.rewriting import Edit, Rewritten, rewrite
from extractors.rewriting.encoded import EncodedEditor
from extractors.rewriting.formats.extracted import rewrite_as_text
from scanner.keys import Key
from scanner.reading.jobs import OTHER_LIMITS, Job, Result, transient_failure
from scanner.reading.languages import LanguageCheck
from scanner.reading.locations import Describer
from scanner.reading.opening import CHANGED, JobFile, with_open_file
from scanner.reading.throttle import Pace
from scanner.redaction.checking import UncheckableError, survivors
from scanner.redaction.editing import block_edits
from scanner.redaction.modes import Mode
from scanner.redaction.naming import name_edits
from scanner.redaction.plan import Plan
from scanner.redaction.register import Entry
from scanner.redaction.shared_names import entries_for, shared_names
from scanner.redaction.substitution import Substitution, language_of
from scanner.redaction.survey import Notes, Survey
from scanner.redaction.tokens import compact
from scanner.settings import Settings
from scanner.sources.protocol import Source


@dataclass(frozen=True)
class Surveyed(Result):
    """The result of the first pass. With a reason, the file was not read well enough to copy."""

    names: tuple[Entry, ...] = ()


@dataclass(frozen=True)
class Copied(Result):
    """The result of the second pass. With a reason, the copy is withheld."""

    ending: str = ""  # to add to the copy's name
    name_edits: tuple[list[Edit], ...] = ()  # for each step of its path below the output folder
    left_out: tuple[str, ...] = ()
    values: int = 0  # distinct, as they are written
    caution: str | None = None  # about a copy that is delivered


def survey_file(
    job: Job, settings: Settings, _key: Key, pace: Pace, source: Source, plan: Plan
) -> Result:
    """Store a file's values at `plan.notes`. The job's alias is its path in the output folder."""

    def surveyed(original: JobFile) -> Result:
        notes, reason = Notes(), None
        survey = Survey(settings, plan.removed, pace, notes)
        try:
            _survey(original, survey, notes)
            plan.notes(job).write_bytes(plan.encrypted(notes))
        except UnreadableError as error:  # the names that it gave are known all the same
            notes.status, reason = error.status, error.reason
        code = survey.votes.winner()
        language = language_of(survey.originals, code)
        names = entries_for(survey.sure_names, language, bool(code), plan)
        return Surveyed(notes.status, reason, names=tuple(names))

    return _with_original(surveyed, job, settings, pace, source)


def redact_file(
    job: Job, settings: Settings, key: Key, pace: Pace, source: Source, plan: Plan
) -> Result:
    """Write the copy of a surveyed file to `plan.staged`."""

    def copied(original: JobFile) -> Result:
        notes: Notes = plan.decrypted(plan.notes(job).read_bytes())
        if notes.version != original.entry.version:
            notes = Notes()
        survey = Survey(settings, plan.removed, pace, notes)
        if not notes.version:
            _survey(original, survey, notes)
        if notes.caution and not plan.any_language:
            return Copied(notes.status, f"{notes.caution}; --any-language copies it all the same")
        result = _Redaction(original, survey, key, plan).result(notes.status)
        result = replace(result, caution=notes.caution)
        return result if original.stat().version == notes.version else transient_failure(CHANGED)

    return _with_original(copied, job, settings, pace, source)


def _survey(original: JobFile, survey: Survey, notes: Notes) -> None:
    check = LanguageCheck()
    extraction, coverage = original.extract(original.stream())
    survey.read(coverage.text(survey.with_names_read(coverage.in_time(extraction.items))), check)
    if coverage.properties:
        survey.read(coverage.properties)
    for step in Path(original.job.alias).parts:
        survey.read_name(step)
    if coverage.gap and (not coverage.has_text or OTHER_LIMITS in coverage.waits_for):
        raise UnreadableError(coverage.gap.status, coverage.gap.reason)
    survey.match_birth_dates()
    notes.status, notes.version = coverage.status, original.entry.version
    notes.caution = check.gap.reason if check.gap else None


def _with_original(
    work: Callable[[JobFile], Result], job: Job, settings: Settings, pace: Pace, source: Source
) -> Result:
    if job.name_only:
        return Result(Status.FAILED)
    try:
        return with_open_file(work, job, settings, pace, source, "cannot be read or copied")
    except UnreadableError as error:
        return Result(error.status, error.reason)


class _Redaction:
    """Writes the copy of one file, and checks that no original value is left in it."""

    def __init__(self, original: JobFile, survey: Survey, key: Key, plan: Plan) -> None:
        self._original, self._survey, self._key, self._plan = original, survey, key, plan
        self._job, self._pace = original.job, original.pace
        self._steps = Path(original.job.alias).parts
        self._shared = shared_names(plan)

    def result(self, status: Status) -> Copied:
        self._survey.borrow_names(self._shared)
        try:
            return self._checked(status)
        except UncheckableError as error:
            return Copied(status, str(error))

    def _checked(self, status: Status) -> Copied:
        staged = self._plan.staged(self._job)
        with open(staged, "x+b", opener=open_private) as copy:
            substitution, rewritten = self._write(copy, self._plan.mode)
            found = self._survivors(copy, rewritten)
        if found and self._plan.mode == Mode.PSEUDONYM:
            found = self._unless_stand_ins(found, substitution)
        if found:
            labels = ", ".join(sorted({label for label, _ in found}))
            return Copied(status, f"the copy still held an original value: {labels}")
        describe = Describer()
        gaps = (Result(gap.status, gap.reason, describe(gap.place)) for gap in rewritten.left_out)
        return Copied(
            status,
            ending=rewritten.ending or "",
            name_edits=tuple(name_edits(step, substitution) for step in self._steps),
            left_out=tuple(dict.fromkeys(str(gap.located_reason) for gap in gaps)),
            values=len(substitution.written),
        )

    def _write(self, copy: BinaryIO, mode: Mode) -> tuple[Substitution, Rewritten]:
        """Write the copy, and again if that found new values, since they may recur further up."""
        survey, original = self._survey, self._original
        write = rewrite_as_text if self._plan.as_text else rewrite

        def editor(blocks: Iterable[Block]) -> Iterator[list[Edit]]:
            return block_edits(map(self._surveyed, blocks), substitution.edits, encoded)

        def edits_of_decoded(text: str) -> Iterator[Edit]:
            survey.borrow_names_in(text, self._shared)
            self._pace.progressed()
            return substitution.edits(text)

        while True:
            encoded = EncodedEditor(edits_of_decoded)
            known = len(survey.originals.mentions)
            substitution = Substitution(survey.originals, mode, self._key, survey.votes.winner())
            copy.seek(0)
            copy.truncate()
            rewritten = write(
                original.stream(), self._steps[-1], copy, self._job.ocr, editor, original.path
            )
            if len(survey.originals.mentions) == known:
                left_out = (*rewritten.left_out, *encoded.left_out)
                return substitution, replace(rewritten, left_out=left_out)

    def _surveyed(self, block: Block) -> Block:
        self._survey.read_if_new(block)
        self._survey.borrow_names_in(block.text, self._shared)
        self._pace.progressed()
        return block

    def _survivors(self, copy: BinaryIO, rewritten: Rewritten) -> set[tuple[str, str]]:
        name = self._steps[-1] + (rewritten.ending or "")
        return survivors(copy, name, self._job.ocr, self._survey.originals, self._pace)

    def _unless_stand_ins(
        self, found: set[tuple[str, str]], substitution: Substitution
    ) -> set[tuple[str, str]]:
        """Leave out stand-ins that equal an original by chance, as a copy with tags shows."""
        wholes = set(map(compact, substitution.written.values()))
        parts = "\0".join(wholes)
        others = (each for each in found if compact(each[1]) not in wholes)
        if unexplained := {each for each in others if compact(each[1]) not in parts}:
            return unexplained
        with temporary_file(self._plan.staging) as probe:
            return self._survivors(probe, self._write(probe, Mode.TAG)[1])
