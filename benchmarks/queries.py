"""How long `find`, `scope` and the documented queries take on a large index.

    python -m benchmarks.large_index FOLDER
    python -m benchmarks.queries FOLDER

Times are of warm calls in one process, each of which opens the index. An index with no search keys
first gets random ones, as many as a scan would have stored.
"""

import argparse
import re
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.large_index import ROOT, value_of
from dbs.index.address import Address
from dbs.index.database import open_index, run_query
from scanner import Settings, breach_scope, find

MANUAL = Path(__file__).parents[1] / "docs/index.md"
PEOPLE = range(0, 4_000, 200)  # the first is in the most files
PAD = """
    INSERT INTO _search_keys SELECT file_id, '', random(), location FROM _facts
    WHERE label IN ('PERSON', 'EMAIL') AND NOT EXISTS (SELECT 1 FROM _search_keys)"""
EXAMPLE = """
    SELECT path, fingerprint FROM findings WHERE whose = 'private'
    AND path = (SELECT path FROM flagged ORDER BY score DESC LIMIT 1) LIMIT 1"""


def documented_queries(folder: str, file: str, fingerprint: str) -> dict[str, str]:
    """By their comments, with these in the place of the manual's examples."""
    own = {"/srv/share/hr/staff.xlsx": file, "/srv/share/hr": folder, "FINGERPRINT": fingerprint}
    manual = re.sub("|".join(own), lambda example: own[example[0]], MANUAL.read_text("utf-8"))
    return dict(re.findall(r"^-- ([^\n]*)\n(.*?);$", manual, re.MULTILINE | re.DOTALL))


def milliseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)


def rows(db: Address, sql: str) -> list[tuple[object, ...]]:
    with run_query(db, sql) as (_, found):
        return list(found)


def measure(settings: Settings) -> None:
    with open_index(settings.db) as engine, engine.begin() as connection:
        connection.exec_driver_sql("PRAGMA cache_size = -300000")
        connection.exec_driver_sql(PAD)
    for label in ("PERSON", "EMAIL", "PHONE", "NATIONAL_ID"):
        calls = [partial(find, value_of(label, person), settings) for person in PEOPLE]
        files = max(len(found.matches + found.weaker) for found in (call() for call in calls))
        times = list(map(milliseconds, calls))
        print(
            f"{median(times):9,.0f} ms  find a {label}; {max(times):,.0f} at most, {files:,} files"
        )
    [(file, fingerprint)] = rows(settings.db, EXAMPLE)
    for title, sql in documented_queries(f"{ROOT}/hr", str(file), str(fingerprint)).items():
        call = partial(rows, settings.db, sql)
        first = milliseconds(call)
        print(f"{first if first > 1000 else milliseconds(call):9,.0f} ms  {title}")
    for folder in (f"{ROOT}/hr", ROOT):
        print(f"{milliseconds(partial(breach_scope, folder, settings)):9,.0f} ms  scope {folder}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    state = parser.parse_args().folder
    measure(Settings(db=state / "index.db", key_file=state / "key"))
