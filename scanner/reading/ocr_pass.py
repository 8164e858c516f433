"""Decides on the second pass, in which a file with pictures is read again with OCR."""

from collections.abc import Container

from extractors import installed_extras
from scanner.reading.jobs import OCR, Job, Result
from scanner.settings import Settings


def ocr_job(job: Job, waits_for: Container[str], settings: Settings) -> Job | None:
    """Give the second pass that follows a job, if its file needs OCR and that is to be had."""
    is_due = OCR in waits_for and not job.ocr and not why_no_ocr(settings)
    return Job(job.entry, ocr=True, alias=job.alias) if is_due else None


def why_no_ocr(settings: Settings) -> str | None:
    if not settings.ocr:
        return "OCR is turned off"
    return None if OCR in installed_extras() else "OCR needs an extra: install drivesift[ocr]"


def ocr_failure(result: Result) -> str:
    """Give the reason that is added to the first pass's result when the second has failed."""
    return f"OCR failed: {result.reason}"
