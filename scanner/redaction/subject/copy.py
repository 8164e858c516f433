"""Writes and checks the subject's copy of one file."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, NamedTuple

from dbs.private_files import open_private
from extractors import Status
from extractors.failures import UnreadableError
from extractors.identity.signatures import identify
from extractors.rewriting import Rewritten, rewrite
from extractors.rewriting.formats.extracted import rewrite_as_text
from scanner.reading.jobs import Result
from scanner.reading.locations import Describer
from scanner.reading.opening import JobFile
from scanner.redaction.cross_file_names import cross_file_names
from scanner.redaction.data_subject import Subject
from scanner.redaction.run_context import RunContext
from scanner.redaction.subject.editor import SubjectEditor, Tally
from scanner.redaction.subject.foreign_keys import Link
from scanner.redaction.subject.mentions import is_subjects
from scanner.redaction.tokenising import compact
from scanner.redaction.value_detection import ValueDetector
from scanner.redaction.verification import UncheckableError, remaining_values

# Any other comes out as text: a workbook's charts and formulas, for one, retell the rows that went.
KEPT_FORMATS = ("docx", "pdf")
MOST_BLANKED_CHARACTERS = 20_000  # beyond which a copy would be mostly empty pages


@dataclass(frozen=True)
class SubjectCopy(Result):
    """Reports the subject's copy of a file. With a reason, it is withheld."""

    name: str = ""  # without anything that may be someone else's
    is_empty: bool = False
    is_whole: bool = False
    is_unclear: bool = False
    has_credentials: bool = False
    left_out: tuple[str, ...] = ()


class _Written(NamedTuple):
    editor: SubjectEditor
    rewritten: Rewritten
    ending: str
    failure: str | None


@dataclass
class SubjectCopyWriter:
    """Writes a file's text, and then the document in its own format if that loses nothing."""

    original: JobFile
    detector: ValueDetector
    subject: Subject
    context: RunContext
    _links: set[Link] = field(default_factory=set)

    def result(self, status: Status) -> SubjectCopy:
        job = self.original.job
        self.detector.add_other_files_names(cross_file_names(self.context))
        format = identify(self.original.stream(), job.name).format
        with open(self.context.staged(job), "x+b", opener=open_private) as copy:
            editor, rewritten, ending, failure = self._best(copy, format)
        tally, describe = editor.tally, Describer()
        gaps = (Result(gap.status, gap.reason, describe(gap.place)) for gap in rewritten.left_out)
        return SubjectCopy(
            status,
            failure,
            format=format,
            name=(Path(job.name).stem if editor.may_show(job.name) else "document") + ending,
            is_empty=not tally.mentions,
            is_whole=not tally.removed_characters,
            is_unclear=tally.is_unclear,
            has_credentials=tally.has_credentials,
            left_out=tuple(dict.fromkeys(str(gap.located_reason) for gap in gaps)),
        )

    def _best(self, copy: BinaryIO, format: str) -> _Written:
        text = self._write(copy, ".txt")
        if links := text.editor.tally.links:  # tables that refer to a row may come before it
            self._links = links
            text = self._write(copy, ".txt")
        tally = text.editor.tally
        is_worth_it = tally.mentions and tally.removed_characters <= MOST_BLANKED_CHARACTERS
        if format not in KEPT_FORMATS or not is_worth_it:
            return text
        with suppress(UnreadableError):
            own = self._write(copy, f".{format}")
            kept = own.editor.tally
            is_as_full = kept.mentions >= tally.mentions and kept.kept_values >= tally.kept_values
            if is_as_full and not own.failure:
                return own._replace(editor=text.editor)
        return self._write(copy, ".txt")

    def _write(self, copy: BinaryIO, ending: str) -> _Written:
        original, job, context = self.original, self.original.job, self.context
        is_confirmed = job.entry.path in context.confirmed
        names, links = cross_file_names(context), self._links
        editor = SubjectEditor(self.subject, self.detector, names, job.name, is_confirmed, links)
        # Without OCR a page's pictures are left out, and with them faces and signatures.
        write, ocr = (rewrite_as_text, job.ocr) if ending == ".txt" else (rewrite, False)
        copy.seek(0)
        copy.truncate()
        rewritten = write(original.stream(), job.name, copy, ocr, editor, original.path)
        return _Written(editor, rewritten, ending, self._failure(copy, ending, editor.tally))

    def _failure(self, copy: BinaryIO, ending: str, tally: Tally) -> str | None:
        """Search a copy for any value that the editor did not mean to keep."""
        try:
            values, pace = self.detector.values, self.original.pace
            found = remaining_values(copy, f"copy{ending}", False, values, pace)
        except UncheckableError as error:
            return str(error)
        labels = {
            label
            for label, text in found
            if compact(text) not in tally.kept_values and not is_subjects(text, self.subject)
        }
        held = ", ".join(sorted(labels))
        return f"the copy still held a removed value: {held}" if held else None
