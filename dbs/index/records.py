"""The types of what the index stores. Nothing here holds a raw value from a file."""

import json
import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from operator import itemgetter
from typing import Any, NamedTuple

UNREAD = "unread"  # stands for the level of a file that has none
DISMISSED = "dismissed"  # and for that of a dismissed file, whatever is left of it


class FilePart(StrEnum):
    """Where in a file a value stands."""

    TEXT = "text"
    PROPERTIES = "properties"
    MEMBER_NAME = "member name"
    FILE_NAME = "file name"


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
    hidden: bool = False  # wherever it stands
    source: str = FilePart.TEXT


class FactColumns(Sequence[Fact]):
    """Facts by column, which can be unpickled and stored without making an object for each.

    >>> fact = Fact("PERSON", "", "J***", "0a", "private", "", "0a", 1, "line 1", 0.9)
    >>> facts = FactColumns.of([fact, fact])
    >>> facts == [fact, fact], facts[1] == fact, facts.columns[0]
    (True, True, ('PERSON', 'PERSON'))
    """

    def __init__(self, columns: tuple[tuple[Any, ...], ...]) -> None:
        self.columns = columns  # none if there are no facts

    @staticmethod
    def of(facts: Sequence[Fact]) -> "FactColumns":
        if isinstance(facts, FactColumns):
            return facts
        return FactColumns(tuple(zip(*facts, strict=True)))

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def __iter__(self) -> Iterator[Fact]:
        return map(Fact._make, zip(*self.columns, strict=True))

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)


class Keying(StrEnum):
    """How much of what was found in a file can be looked up."""

    LISTED = "listed"  # every value is a fact
    UNLISTED = "unlisted"  # some are only search keys
    CUT = "cut"  # some are not even that


# A search key's label is the label and kind of a value that had no room as a fact, or one of these.
NAME_PART, SOMEONE, SOMEONE_IN_PRIVATE = "", "someone", "someone in private"
KEY_DIGITS = 16

SearchKey = tuple[str, int, str]  # label, key and location


def short_key(fingerprint: str) -> int:
    return int.from_bytes(bytes.fromhex(fingerprint[:KEY_DIGITS]), signed=True)


@dataclass(frozen=True)
class SearchKeys:
    """The search keys of one file, in compressed batches, since there may be millions."""

    batches: tuple[bytes, ...] = ()
    keying: Keying = Keying.LISTED

    @staticmethod
    def pack(keys: Iterable[SearchKey]) -> bytes:
        """Pack keys by column, as the random numbers would keep the rest from being compressed.

        They are sorted as in the index, which stores them fastest so.
        """
        labels, numbers, locations = zip(*sorted(keys, key=itemgetter(1)), strict=True)
        rest = zlib.compress(json.dumps([labels, locations]).encode(), 1)
        return struct.pack(f"<I{len(numbers)}q", len(numbers), *numbers) + rest

    def unpacked(self) -> Iterator[list[SearchKey]]:
        return (list(zip(*columns, strict=True)) for columns in self.columns())

    def columns(self) -> Iterator[tuple[list[str], tuple[int, ...], list[str]]]:
        """Give the labels, keys and locations of each batch."""
        for batch in self.batches:
            head = struct.Struct(f"<4x{int.from_bytes(batch[:4], 'little')}q")
            labels, locations = json.loads(zlib.decompress(batch[head.size :]))
            yield labels, head.unpack_from(batch), locations

    def __add__(self, more: "SearchKeys") -> "SearchKeys":
        keying = max(self.keying, more.keying, key=list(Keying).index)
        return SearchKeys(self.batches + more.batches, keying)


@dataclass(frozen=True)
class Verdict:
    """How sensitive a file is, and why."""

    level: str | None = None
    score: int | None = None
    people: int | None = None
    reasons: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()  # of data, in the policy's words: those that give it its level
    cause: str | None = None  # a hash that files share if the very same values flag them
    private_people: int | None = None  # those of its people whose private details flag it


class Scored(NamedTuple):
    """A verdict that a worker has reached, which knows of no dismissal."""

    verdict: Verdict
    policy: str  # the hash of the one that it followed


class ReviewState(StrEnum):
    """What has been decided about a file."""

    OPEN = "open"
    CONFIRMED = "confirmed"
    FALSE_ALARM = "false_alarm"
    APPROVED = "approved"
    ASSIGNED = "assigned"
    FIXED = "fixed"


class Grade(NamedTuple):
    """A file's verdict, and what decisions did to it."""

    verdict: Verdict  # with dismissals applied
    level_before_dismissal: str | None
    dismissed: bool  # a dismissal covers the file, or the values that flagged it
    state: str = ReviewState.OPEN.value
    decision_id: int | None = None  # of the decision that gave it that state


class Standing(NamedTuple):
    """What is compared to tell whether something has happened to a file."""

    level: str | None = None
    dismissed: bool = False
    audience: str = "unknown"
    people: int | None = None
    state: str = ReviewState.OPEN.value


def exposure_of(audience: str) -> str:
    """Give an audience's exposure, without the lists of those who are admitted.

    >>> exposure_of("group:g50,u1007:g12"), exposure_of("owner")
    ('group', 'owner')
    """
    return audience.partition(":")[0]


def realm_of(rights: str) -> str:
    """Give the machine or server whose accounts some rights name."""
    return rights.partition("|")[0]


class AccountKind(StrEnum):
    USER = "user"  # only these are counted as readers
    DISABLED = "disabled"
    COMPUTER = "computer"
    SUPERUSER = "superuser"  # root, who reads everything
    GROUP = "group"
    EVERYONE = "everyone"
    UNKNOWN = "unknown"

    @property
    def is_single(self) -> bool:
        return self not in (self.GROUP, self.EVERYONE, self.UNKNOWN)


class Principal(NamedTuple):
    """A user or group to whom a file is opened. A number that is not known is None."""

    id: str
    name: str
    kind: str
    members: int | None
    readers: int | None  # those of its members whom nothing else keeps out


class Readership(NamedTuple):
    """How many pass a file's rights, and through whom."""

    readers: int | None = None  # None if it is not known
    reach: int = 0  # the same, or else how many its principals are known to hold
    users: int = 0  # in the whole realm
    unknown: tuple[str, ...] = ()  # what could not be learnt
    principals: tuple[Principal, ...] = ()


ReaderList = tuple[
    tuple[str, bool], ...
]  # the id of each who may pass, and whether that is certain


@dataclass(frozen=True)
class File:
    """What the index knows of a file apart from its findings."""

    path: str
    folder: str
    status: str
    reason: str | None
    gap: str | None  # the place that the reason is about
    language: str | None
    format: str | None
    size: int | None
    modified: datetime | None
    owner: str | None
    digest: str | None  # a keyed hash of its text, which its copies share
    unknown_language: bool = False  # that is the reason
    type: str | None = None  # of document
    type_if_named: str | None = None  # the type that it has as long as its name says so too


class Unseen(NamedTuple):
    """Why a walk did not come to a file that has a row."""

    why: str
    excluded: bool = False  # by the settings


class State(NamedTuple):
    """What a file's results were made from, and what could still improve them."""

    stamp: str | None = None  # its size and modification time; None if there are no results
    changed: str | None = None  # its change time; " moved" follows until its name is read
    inode: str | None = None
    checksum: str | None = None  # a keyed hash of all its bytes
    detection: str | None = None  # the versions of the detection and of its readers
    used_ocr: bool = False
    waits_for: str = ""  # extras and limits, with spaces between them
    stale: bool = False  # the file or the detection has changed since
    last_error: str | None = None  # why the last attempt to read it came to nothing
    failed_attempt: str | None = None  # what that attempt was, if it cost a worker
    retry_at: datetime | None = None  # before which the same attempt is not made again


@dataclass(frozen=True)
class Dismissal:
    """A user's decision that a value, a file or a folder is harmless."""

    id: int
    scope: str  # "value", "file", "folder" or "files"
    subject: str  # a masked value, a path, or the folder that holds the files
    note: str
    created: datetime
    copies: bool  # whether it covers files with the same text, wherever they are


@dataclass(frozen=True)
class Ruling:
    """What a user says in making a decision."""

    decision: str  # a `ReviewState`
    author: str
    note: str = ""
    until: date | None = None  # the last day of an approval
    assignee: str | None = None


@dataclass(frozen=True)
class Decision:
    """A stored decision about a value, a file, a folder or several files."""

    number: int
    decision: str
    scope: str  # as in a `Dismissal`
    subject: str
    author: str | None  # None if it is older than the recording of authors
    note: str
    created: datetime
    until: date | None
    assignee: str | None
    undone: datetime | None
    undone_by: str | None
    files: int  # with each path that one was later moved to
