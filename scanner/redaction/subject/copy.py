"""Writes and checks the subject's copy of one file."""

from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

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
from scanner.redaction.subject.editor import SubjectEditor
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
    mentions: int = 0
    is_unclear: bool = False
    is_whole: bool = False
    has_others: bool = False
    has_credentials: bool = False
    left_out: tuple[str, ...] = ()


def write_subject_copy(
    original: JobFile,
    detector: ValueDetector,
    subject: Subject,
    context: RunContext,
    status: Status,
) -> SubjectCopy:
    """Write the text, and then the document in its own format if that loses nothing of theirs."""
    job, names = original.job, cross_file_names(context)
    detector.add_other_files_names(names)

    def write(copy: BinaryIO, as_text: bool) -> tuple[SubjectEditor, Rewritten, str | None]:
        is_confirmed = job.entry.path in context.confirmed
        editor = SubjectEditor(subject, detector, names, job.name, is_confirmed)
        copy.seek(0)
        copy.truncate()
        # Without OCR a page's pictures are left out, and with them faces and signatures.
        writer, ocr = (rewrite_as_text, job.ocr) if as_text else (rewrite, False)
        rewritten = writer(original.stream(), job.name, copy, ocr, editor, original.path)
        try:
            name = job.name + (rewritten.ending or "")
            found = remaining_values(copy, name, False, detector.values, original.pace)
        except UncheckableError as error:
            return editor, rewritten, str(error)
        kept = editor.tally.kept_values
        labels = {
            label
            for label, text in found
            if compact(text) not in kept and not is_subjects(text, subject)
        }
        held = f"the copy still held someone else's value: {', '.join(sorted(labels))}"
        return editor, rewritten, held if labels else None

    format = identify(original.stream(), job.name).format
    with open(context.staged(job), "x+b", opener=open_private) as copy:
        editor, rewritten, reason = write(copy, as_text=True)
        tally, ending = editor.tally, ".txt"
        if (
            format in KEPT_FORMATS
            and tally.mentions
            and tally.removed_characters <= MOST_BLANKED_CHARACTERS
        ):
            try:
                own, in_format, failure = write(copy, as_text=False)
            except UnreadableError as error:
                failure = error.reason
            if (
                failure
                or own.tally.kept_values < tally.kept_values
                or own.tally.mentions < tally.mentions
            ):
                write(copy, as_text=True)
            else:
                rewritten, reason, ending = in_format, None, f".{format}"
    describe = Describer()
    gaps = (Result(gap.status, gap.reason, describe(gap.place)) for gap in rewritten.left_out)
    is_name_kept = editor.may_show(job.name)
    return SubjectCopy(
        status,
        reason,
        format=format,
        name=(Path(job.name).stem if is_name_kept else "document") + ending,
        mentions=tally.mentions,
        is_unclear=tally.is_unclear,
        is_whole=not tally.removed_characters,
        has_others=tally.has_others,
        has_credentials=tally.has_credentials,
        left_out=tuple(dict.fromkeys(str(gap.located_reason) for gap in gaps)),
    )
