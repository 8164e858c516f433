import csv
import io
import json
import os
import re
import sqlite3
from contextlib import closing

from benchmarks.queries import MANUAL, documented_queries, rows
from scanner import scan
from tests.scanner.drives import write
from tests.scanner.samples import HIGH


def test_every_view_and_column_is_documented(drive, settings, sql):
    scan(drive, settings)
    sections = dict(re.findall(r"^## (\w+)\n(.*?)(?=^#)", MANUAL.read_text("utf-8"), re.M | re.S))
    views = [name for (name,) in sql("SELECT name FROM sqlite_master WHERE type = 'view'")]
    assert {"documents", "flagged", "findings", "history", "audits"} <= set(views)
    for view in views:
        section = sections["documents" if view == "flagged" else view]
        first_cells = " ".join(re.findall(r"^\|([^|]*)", section, re.M))
        columns = {name for (name,) in sql("SELECT name FROM pragma_table_info(?)", view)}
        assert set(re.findall(r"`(\w+)`", first_cells)) == columns, view


def test_every_documented_query_gives_rows_here_and_in_plain_sqlite(drive, settings, sql):
    write(drive, {"hr/a.txt": HIGH, "hr/b.txt": HIGH, "hr/c.pdf": b"%PDF-1.4 and no more"})
    os.utime(drive / "hr/b.txt", (0, 0))
    scan(drive, settings)
    with closing(sqlite3.connect(settings.db)) as connection, connection:
        connection.executescript("""
            UPDATE _files SET exposure = 'everyone'; UPDATE _facts SET hidden = 1""")
    [(fingerprint,), *_] = sql("SELECT fingerprint FROM findings")
    queries = documented_queries(str(drive / "hr"), str(drive / "hr/a.txt"), fingerprint)
    assert len(queries) == MANUAL.read_text("utf-8").count("\nSELECT") >= 12
    for title, query in queries.items():
        assert rows(settings.db, query) == sql(query) != [], title
        plan = str(sql(f"EXPLAIN QUERY PLAN {query}"))
        assert ("SCAN" if " one " in title else "SCAN _facts USING INDEX") not in plan, title


def test_every_format_keeps_each_cell_and_makes_no_formula(drive, settings, drivesift):
    scan(drive, settings)
    query = "SELECT ' =1+1' AS '@a', 'x,\"y\"' || char(10) || 'ž' AS b, x'00ff' AS c, NULL AS d"
    as_csv = drivesift("query", query, "--format", "csv").stdout
    assert list(csv.reader(io.StringIO(as_csv))) == [
        ["'@a", "b", "c", "d"],
        ["' =1+1", 'x,"y"\nž', "00ff", ""],
    ]
    as_json = json.loads(drivesift("query", query, "--format", "json").stdout)
    assert as_json == {"@a": " =1+1", "b": 'x,"y"\nž', "c": "00ff", "d": None}
    twice = drivesift("query", "SELECT 1 AS a, 2 AS a", "--format", "json")
    assert (twice.returncode, twice.stdout) == (2, "")
