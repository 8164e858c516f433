"""How long a file must be left alone before it is read."""

import os
import re
import time

CLOSED_SECONDS = 0.5  # enough for a save by rename to be over
OPEN_SECONDS = 5  # for a file that was written to, and not yet closed
TEMPORARY_SECONDS = 15
LONGEST_SECONDS = 300  # a file that never rests is read all the same

# Such a file is usually about to go. One that stays holds data like any other, and is read.
TEMPORARY_NAME = re.compile(
    r".*(\.(tmp|temp|part|partial|filepart|crdownload|sw[a-px])|~)|\.goutputstream-.*|(?-i:[\dA-F]{8})",
    re.I | re.S,
)


def wait_for(path: str, seconds: float, changing_since: float | None) -> float:
    """
    >>> wait_for("a.docx", 2, None), wait_for("~WRD0001.tmp", 2, None)
    (2, 15)
    """
    if is_overdue(changing_since):
        return 0
    is_temporary = TEMPORARY_NAME.fullmatch(path.rpartition(os.sep)[2])
    return max(seconds, TEMPORARY_SECONDS) if is_temporary else seconds


def is_overdue(changing_since: float | None) -> bool:
    return changing_since is not None and time.monotonic() - changing_since > LONGEST_SECONDS
