"""Tells why a file was not read in full, and what to do about it."""

from functools import cache
from typing import NamedTuple

from dbs.index.listings import UnreadFile
from extractors import DATA_STORES, Status, installed_extras
from extractors.failures import DAMAGED, NEEDS_PASSWORD
from scanner.reading.jobs import OCR, OTHER_LIMITS


class Cause(NamedTuple):
    name: str
    next_step: str
    needs_scan: bool = True  # which is then the last part of the step
    needs_ocr: bool = False


EXCLUDED = Cause(
    "Excluded since it was read",
    "Scan it without the exclusion, or forget it if it is no part of the audit.",
    needs_scan=False,
)
UNREACHED = Cause(
    "Not reached by the last scan",
    "Let the scanning account reach and list the folder, then scan again.",
)
NOT_OPENED = Cause(
    "Could not be opened, or reading stopped",
    "Check that the scanning account may read it and that nothing locks it, then scan again.",
)
PAST_A_SETTING = Cause(
    "Larger or slower than the settings allow",
    "Raise max_file_size or file_timeout in the settings, then scan again.",
)
OTHER_LANGUAGE = Cause(
    "In a language that is not supported",
    "Have someone who reads the language look for names and private matters in it.",
    needs_scan=False,
)
DATA_STORE = Cause(
    "A database, backup or store that is not read",
    "Assume that it holds personal data, and restrict it. To be sure, scan an export of it.",
    needs_scan=False,
)
BY_STATUS: dict[str, Cause] = {
    Status.ENCRYPTED: Cause(
        "Locked with a password or key",
        "Ask the owner what it holds and who has the password, or scan an unlocked copy.",
        needs_scan=False,
    ),
    Status.FAILED: Cause(
        "Damaged",
        "Ask the owner to repair it, restore it or delete it, then scan again.",
    ),
    Status.UNSUPPORTED: Cause(
        "A kind of file that is not read",
        "Ask the owner what it holds, or have it saved as PDF, CSV or text and scan that.",
        needs_scan=False,
    ),
    Status.TOO_LARGE: Cause(
        "Too large or too deeply packed",
        "Unpack it or split it into smaller files, and scan those.",
        needs_scan=False,
    ),
    Status.NEEDS_OCR: Cause(
        "A picture that OCR could not read", "Have someone look at it.", needs_scan=False
    ),
    Status.PARTIAL: Cause(
        "A part that is not read",
        "Open the file and check the part that its reason names.",
        needs_scan=False,
    ),
}


def cause_of(file: UnreadFile) -> Cause:
    """Give the cause that must be dealt with first."""
    awaited = file.waits_for.split()
    if file.unseen:
        return EXCLUDED if file.excluded else UNREACHED
    if file.stale or (file.last_error and OCR not in awaited):
        return NOT_OPENED
    if any(each.startswith(OTHER_LIMITS) for each in awaited):
        return PAST_A_SETTING
    if awaited:
        return _waiting_for(awaited[0])
    if file.unknown_language:
        return OTHER_LANGUAGE
    if file.status == Status.UNSUPPORTED and file.format in DATA_STORES:
        return DATA_STORE
    # The index does not keep the status of a part that was not read.
    for reason, status in [(NEEDS_PASSWORD, Status.ENCRYPTED), (DAMAGED, Status.FAILED)]:
        if reason in (file.reason or ""):
            return BY_STATUS[status]
    return BY_STATUS.get(file.status, NOT_OPENED)


@cache
def _waiting_for(extra: str) -> Cause:
    name = "A picture or scan that needs OCR" if extra == OCR else f"Needs the extra “{extra}”"
    again = "scan again with OCR." if extra == OCR else "scan again."
    step = again if extra in installed_extras() else f"install drivesift[{extra}], then {again}"
    return Cause(name, step[0].upper() + step[1:], needs_ocr=extra == OCR)
