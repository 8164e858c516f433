"""Speed and memory on files that are not prose. Unix only.

python -m benchmarks.shapes
python -m benchmarks.shapes --csv 10 30 1000    # one table of so many megabytes
python -m benchmarks.shapes --sql 10 30 1000    # the same rows as one INSERT of a MySQL dump
"""

import argparse
import json
import random
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count, islice, starmap
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.speed import index_options, scan_cost

GIVEN = ("Anna", "Erik", "Jana", "Petr", "Joost", "Helen", "Karin", "Daniel")
SYLLABLES = ("ber", "no", "vak", "lind", "mar", "sten", "ho", "ka", "dijk", "son", "ley", "ra")
CUSTOMER_HEADER = "id;name;date of birth;home address;e-mail;phone\n"
TICKET_HEADER = "ticket;customer;e-mail;description\n"
TICKET_WORDS = (
    "delivery", "arrived", "without", "the", "ordered", "replacement", "cartridge", "customer",
    "requests", "another", "invoice", "because", "printer", "stopped", "working", "yesterday",
    "warehouse", "confirmed", "shipment", "damaged", "and", "technician", "promised", "repair",
)  # fmt: skip
LAST_ADDRESS = "last.customer@mail.example"
LAST_ROW = f"0;Anna Berg;{LAST_ADDRESS};card number 4539 1488 0343 6467\n"
SAMPLE_SECONDS = 0.1
TICKET_TABLE = "CREATE TABLE tickets (ticket int, customer text, `e-mail` text, description text);"
Files = dict[str, str]


def _name(rng: random.Random) -> str:
    return f"{rng.choice(GIVEN)} {''.join(rng.choices(SYLLABLES, k=4)).title()}"


def _customers(rng: random.Random) -> Iterator[str]:
    return (
        f"{number};{_name(rng)};{rng.randint(1950, 2005)}-03-{rng.randint(10, 28)};"
        f"Storgatan {rng.randint(1, 99)};user{number}@mail.example;+4670{rng.randrange(10**7):07}\n"
        for number in count()
    )


def tickets(rng: random.Random) -> Iterator[str]:
    return (
        f"{number};{_name(rng)};user{number}@mail.example;"
        f"{' '.join(rng.choices(TICKET_WORDS, k=rng.randint(20, 80)))}\n"
        for number in count()
    )


def customer_table(rng: random.Random) -> Files:
    return {"customers.csv": CUSTOMER_HEADER + "".join(islice(_customers(rng), 50_000))}


def _as_sql(row: str) -> str:
    return "('" + row.rstrip().replace(";", "','") + "')"


def customer_dump(rng: random.Random) -> Files:
    names = "`" + CUSTOMER_HEADER.rstrip().replace(";", "`,`") + "`"
    rows = map(_as_sql, islice(_customers(rng), 50_000))
    return {"customers.sql": "".join(f"INSERT INTO c ({names}) VALUES {row};\n" for row in rows)}


def number_table(rng: random.Random) -> Files:
    rows = (",".join(str(rng.randrange(10**9)) for _ in range(8)) + "\n" for _ in range(50_000))
    return {"readings.csv": "a,b,c,d,e,f,g,h\n" + "".join(rows)}


def wide_table(rng: random.Random) -> Files:
    rows = [[f"answer {column}" for column in range(10_000)]]
    rows += ([f"{rng.random():.3f}" for _ in rows[0]] for _ in range(20))
    return {"survey.csv": "\n".join(map(",".join, rows))}


def server_log(rng: random.Random) -> Files:
    lines = (
        f"2025-03-04 10:{rng.randrange(60):02}:{rng.randrange(60):02} INFO request "
        f"{rng.getrandbits(64):x} from 192.0.2.{rng.randrange(255)} took {rng.randrange(999)} ms\n"
        for _ in range(30_000)
    )
    return {"server.log": "".join(lines)}


def only_signs(rng: random.Random) -> Files:
    return {"signs.txt": "".join(rng.choices(".,;:-()/@", k=1_000_000))}


def tiny_files(rng: random.Random) -> Files:
    return {f"{n}.txt": f"Please call {_name(rng)} about order {n} today.\n" for n in range(2_000)}


def measure(make: Callable[[random.Random], Files]) -> str:
    files = make(random.Random(0))
    with TemporaryDirectory() as state, TemporaryDirectory() as drive:
        for name, text in files.items():
            Path(drive, name).write_text(text, "utf-8")
        cost, again = (scan_cost(Path(drive), Path(state)) for _ in range(2))
    return (
        f"{make.__name__}: {sum(map(len, files.values())) / 1e6:.1f} MB in {len(files):,} files, "
        f"{cost.cpu_seconds:.1f} CPU-seconds, {cost.megabytes:.0f} MB; "
        f"unchanged {again.cpu_seconds:.1f} CPU-seconds"
    )


def measure_long_table(megabytes: int, ending: str) -> str:
    """A help desk's export, a customer to a row. Its only card number is in its last row.

    The card must be among the findings, at that row. The row's e-mail address comes long after the
    last one that is listed, so only `find` can give it, as long as the file has room for keys.
    """
    with TemporaryDirectory() as folder, TemporaryDirectory() as drive:
        state = Path(folder)
        last_row = _write_tickets(Path(drive, f"tickets.{ending}"), megabytes) + 1
        with ThreadPoolExecutor() as beside:
            scanning = beside.submit(scan_cost, Path(drive), state)
            together = _peak_megabytes_until(scanning.done)
        cost = scanning.result()
        with closing(sqlite3.connect(state / "index.db")) as index:
            [status] = index.execute("SELECT status FROM documents").fetchone()
            cards = index.execute("SELECT location FROM findings WHERE label = 'CARD'").fetchall()
        command = [sys.executable, "-m", "scanner", "find", "--json", *index_options(state)]
        found = json.loads(subprocess.check_output([*command, LAST_ADDRESS]))
    if status != "scanned" or [card.rpartition("!")[2] for [card] in cards] != [f"D{last_row}"]:
        raise SystemExit(f"the card in row {last_row:,} was missed: {status}, {cards}")
    if not found["matches"] and not found["not_searched"]:
        raise SystemExit(f"find missed the address in row {last_row:,}, and did not say so")
    return (
        f"long_table: {megabytes:,} MB of {ending.upper()}; in the last row, {last_row:,}, the "
        f"card is found and the address {'too' if found['matches'] else 'is past the last key'}; "
        f"{cost.seconds:.0f} seconds, {cost.cpu_seconds:.1f} CPU-seconds "
        f"({cost.cpu_seconds / megabytes:.2f} a megabyte); "
        f"{cost.megabytes:.0f} MB in the largest process, {together:.0f} MB in all"
    )


def _write_tickets(path: Path, megabytes: int) -> int:
    """Give the number of tickets."""
    head, rows, last = TICKET_HEADER, tickets(random.Random(0)), LAST_ROW
    if path.suffix == ".sql":
        head, last = f"{TICKET_TABLE}\nINSERT INTO `tickets` VALUES ", f"{_as_sql(last)};\n"
        rows = (f"{_as_sql(row)}," for row in rows)
    with path.open("w", encoding="utf-8") as table:
        written, rows_written = table.write(head), 1
        while written < megabytes * 10**6:
            written, rows_written = written + table.write(next(rows)), rows_written + 1
        table.write(last)
    return rows_written


def _peak_megabytes_until(is_done: Callable[[], bool]) -> float:
    """Sample the memory of all our child processes. Only Linux counts a shared page once."""
    peak = 0
    while not is_done():
        with suppress(psutil.Error):  # one has just ended
            sizes = [each.memory_full_info() for each in psutil.Process().children(recursive=True)]
            peak = max(peak, sum(getattr(size, "pss", size.rss) for size in sizes))
        time.sleep(SAMPLE_SECONDS)
    return peak / 2**20


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for ending in ("csv", "sql"):
        parser.add_argument(f"--{ending}", type=int, nargs="+", default=[], metavar="MB")
    tables = [
        (size, ending) for ending, sizes in vars(parser.parse_args()).items() for size in sizes
    ]
    shapes = (
        customer_table,
        customer_dump,
        number_table,
        wide_table,
        server_log,
        only_signs,
        tiny_files,
    )
    for line in starmap(measure_long_table, tables) if tables else map(measure, shapes):
        print(line, flush=True)
