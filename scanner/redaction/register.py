"""The names found in all files of a run, in a table on disk that holds none of them readably."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dbs.lexicons import Language
from scanner.redaction.plan import Plan


class Bearer(NamedTuple):
    """A name as the file that it was found in writes it, and that file's language."""

    name: str
    language: Language


class Entry(NamedTuple):
    rank: str  # of the bearers that share a spelling, the lowest is found, whichever came first
    bearer: bytes  # encrypted
    spellings: list[str]  # keyed hashes


def entry_for(bearer: Bearer, spellings: Iterable[str], doubt: int, plan: Plan) -> Entry:
    """Make a bearer's entry, in the worker that found it. The least `doubt`, a digit, wins."""
    rank = f"{doubt}{plan.hashing.fingerprint(bearer.language.code + bearer.name)}"
    return Entry(rank, plan.encrypted(bearer), list(map(plan.hashing.fingerprint, spellings)))


class Register:
    """One process adds the entries and closes it. Then any number look bearers up."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._database = sqlite3.connect(plan.scratch / "names")
        self._database.executescript(
            """
            PRAGMA journal_mode = OFF;
            PRAGMA synchronous = OFF;
            CREATE TABLE IF NOT EXISTS bearers (rank PRIMARY KEY, bearer) WITHOUT ROWID;
            CREATE TABLE IF NOT EXISTS spellings (spelling PRIMARY KEY, rank) WITHOUT ROWID;
            """
        )

    def add(self, entries: Sequence[Entry]) -> None:
        with self._database as database:
            database.executemany(
                "INSERT OR IGNORE INTO bearers VALUES (?, ?)", (entry[:2] for entry in entries)
            )
            database.executemany(
                "INSERT INTO spellings VALUES (?, ?) ON CONFLICT (spelling)"
                " DO UPDATE SET rank = excluded.rank WHERE excluded.rank < rank",
                ((spelling, entry.rank) for entry in entries for spelling in entry.spellings),
            )

    def bearers(self, spellings: Iterable[str]) -> Iterator[Bearer]:
        """Give one for each of these spellings that is listed, in their order."""
        for spelling in map(self._plan.hashing.fingerprint, spellings):
            for (bearer,) in self._database.execute(
                "SELECT bearer FROM spellings JOIN bearers USING (rank) WHERE spelling = ?",
                [spelling],
            ).fetchall():
                yield self._plan.decrypted(bearer)

    def close(self) -> None:
        self._database.close()
