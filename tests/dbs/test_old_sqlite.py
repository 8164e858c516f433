"""RHEL 9 has SQLite 3.34, so nothing that came later may be sent."""

import re
import sqlite3

import pytest

from dbs.index.database import open_index
from scanner import Index, Settings, breach_scope, find, scan, write_report
from tests.scanner.drives import write
from tests.scanner.released.index import load_index
from tests.scanner.samples import CARD, HIGH

TOO_NEW = re.compile(
    r"""\bRETURNING\b | \bDROP\s+COLUMN\b | \bMATERIALIZED\b | \bSTRICT\b | ->
    | \b(RIGHT|FULL)\s+(OUTER\s+)?JOIN\b | \bIS\s+(NOT\s+)?DISTINCT\s+FROM\b
    | \b(string_agg|concat|concat_ws|unixepoch|timediff|format|unhex|octet_length|jsonb\w*
        |floor|ceil|ceiling|sqrt|pow|power|ln|log|exp|mod|sign)\(""",
    re.IGNORECASE | re.VERBOSE,
)


@pytest.fixture
def statements(monkeypatch):
    sent, connect = [], sqlite3.connect

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(sent.append)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    monkeypatch.setattr(sqlite3.dbapi2, "sqlite_version_info", (3, 34, 1))  # as SQLAlchemy asks
    return sent


def test_no_statement_needs_a_later_version(tmp_path, statements):
    drive, settings = tmp_path / "drive", Settings(db=tmp_path / "a.db", key_file=tmp_path / "key")
    write(drive, {"a.txt": HIGH})
    scan(drive, settings)
    Index(settings).undo_dismissal(Index(settings).dismiss(value=CARD).dismissal.id)
    Index(settings).dismiss(drive, copies=True)
    (drive / "a.txt").rename(drive / "b.txt")
    scan(drive, settings)
    find("Helen Marsh", settings)
    breach_scope(drive, settings)
    write_report(tmp_path / "report.json", settings)
    load_index(tmp_path / "old.db", drive)
    with open_index(tmp_path / "old.db"):
        pass
    assert any("INSERT INTO _decisions" in each for each in statements)
    without_texts = (re.sub("'[^']*'", "", each) for each in statements)
    assert list(filter(TOO_NEW.search, without_texts)) == []
