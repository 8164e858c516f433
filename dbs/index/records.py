"""What the index stores. Nothing here holds a raw value from a file."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple


class IndexUnusableError(Exception):
    """The database is missing, is not ours, or was made with another key."""


class QueryError(Exception):
    """A user's SQL was refused."""


class Fact(NamedTuple):
    """One distinct value in one file."""

    label: str
    kind: str
    masked: str
    fingerprint: str
    whose: str
    cue: str
    people: str  # the fingerprints of those it is tied to, with spaces between them
    occurrences: int
    location: str
    confidence: float


@dataclass(frozen=True)
class Verdict:
    level: str | None = None
    score: int | None = None
    people: int | None = None
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class File:
    path: str
    folder: str
    status: str
    reason: str | None
    language: str | None
    format: str | None
    size: int | None
    modified: datetime | None
    owner: str | None
    digest: str | None  # a keyed hash of its text, by which it is known after a move
    stamp: str | None  # changes when it must be read again; None after a passing failure


@dataclass(frozen=True)
class Dismissal:
    id: int
    scope: str  # "value", "file" or "folder"
    subject: str  # a masked value or a path
    note: str
    created: datetime
