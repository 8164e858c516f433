"""Makes the two passes over one file, each in a worker: it detects values, then writes a copy."""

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
from scanner.reading.language_check import LanguageCheck
from scanner.reading.locations import Describer
from scanner.reading.opening import CHANGED, JobFile, with_open_file
from scanner.reading.throttle import Pace
from scanner.redaction.block_edits import block_edits
from scanner.redaction.cross_file_names import NameRow, cross_file_names, name_rows
from scanner.redaction.modes_and_profiles import Mode
from scanner.redaction.output_paths import name_edits
from scanner.redaction.run_context import RunContext
from scanner.redaction.subject.copy import SubjectCopyWriter
from scanner.redaction.substitution import Substitution, language_of
from scanner.redaction.tokenising import compact
from scanner.redaction.value_detection import DetectedValues, ValueDetector
from scanner.redaction.verification import UncheckableError, remaining_values
from scanner.settings import Settings
from scanner.sources.protocol import Source


@dataclass(frozen=True)
class DetectionResult(Result):
    """Reports the first pass. With a reason, the file was not read well enough to be copied."""

    names: tuple[NameRow, ...] = ()


@dataclass(frozen=True)
class CopyResult(Result):
    """Reports the second pass. With a reason, the copy is withheld."""

    ending: str = ""  # to add to the copy's name
    name_edits: tuple[list[Edit], ...] = ()  # for each step of its path below the output folder
    left_out: tuple[str, ...] = ()
    values: int = 0  # distinct, as they are written
    caution: str | None = None  # about a copy that is delivered


def detect_values(
    job: Job, settings: Settings, key: Key, pace: Pace, source: Source, context: RunContext
) -> Result:
    """Store a file's values at `context.values_file`. The job's alias is the copy's path."""

    def detect(original: JobFile) -> Result:
        detected, reason = DetectedValues(), None
        detector = ValueDetector(settings, context.removed, pace, detected)
        try:
            _detect(original, detector, detected)
            context.values_file(job).write_bytes(context.encrypted(detected))
        except UnreadableError as error:  # the names that it gave are known all the same
            detected.status, reason = error.status, error.reason
        code = detector.votes.winner()
        language = language_of(detector.values, code)
        names = name_rows(detector.sure_names, language, bool(code), context, key)
        return DetectionResult(detected.status, reason, names=tuple(names))

    return _with_original(detect, job, settings, pace, source)


def redact_file(
    job: Job, settings: Settings, key: Key, pace: Pace, source: Source, context: RunContext
) -> Result:
    """Write the copy of a file to `context.staged`, once every file has had its first pass."""

    def copy(original: JobFile) -> Result:
        detected: DetectedValues = context.decrypted(context.values_file(job).read_bytes())
        if detected.version != original.entry.version:
            detected = DetectedValues()
        detector = ValueDetector(settings, context.removed, pace, detected)
        if not detected.version:
            _detect(original, detector, detected)
        if detected.caution and not context.any_language:
            return CopyResult(
                detected.status, f"{detected.caution}; --any-language copies it all the same"
            )
        result: Result
        if context.subject:
            writer = SubjectCopyWriter(original, detector, context.subject, context)
            result = writer.result(detected.status)
        else:
            result = _CopyWriter(original, detector, key, context).result(detected.status)
            result = replace(result, caution=detected.caution)
        return result if original.stat().version == detected.version else transient_failure(CHANGED)

    return _with_original(copy, job, settings, pace, source)


def _detect(original: JobFile, detector: ValueDetector, detected: DetectedValues) -> None:
    check = LanguageCheck()
    extraction, coverage = original.extract(original.stream())
    detector.read(
        coverage.text(detector.with_names_read(coverage.in_time(extraction.items))), check
    )
    if coverage.properties:
        detector.read(coverage.properties)
    for step in Path(original.job.alias).parts:
        detector.read_name(step)
    if coverage.gap and (not coverage.has_text or OTHER_LIMITS in coverage.waits_for):
        raise UnreadableError(coverage.gap.status, coverage.gap.reason)
    detector.match_birth_dates()
    detected.status, detected.version = coverage.status, original.entry.version
    detected.caution = check.gap.reason if check.gap else None


def _with_original(
    work: Callable[[JobFile], Result], job: Job, settings: Settings, pace: Pace, source: Source
) -> Result:
    if job.name_only:
        return Result(Status.FAILED)
    try:
        return with_open_file(work, job, settings, pace, source, "cannot be read or copied")
    except UnreadableError as error:
        return Result(error.status, error.reason)


class _CopyWriter:
    """Writes the copy of one file, and checks that no original value is left in it."""

    def __init__(
        self, original: JobFile, detector: ValueDetector, key: Key, context: RunContext
    ) -> None:
        self._original, self._detector, self._key, self._context = original, detector, key, context
        self._job, self._pace = original.job, original.pace
        self._steps = Path(original.job.alias).parts
        self._cross_file_names = cross_file_names(context)

    def result(self, status: Status) -> CopyResult:
        self._detector.add_other_files_names(self._cross_file_names)
        try:
            return self._checked(status)
        except UncheckableError as error:
            return CopyResult(status, str(error))

    def _checked(self, status: Status) -> CopyResult:
        staged = self._context.staged(self._job)
        with open(staged, "x+b", opener=open_private) as copy:
            substitution, rewritten = self._write(copy, self._context.mode)
            found = self._remaining_values(copy, rewritten)
        if found and self._context.mode == Mode.PSEUDONYM:
            found = self._unless_stand_ins(found, substitution)
        if found:
            labels = ", ".join(sorted({label for label, _ in found}))
            return CopyResult(status, f"the copy still held an original value: {labels}")
        describe = Describer()
        gaps = (Result(gap.status, gap.reason, describe(gap.place)) for gap in rewritten.left_out)
        return CopyResult(
            status,
            ending=rewritten.ending or "",
            name_edits=tuple(name_edits(step, substitution) for step in self._steps),
            left_out=tuple(dict.fromkeys(str(gap.located_reason) for gap in gaps)),
            values=len(substitution.written),
        )

    def _write(self, copy: BinaryIO, mode: Mode) -> tuple[Substitution, Rewritten]:
        """Write the copy, and again if that found new values, since they may recur further up."""
        detector, original = self._detector, self._original
        write = rewrite_as_text if self._context.as_text else rewrite

        def editor(blocks: Iterable[Block]) -> Iterator[list[Edit]]:
            return block_edits(map(self._with_values_detected, blocks), substitution.edits, encoded)

        def edits_of_decoded(text: str) -> Iterator[Edit]:
            detector.add_other_files_names_in(text, self._cross_file_names)
            self._pace.progressed()
            return substitution.edits(text)

        while True:
            encoded = EncodedEditor(edits_of_decoded)
            known = len(detector.values.mentions)
            substitution = Substitution(detector.values, mode, self._key, detector.votes.winner())
            copy.seek(0)
            copy.truncate()
            rewritten = write(
                original.stream(), self._steps[-1], copy, self._job.ocr, editor, original.path
            )
            if len(detector.values.mentions) == known:
                left_out = (*rewritten.left_out, *encoded.left_out)
                return substitution, replace(rewritten, left_out=left_out)

    def _with_values_detected(self, block: Block) -> Block:
        self._detector.read_if_new(block)
        self._detector.add_other_files_names_in(block.text, self._cross_file_names)
        self._pace.progressed()
        return block

    def _remaining_values(self, copy: BinaryIO, rewritten: Rewritten) -> set[tuple[str, str]]:
        name = self._steps[-1] + (rewritten.ending or "")
        return remaining_values(copy, name, self._job.ocr, self._detector.values, self._pace)

    def _unless_stand_ins(
        self, found: set[tuple[str, str]], substitution: Substitution
    ) -> set[tuple[str, str]]:
        """Leave out stand-ins that equal an original by chance, as a copy with tags shows."""
        wholes = set(map(compact, substitution.written.values()))
        parts = "\0".join(wholes)
        others = (each for each in found if compact(each[1]) not in wholes)
        if unexplained := {each for each in others if compact(each[1]) not in parts}:
            return unexplained
        with temporary_file(self._context.staging) as probe:
            return self._remaining_values(probe, self._write(probe, Mode.TAG)[1])
