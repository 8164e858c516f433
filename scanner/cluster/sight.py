"""Whether this machine sees the very files that the scan has listed."""

import threading
from collections.abc import Sequence
from contextlib import suppress

from scanner.sources.local.looking import file_at
from scanner.sources.local.opening import NotOpenedError, open_file
from scanner.sources.local.share import announce
from scanner.sources.local.walk import Entry

HUNG_SECONDS = 10


def why_unseen(entries: Sequence[Entry], opened: Sequence[bool]) -> list[str | None]:
    """None for each that is as listed and, if that is asked, can be opened."""
    answers: list[str | None] = []
    looks = map(_look, entries, opened)
    # A mount whose server is gone may never answer.
    thread = threading.Thread(target=answers.extend, args=(looks,), daemon=True)
    thread.start()
    answered = -1
    while thread.is_alive() and answered < (answered := len(answers)):
        thread.join(HUNG_SECONDS)
    return (answers + ["gets no answer"] * len(entries))[: len(entries)]


def why_unseen_here(entries: Sequence[Entry]) -> list[str | None]:
    """Tell the same in the scan's own helper process, for `Share.ask`."""
    return [_look(entry, is_opened=True) for entry in entries]


def _look(listed: Entry, is_opened: bool) -> str | None:
    seen = file_at(listed.path)
    if not seen:
        return "is not there"
    try:
        if is_opened:
            announce(listed.path)
            with suppress(NotOpenedError):
                open_file(listed.path).close()
    except OSError as error:
        return f"cannot be opened: {error.strerror}"
    return None if _marks(seen) == _marks(listed) else "has another size or time"


def _marks(entry: Entry) -> tuple[object, ...]:
    """Not inode, owner or mode, which a mount may make up. No copy keeps the change time."""
    return entry.size, entry.modified_ns, entry.changed_ns, entry.log
