"""Defines what a worker is asked to do with a file, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dbs.index.records import Fact, FactColumns, Scored, SearchKeys
from extractors import Status
from matchers.type_detection import NO_GUESS, TypeGuess
from scanner.sources.paths import name_of
from scanner.sources.protocol import Access, Entry

# Besides a missing extra, what the unread rest of a file may wait for.
OCR = "ocr"
OTHER_LIMITS = "limits"


class Job(NamedTuple):
    """Asks a worker to read one file."""

    entry: Entry
    ocr: bool = False
    checksum: str | None = None  # of the content that is known; if it fits, that is not searched
    is_moved: bool = False  # its name is to be searched, even if its content is as known
    name_only: bool = False
    alias: str = ""  # the user's own name for it, if that was a link or is a path below a folder

    @property
    def name(self) -> str:
        return name_of(self.alias or self.entry.path)

    def for_name_only(self) -> "Job":
        """Give the job that finds what the name of an unreadable file says."""
        return self._replace(name_only=True, is_moved=False)


@dataclass(frozen=True)
class Result:
    """Says what was found in one file, and how much of it was read. It holds no raw value."""

    status: Status
    reason: str | None = None
    gap: str | None = None  # the place that the reason is about
    format: str | None = None
    language: str | None = None
    type_guess: TypeGuess = NO_GUESS
    facts: Sequence[Fact] = field(default_factory=list)
    keys: SearchKeys = field(default_factory=SearchKeys)
    digest: str | None = None  # a keyed hash of the text; None if it was not read
    checksum: str | None = None  # a keyed hash of all its bytes; None if that was not worth it
    waits_for: frozenset[str] = frozenset()
    readers: frozenset[str] = frozenset()  # of the file and of all that is inside it
    is_as_known: bool = False  # the content is, and any facts are those of a new name
    is_transient: bool = False  # a failure that may be gone next time
    cost_a_worker: bool = False
    is_crash: bool = False  # the worker ended by itself
    unknown_language: bool = False  # that is the reason
    access: Access | None = None  # None if it could not be asked
    scored: Scored | None = field(default=None, compare=False)

    @property
    def located_reason(self) -> str | None:
        return f"{self.reason} (at {self.gap})" if self.gap else self.reason

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"facts": FactColumns.of(self.facts)}


def transient_failure(reason: str, cost_a_worker: bool = False) -> Result:
    return Result(Status.FAILED, reason, is_transient=True, cost_a_worker=cost_a_worker)
