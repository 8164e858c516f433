"""An index of an invented drive, of any size, made without reading a file.

    python -m benchmarks.large_index FOLDER [--files N]

A file has ten findings on average, and one in ten is flagged. The folder gets `index.db` and `key`.
"""

import argparse
import random
import tomllib
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa

from dbs.index import history, tables
from dbs.index.records import Fact, Verdict
from scanner.canonical_forms import canonical
from scanner.database import index_exists, keyed_index
from scanner.keys import Key
from scanner.reading.masking import mask
from scanner.scoring import cause_of, judge
from scanner.settings import Settings
from scanner.sync.diff import Unread
from scanner.sync.scan_records import begin_audit, finish_audit
from scanner.sync.verdicts import adopt_policy

ROOT = "/srv/share"
FILES_A_PERSON = 4
FILES_A_BATCH = 10_000
SYLLABLES = [first + second for first in "bdfghjklmnprstvz" for second in "aeiou"]
OWNERS = ["abakker", "dlund", "hdvorak", "jwright", "kberg", "mvisser", "pnovotna", "sokafor"]
UNREAD = [
    ("encrypted", "a password or key is needed"),
    ("unsupported", "its format is not one that can be read"),
    ("needs_ocr", "a picture may hold text"),
]

Row = dict[str, Any]


class Document(NamedTuple):
    folders: tuple[str, ...]
    name: str
    share: int
    people: tuple[int, int]
    each: tuple[str, ...]
    also: tuple[str, ...]


def value_of(label: str, person: int) -> str:
    """What the files say of the person with this number; low numbers are the most frequent."""
    given, *rest = (SYLLABLES[person // 80**place % 80] for place in range(4))
    name = f"{given}lia {''.join(rest)}nd".title()
    if label == "EMAIL":
        return f"{name.lower().replace(' ', '.')}@example.org"
    if label == "PERSON":
        return name
    number = str(600_000_000 + 101 * person + sum(label.encode()) % 101)
    return f"{name} Street {person % 90 + 1}" if label == "ADDRESS" else number


def build(folder: Path, files: int) -> Settings:
    settings = Settings(db=folder / "index.db", key_file=folder / "key")
    if index_exists(settings.db):
        raise SystemExit(f"{settings.db} exists")
    with keyed_index(settings, create=True) as (engine, key), engine.begin() as connection:
        adopt_policy(connection, key, settings.full_policy())
        for index in tables.facts.indexes:
            index.drop(connection)
        invented = Drive(files, key, settings).files()
        names = ", ".join(["file_id", "number", *Fact._fields])
        insert = f"INSERT INTO _facts ({names}) VALUES (?, ?{', ?' * len(Fact._fields)})"
        while batch := list(islice(invented, FILES_A_BATCH)):
            connection.execute(tables.files.insert(), [row for row, _ in batch])
            found = [(row["id"], n, *fact) for row, facts in batch for n, fact in enumerate(facts)]
            connection.exec_driver_sql(insert, found)
        for index in tables.facts.indexes:
            index.create(connection)
        _add_audits(connection, settings)
    return settings


def _add_audits(connection: sa.Connection, settings: Settings) -> None:
    """Two, between which one file in fifty appeared."""
    finish_audit(connection, begin_audit(connection, ROOT, "scan", settings), Unread())
    second, file = begin_audit(connection, ROOT, "scan", settings), tables.files.c
    new = sa.select(file.path, file.level, sa.literal("appeared"), sa.literal(history.now()))
    columns = ["path", "level", "event", "time"]
    connection.execute(history.history.insert().from_select(columns, new.where(file.id % 50 == 0)))
    finish_audit(connection, second, Unread())


class Drive:
    def __init__(self, size: int, key: Key, settings: Settings) -> None:
        self._size, self._key, self._policy = size, key, settings.full_policy()
        self._random, self._now = random.Random(0), history.now()
        self._verdicts: dict[tuple[str, int, bool], Verdict] = {}
        self._stored = cache(self._mask_and_fingerprint)

    def files(self) -> Iterator[tuple[Row, list[Fact]]]:
        listed = tomllib.loads((Path(__file__).parent / "data/documents.toml").read_text("utf-8"))
        sorts = [Document(**each) for each in listed["documents"]]
        chosen = self._random.choices(sorts, [sort.share for sort in sorts], k=self._size)
        latest: dict[str, tuple[Row, list[Fact]]] = {}
        for number, sort in enumerate(chosen, 1):
            is_copy = sort.name in latest and self._random.random() < 0.08
            content, facts = latest[sort.name] if is_copy else self._content(number, sort)
            latest[sort.name] = content, facts
            yield content | self._place(number, sort), facts

    def _place(self, number: int, sort: Document) -> Row:
        chance = self._random
        modified: datetime = self._now - timedelta(seconds=int(4e8 * chance.random() ** 2))
        top = chance.choice(sort.folders)
        batch = chance.randrange(1 + self._size // 3_000)
        folder = f"{ROOT}/{top}/{modified.year}" + (f"/batch {batch}" if batch else "")
        is_open = top.startswith(("public", "marketing", "hr/recruit")) or chance.random() < 0.03
        return {
            "id": number,
            "path": f"{folder}/{sort.name.replace('.', f' {number}.')}",
            "folder": folder,
            "modified": modified,
            "owner": OWNERS[(len(top) + chance.randrange(2)) % len(OWNERS)],
            "exposure": "everyone" if is_open else chance.choice(["group", "group", "owner"]),
            "stale": False,
        }

    def _content(self, number: int, sort: Document) -> tuple[Row, list[Fact]]:
        chance = self._random
        is_unread = not sort.each and chance.random() < 0.05
        status, reason = chance.choice(UNREAD) if is_unread else ("scanned", None)
        least, most = sort.people
        count = least and round(least * (most / least) ** chance.random())
        is_hidden = bool(count) and chance.random() < 0.02
        facts = [] if is_unread else self._facts(sort, count, is_hidden)
        shape = (status + sort.name, count, is_hidden)
        if shape not in self._verdicts:
            self._verdicts[shape] = judge(status, facts, self._policy)
        verdict = self._verdicts[shape]
        language = chance.choices(["en", "nl", "sv", "cs", None], [40, 20, 20, 19, 1])[0]
        return vars(verdict) | {
            "reasons": "\n".join(verdict.reasons) or None,
            "kinds": "\n".join(verdict.kinds) or None,
            "cause": verdict.cause and cause_of(facts, facts),
            "level_before_dismissal": verdict.level,
            "status": status,
            "reason": reason,
            "language": None if is_unread else language,
            "format": sort.name.rpartition(".")[2],
            "size": 9_000 + 120 * len(facts) + chance.randrange(200_000),
            "digest": None if is_unread else self._key.fingerprint(f"text {number}"),
        }, facts

    def _facts(self, sort: Document, count: int, is_hidden: bool) -> list[Fact]:
        population = max(count, self._size // FILES_A_PERSON, 1)
        first = int(population * self._random.random() ** 2)
        people = [(first + step) % population for step in range(count)]
        values = [(value, person) for person in people for value in sort.each]
        values += [(value, self._random.randrange(5_000)) for value in sort.also]
        is_table, facts = sort.name.endswith(("xlsx", "csv")), []
        for number, (value, person) in enumerate(values):
            label, kind, whose = value.split()
            row, column = divmod(number, len(sort.each) or 1)
            is_tied = whose in ("work", "private")
            facts.append(
                Fact(
                    label,
                    kind.strip("-"),
                    *self._stored(label, person),
                    whose,
                    cue="it is in a person's row" if is_table and whose == "private" else "",
                    people=self._stored("PERSON", person)[1] if is_tied else "",
                    occurrences=1,
                    location=f"{'ABCD'[column]}{row + 2}" if is_table else f"page {row + 1}",
                    confidence=0.9,
                    hidden=is_hidden and whose == "private",
                )
            )
        return facts

    def _mask_and_fingerprint(self, label: str, person: int) -> tuple[str, str]:
        value = value_of(label, person)
        return mask(label, value), self._key.fingerprint(canonical(label, value))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=1_000_000)
    arguments = parser.parse_args()
    print(build(arguments.folder, arguments.files).db)
