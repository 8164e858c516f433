"""Hands files out as a worklist, and takes the decisions or answers in a returned one.

Each row has a reference, which ties it to its path and says how its file was when it was written.
So the rows may come back in any order, and a decision about a file that has changed is noticed.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

import sqlalchemy as sa

from dbs.index import decisions, history, samples
from dbs.index.decisions import Snapshot
from dbs.index.listings import counted_as
from dbs.index.path_lists import at_paths, not_indexed
from dbs.index.records import Decision, ReviewState, Ruling, exposure_of
from dbs.index.states import STATE
from dbs.index.tables import Chosen, files
from scanner.decisions.deciding import decide_chosen, record, ruling_of, state_named
from scanner.decisions.sampling import sample_numbered
from scanner.decisions.sheets import DAY, Column, Row, day_in, read_rows, write_sheet
from scanner.display import counted
from scanner.errors import UsageError
from scanner.keys import Key

T = TypeVar("T")

PATH, REFERENCE = Column("Path", 70), Column("Reference", 24)
DECISION = Column(
    "Decision",
    14,
    "Confirmed: it does hold such data. False alarm: it is harmless. Approved: it may stay here "
    "until a date. Assigned: someone is to deal with it. Fixed: cleaned, restricted or removed.",
    [state.replace("_", " ") for state in ReviewState if state != ReviewState.OPEN],
)
UNTIL = Column("Until", 12, "The last day of an approval.", form=DAY)
ASSIGNEE = Column("Assignee", 18, "Who is to deal with an assigned file.")
NOTE = Column("Note", 30, "Why. Keep personal data out of it.")
AUTHOR = Column("Author", 18, "Your name.")
SENSITIVE = Column(
    "Sensitive",
    12,
    "Open the file. Does it hold private details of a person, an ID or card number, or a "
    "password? Work from the top, and skip no file.",
    ["yes", "no"],
)
OF_A_FILE = [
    PATH, Column("Level", 10), Column("Holds", 40), DECISION, UNTIL, ASSIGNEE, NOTE, AUTHOR,
    Column("State", 12), Column("People", 9, form="0"), Column("Owner", 16),
    Column("Exposure", 11), Column("Modified", 12, form=DAY), REFERENCE,
]  # fmt: skip
OF_A_SAMPLE = [PATH, SENSITIVE, AUTHOR, Column("Turn", 8, form="0"), REFERENCE]
ANSWERS = dict.fromkeys(["yes", "y", "true", "1"], True)
ANSWERS |= dict.fromkeys(["no", "n", "false", "0"], False)
# The last decision's number, hashes of the path and the file, and a path that a cell may alter.
TO_A_FILE = re.compile(r"f(\d{1,18})-(\w{8})-(\w{8})(?:-((?:[\da-f]{2})+))?")
TO_A_SAMPLE = re.compile(r"s(\d{1,18})-(\d{1,18})-\w{8}(?:-[\da-f]+)?")
PLAIN_PATH = re.compile(r"(?!.*_x)\S+( \S+)*")
WOULD_HIDE = (ReviewState.FALSE_ALARM, ReviewState.APPROVED)
MOST_MISTAKES_NAMED = 20


@dataclass
class Returned:
    """What came of a returned worklist."""

    decisions: list[Decision] = field(default_factory=list)  # one for all rows that say the same
    judged: dict[int, int] = field(default_factory=dict)  # files, by their sample's number
    repeated: int = 0  # rows that had been taken before
    left: list[str] = field(default_factory=list)  # each row that was left out, and why


class _Wish(NamedTuple):
    """A row's decision. A row that was added by hand has no version and no last decision."""

    place: str
    path: str
    ruling: Ruling
    version: str | None
    last_decision: int | None


def write_worklist(connection: sa.Connection, key: Key, chosen: Chosen, path: Path) -> int:
    """Write the chosen files, the riskiest first, and count them."""
    now = {each.path: each for each in decisions.snapshots(connection, chosen)}
    if not now:
        raise UsageError("no file is selected")
    last, column = decisions.last_number(connection), files.c
    query = sa.select(*column["path", "level", "dismissed", "kinds"], STATE).where(chosen)
    query = query.add_columns(*column["people", "owner", "exposure", "modified"])
    listed = connection.execute(query.order_by(sa.nulls_last(column.score.desc()), column.path))
    rows = (
        (
            *(at, counted_as(level, dismissed), (kinds or "").replace("\n", "; ")),
            *(None, None, None, None, None, state.replace("_", " "), *rest),
            f"f{last}-{_hash(key, at)}-{_version(key, now[at])}{_spelt_out(at)}",
        )
        for at, level, dismissed, kinds, state, *rest in listed
    )
    return write_sheet(path, "Worklist", OF_A_FILE, rows)


def write_sample(connection: sa.Connection, key: Key, number: int | None, path: Path) -> int:
    """Write a sample's files in turn. Their levels are left out, as they would sway the answers."""
    sample = sample_numbered(connection, number)
    words = {True: "yes", False: "no", None: None}
    rows = (
        (
            *(it.path, words[it.is_sensitive], None if it.is_sensitive is None else it.author),
            it.turn,
            _to_a_sample(key, sample, it.turn, it.path) + _spelt_out(it.path),
        )
        for it in samples.files_of(connection, sample.number)
    )
    return write_sheet(path, f"Sample {sample.number}", OF_A_SAMPLE, rows)


def rows_in(path: Path) -> list[Row]:
    return read_rows(path, PATH, [DECISION, SENSITIVE])


def take_rows(connection: sa.Connection, key: Key, rows: Sequence[Row], author: str) -> Returned:
    """Take all decisions and answers, or none if a row has a mistake."""
    returned, mistakes = Returned(), list[str]()

    def checked(read: Callable[[Row], T], answer: Column) -> Iterable[T]:
        for row in rows:
            try:
                yield from [read(row)] if row.cell(answer) else ()
            except UsageError as error:
                mistakes.append(f"{row.place}: {error}")

    wishes = list(checked(lambda row: _wish(key, row, author), DECISION))
    _take_wishes(connection, key, _agreed(wishes, mistakes), returned, mistakes)
    answers = _Answers(connection, key, author, returned)
    list(checked(answers.take, SENSITIVE))
    if mistakes:
        named = "; ".join(mistakes[:MOST_MISTAKES_NAMED])
        more = "; and so on" * (len(mistakes) > MOST_MISTAKES_NAMED)
        raise UsageError(
            f"nothing was taken, for {counted(len(mistakes), 'mistake')}: {named}{more}"
        )
    returned.left += [
        f"{row.place}: it has no decision"
        for row in rows
        if not row.cell(DECISION) and any(map(row.cell, (UNTIL, ASSIGNEE, NOTE)))
    ]
    return returned


def _wish(key: Key, row: Row, author: str) -> _Wish:
    """Read a row. A date or assignee that is left over from another decision does not count."""
    state = state_named(row.cell(DECISION))
    until = day_in(row.cell(UNTIL)) if state == ReviewState.APPROVED and row.cell(UNTIL) else None
    assignee = row.cell(ASSIGNEE) if state == ReviewState.ASSIGNED else None
    ruling = ruling_of(state, row.cell(AUTHOR) or author, row.cell(NOTE), until, assignee)
    if not (path := _path_in(row)):
        raise UsageError("it has no path")
    if not row.cell(REFERENCE):
        return _Wish(row.place, path, ruling, None, None)
    reference = TO_A_FILE.fullmatch(row.cell(REFERENCE).lower())
    if not reference or reference[2] != _hash(key, path):
        raise _mismatch()
    return _Wish(row.place, path, ruling, reference[3], int(reference[1]))


def _agreed(wishes: Iterable[_Wish], mistakes: list[str]) -> list[_Wish]:
    first: dict[str, _Wish] = {}
    for wish in wishes:
        other = first.setdefault(wish.path, wish)
        if not _says_the_same(other.ruling, wish.ruling):
            mistakes.append(f"{wish.place}: {other.place} says otherwise of the same file")
    return list(first.values())


def _take_wishes(
    connection: sa.Connection,
    key: Key,
    wishes: Sequence[_Wish],
    returned: Returned,
    mistakes: list[str],
) -> None:
    moves = history.where_moved(connection, not_indexed(connection, [each.path for each in wishes]))
    paths = [moves.get(each.path, each.path) for each in wishes]
    now = {it.path: it for it in decisions.snapshots(connection, at_paths(connection, paths))}
    earlier = decisions.rulings_at(connection, paths)
    groups: dict[Ruling, dict[str, Snapshot]] = defaultdict(dict)
    for wish, path in zip(wishes, paths, strict=True):
        file, ruling = now.get(path), wish.ruling
        if not file and not wish.version:
            mistakes.append(f"{wish.place}: the index has no file {path}")
        elif _is_repeated(wish, earlier[path]):
            returned.repeated += 1
        elif why := _why_outdated(key, wish, file, earlier[path]):
            returned.left.append(f"{wish.place}: {wish.path} {why}")
        elif file and not file.digest and ruling.decision == ReviewState.FALSE_ALARM:
            mistakes.append(f"{wish.place}: {path} was not read, so it cannot be a false alarm")
        else:
            groups[ruling][path] = file or Snapshot(path, None, None, None, None, "unknown")
    for ruling, members in {}.items() if mistakes else groups.items():
        if ruling.decision == ReviewState.FALSE_ALARM:
            made = decide_chosen(connection, key, at_paths(connection, list(members)), ruling)
        else:
            made = record(connection, key, list(members.values()), ruling)
        returned.decisions.append(made)


def _is_repeated(wish: _Wish, earlier: Sequence[tuple[int, Ruling]]) -> bool:
    """Tell whether the file's last decision says the same, and is no older than the row."""
    return (
        bool(earlier)
        and _says_the_same(earlier[-1][1], wish.ruling)
        and (earlier[-1][0] > (wish.last_decision or 0))
    )


def _why_outdated(
    key: Key, wish: _Wish, file: Snapshot | None, earlier: Sequence[tuple[int, Ruling]]
) -> str | None:
    ruling = wish.ruling
    if wish.last_decision is None:
        return None
    since = [each for number, each in earlier if number > wish.last_decision]
    if since and (
        since[-1].author != ruling.author or any(_says_the_same(each, ruling) for each in since)
    ):
        return f"has a later decision by {since[-1].author}"
    if not file:
        return None if ruling.decision == ReviewState.FIXED else "is no longer in the index"
    if ruling.decision in WOULD_HIDE and _version(key, file) != wish.version:
        return "has changed, or is open to other people, since the worklist was written"
    if ruling.decision == ReviewState.APPROVED and file.path != wish.path:
        return f"has moved to {file.path}"
    return None


def _says_the_same(one: Ruling, other: Ruling) -> bool:
    return vars(one) | {"author": ""} == vars(other) | {"author": ""}


class _Answers:
    """Takes the rows of samples, one at a time."""

    def __init__(
        self, connection: sa.Connection, key: Key, author: str, returned: Returned
    ) -> None:
        self._connection, self._key = connection, key
        self._author, self._returned = author, returned
        self._samples = {each.number: each for each in samples.list_samples(connection)}
        self._given: dict[tuple[int, int], tuple[bool, str]] = {}

    def take(self, row: Row) -> None:
        if (answer := ANSWERS.get(row.cell(SENSITIVE).lower())) is None:
            raise UsageError(f'the answer is yes or no, and not "{row.cell(SENSITIVE)}"')
        reference = TO_A_SAMPLE.fullmatch(row.cell(REFERENCE).lower())
        number, turn = map(int, reference.groups()) if reference else (0, 0)
        sample = self._samples.get(number)
        expected = sample and _to_a_sample(self._key, sample, turn, _path_in(row))
        if not (expected and row.cell(REFERENCE).lower().startswith(expected)):
            raise _mismatch()
        first, place = self._given.setdefault((number, turn), (answer, row.place))
        if first != answer:
            raise UsageError(f"{place} says otherwise of the same file")
        if samples.set_answer(
            self._connection, number, turn, answer, row.cell(AUTHOR) or self._author
        ):
            self._returned.judged[number] = self._returned.judged.get(number, 0) + 1
        else:
            self._returned.repeated += 1


def _path_in(row: Row) -> str:
    with suppress(IndexError, ValueError):
        return bytes.fromhex(row.cell(REFERENCE).split("-")[3]).decode()
    return row.cell(PATH)


def _spelt_out(path: str) -> str:
    """Give the end of a reference to a path that might not come back from a cell as it is."""
    return "" if path.isprintable() and PLAIN_PATH.fullmatch(path) else f"-{path.encode().hex()}"


def _to_a_sample(key: Key, sample: samples.Sample, turn: int, path: str) -> str:
    return f"s{sample.number}-{turn}-{_hash(key, sample.number, sample.seed, turn, path)}"


def _version(key: Key, file: Snapshot) -> str:
    return _hash(key, file.digest, exposure_of(file.audience))


def _hash(key: Key, *parts: object) -> str:
    return key.fingerprint("\0".join(["\0worklist", *map(str, parts)]))[:8]


def _mismatch() -> UsageError:
    return UsageError(
        "its reference does not go with its path: one of them was edited, only some columns were "
        "sorted, or the worklist is from another index"
    )
