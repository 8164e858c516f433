"""Checks that a machine sees the very files that the scan has listed."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import chain

from dbs.index.bulk import batches
from scanner.sources.protocol import Entry, NotOpenedError, Source

HUNG_SECONDS = 10
FILES_A_CALL = 32  # which a server answers in one round trip


def why_unseen(
    source: Source, entries: Sequence[Entry], opened: Sequence[bool]
) -> list[str | None]:
    """Say how each file differs from its listing or, where asked, why it cannot be opened."""
    answers: list[str | None] = []
    paths = batches((entry.path for entry in entries), FILES_A_CALL)
    seen = chain.from_iterable(map(source.stat, paths))
    looks = map(partial(_look, source), entries, seen, opened)
    # A mount whose server is gone may never answer.
    thread = threading.Thread(target=answers.extend, args=(looks,), daemon=True)
    thread.start()
    answered = -1
    while thread.is_alive() and answered < (answered := len(answers)):
        thread.join(HUNG_SECONDS)
    return (answers + ["gets no answer"] * len(entries))[: len(entries)]


def why_unseen_here(source: Source, entries: Sequence[Entry]) -> list[str | None]:
    """Tell the same on the scan's own machine, without opening what is known not to answer."""
    source.stat([entry.path for entry in entries])
    return why_unseen(source, entries, [not source.stalls.covers(each.path) for each in entries])


def _look(source: Source, listed: Entry, seen: Entry | None, is_opened: bool) -> str | None:
    if not seen:
        return "is not there"
    try:
        if is_opened:
            with suppress(NotOpenedError):
                source.open(listed.path).close()
    except OSError as error:
        return f"cannot be opened: {error.strerror}"
    return None if _marks(seen) == _marks(listed) else "has another size or time"


def _marks(entry: Entry) -> tuple[object, ...]:
    """Leave out the file's id, which a mount may make up. No copy keeps the change time."""
    return entry.version, entry.changed_ns
