"""What users stored with the first release opens whole."""

import json
import os
import shutil
import sqlite3
from pathlib import Path

import pytest

from dbs.index.address import Server
from scanner import Index, Settings, UsageError, find, scan, write_report
from scanner.database import keyed_index
from scanner.sync.verdicts import adopt_policy
from tests.indexes import rows_of_every_table
from tests.scanner.drives import changed, write
from tests.scanner.released.index import KEY, load_index
from tests.scanner.released.make_index import FILES, OWN_CARD, STAFF, furnish

pytestmark = pytest.mark.index_in("sqlite", "postgres")

SAMPLE = "Gareth Lowther 4556 7375 8689 9855.txt"
DISMISSED = {"staff.txt", "staff copy.txt", "order.txt", SAMPLE, "Edith Jane Farrow.txt"}
DISMISSED |= {"invoice.txt", f"card {OWN_CARD}.txt"}


@pytest.fixture
def settings(tmp_path, db):
    key_file = shutil.copyfile(KEY, tmp_path / "key")
    return Settings(db=db, key_file=key_file, workers=1, history_days=36_500)


@pytest.fixture(autouse=True)
def drive(open_drive, settings):
    furnish(open_drive)
    load_index(settings.db, open_drive)
    return open_drive


@pytest.fixture
def names(sql):
    return lambda where: {Path(path).name for (path,) in sql(f"SELECT path FROM {where}")}


def found(value, settings):
    return {Path(file.path).name for file in find(value, settings).matches}


def test_every_view_keeps_its_rows(settings, sql, names):
    views = ["documents", "flagged", "history", "audits", "alerts"]
    queries = [f"SELECT * FROM {view}" for view in views]
    queries += ["SELECT path, label, masked, location FROM findings"]
    before = list(map(sql, queries))
    assert [(each.id, each.scope, each.note) for each in Index(settings).dismissals()] == [
        (1, "value", "our own card"),
        (2, "value", "our own card"),
        (3, "file", "guarded"),
        (4, "folder", "invented customers"),
    ]
    for query, rows in zip(queries, before, strict=True):
        assert {row[: len(rows[0])] for row in sql(query)} == set(rows)
    assert names("documents WHERE dismissed") == DISMISSED


def test_dismissals_are_false_alarms_with_their_numbers(settings, sql, names):
    Index(settings).dismissals()
    assert names("documents WHERE state = 'false_alarm'") == DISMISSED
    assert sql("SELECT DISTINCT state FROM flagged") == [("open",)]
    in_force = "decisions WHERE in_force AND decision = 'false_alarm'"
    assert sql(f"SELECT DISTINCT number FROM {in_force} ORDER BY 1") == [(1,), (2,), (3,), (4,)]
    assert names(f"{in_force} AND number = 3") == {"staff.txt", "staff copy.txt"}


def test_dismissals_outlast_the_first_rescan_and_cover_no_later_copy(drive, settings, names, sql):
    write(drive, {"public/later copy.txt": STAFF, "public/deleted copy.txt": STAFF})
    assert scan(drive, settings).read == len(FILES) + 2
    # The order's encoded card is new. Its other one is a published test number, and so is dropped.
    cards = sql("SELECT masked FROM findings WHERE path LIKE '%order.txt' AND label = 'CARD'")
    assert cards == [("***5672",)]
    assert names("documents WHERE dismissed") == DISMISSED
    # The card in the readme was not known when its folder was dismissed.
    flagged = {"refund.txt", "readme.txt", "later copy.txt", "deleted copy.txt"}
    assert names("flagged") == flagged
    alerts = [json.loads(message) for (message,) in sql("SELECT message FROM alerts")]
    assert sorted(Path(each["path"]).name for each in alerts if "path" in each) == sorted(flagged)

    write(drive, {name: FILES[name] + "\n" for name in FILES})
    (drive / "hr").chmod(0o755)
    scan(drive, settings)
    assert names("documents WHERE dismissed") == DISMISSED - {"staff.txt"}


def test_readers_are_unknown_until_the_next_scan(drive, settings, sql):
    index = Index(settings)
    unknown = index.query("SELECT DISTINCT members, unknown FROM access")
    assert unknown == [{"members": None, "unknown": "which accounts can read it"}]
    assert sql("SELECT DISTINCT readers FROM documents") == [(None,)]
    scan(drive, settings)
    assert sql("SELECT count(*) FROM documents WHERE readers IS NULL") == [(0,)]
    assert index.user_scope("root").files == len(FILES)
    assert sql("SELECT count(*) FROM history WHERE event = 'widened'") == [(0,)]


def test_a_value_that_was_dismissed_twice_is_undone_at_once(settings, names):
    Index(settings).undo_dismissal(2)
    assert names("flagged") == {"refund.txt", "invoice.txt", f"card {OWN_CARD}.txt"}
    Index(settings).undo_dismissal(3)
    assert names("documents WHERE dismissed") == {"order.txt", SAMPLE, "Edith Jane Farrow.txt"}


def test_what_file_names_hold_is_parted_from_content_once_and_still_found(settings, sql):
    def in_names():
        facts = sql("SELECT fingerprint, people FROM _facts WHERE source = 'file name'")
        keys = sql("SELECT key FROM _search_keys WHERE location = 'file name'")
        return {each for row in facts + keys for cell in row for each in str(cell).split()}

    before = in_names()
    for _ in range(2):
        Index(settings).dismissals()
    assert len(in_names()) == len(before)
    assert in_names().isdisjoint(before)
    tables = rows_of_every_table(settings.db)
    others = str([rows for name, rows in tables.items() if name not in ("_facts", "_search_keys")])
    assert not any(each in others for each in in_names())
    assert found("Edith Farrow", settings) == {"Edith Jane Farrow.txt", "refund.txt"}
    assert found(OWN_CARD, settings) == {"invoice.txt", f"card {OWN_CARD}.txt"}


def check_reading(settings, tmp_path, ask):
    assert ask("query", "--format", "csv", "SELECT count(*) n FROM dismissals") == (0, "n\n4\n")
    totals = write_report(tmp_path / "report.html", settings)
    assert (totals["files"], totals["high"], totals["dismissed"]) == (len(FILES), 1, 7)
    assert found("Edith Farrow", settings) == {"Edith Jane Farrow.txt", "refund.txt"}


def test_commands_that_only_read_work_at_once(settings, tmp_path, ask):
    check_reading(settings, tmp_path, ask)


@pytest.mark.index_in("sqlite")
def test_they_work_where_the_index_cannot_be_written(settings, tmp_path, ask, monkeypatch):
    def read_only(address, *arguments, **options):  # as root, no mode would stop a write
        is_index = settings.db.as_posix() in str(address)
        address = address.replace("mode=rw", "mode=ro") if is_index else address
        return connect(address, *arguments, **options)

    connect, before = sqlite3.connect, settings.db.read_bytes()
    monkeypatch.setattr(sqlite3, "connect", read_only)
    monkeypatch.setattr(os, "access", lambda _, mode: mode != os.W_OK)
    check_reading(settings, tmp_path, ask)
    assert settings.db.read_bytes() == before


@pytest.mark.index_in("postgres")
def test_a_reader_of_a_server_keeps_its_rights(settings, sql, postgres, database, tmp_path, ask):
    sql("GRANT SELECT ON ALL TABLES IN SCHEMA public TO stranger")
    url = postgres.url(database, "stranger")
    reader = changed(settings, db=Server(url))
    assert ask("query", "--db", url, "SELECT * FROM flagged")[0] == 0
    with pytest.raises(UsageError, match="once as its owner"):
        write_report(tmp_path / "report.csv", reader)
    Index(settings).dismissals()
    assert (
        ask("query", "--db", url, "SELECT * FROM flagged, dismissals, history, access, readers")[0]
        == 0
    )
    assert write_report(tmp_path / "report.csv", reader)["dismissed"] == 7


def test_what_only_the_wording_of_a_reason_told_is_still_known(settings, sql, names, drive):
    sql("""UPDATE _files SET unseen = 'skipped: excluded' WHERE path LIKE '%order.txt'""")
    assert Index(settings).forget(drive, only_excluded=True) == 1
    assert "order.txt" not in names("documents")
    kinds = "SELECT path, kinds FROM _files ORDER BY path"
    upgraded = sql(kinds)
    assert (
        dict(upgraded)[sql("SELECT path FROM _files WHERE path LIKE '%invoice.txt'")[0][0]]
        == "Name"
    )
    sql("UPDATE _properties SET value = '' WHERE name = 'policy'")
    with keyed_index(settings) as (engine, key), engine.begin() as connection:
        adopt_policy(connection, key, settings.full_policy())
    assert sql(kinds) == upgraded
