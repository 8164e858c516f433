"""How long each page and decision of the real `drivesift review` takes, while a watcher writes.

    python -m benchmarks.large_index FOLDER
    python -m benchmarks.review FOLDER [--rounds N]

A watcher follows FOLDER/drive, in which ten flagged files change every second. The decisions are
undone again. "CPU" is the server's own time, which other work on the machine affects less.
"""

import argparse
import re
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from html import unescape
from itertools import count
from pathlib import Path
from statistics import median
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, Request, build_opener

import psutil

from benchmarks.large_index import ROOT
from benchmarks.watch import FLAGGED, watching

PAGES = [
    "",
    "trend",
    f"?folder={ROOT}/hr",
    "queue",
    "queue?page=100",
    "queue?state=any",
    f"queue?folder={ROOT}/hr",
    "queue?kind=Home+address",
    "queue?owner=kberg&exposure=everyone&older_than=5",
    "queue?level=none",
    "queue?level=unread",
    "next?at=3",
    "decisions",
    "sample",
    "overdue",
]
SETTINGS = f"""
db = "index.db"
key_file = "key"
retention = [{{folder = "{ROOT}/hr/recruitment", keep = "2 years"}}]
"""
DECISIONS = ["confirmed", "false_alarm", "approved", "assigned", "fixed"]


class Client:
    """Times requests. After a decision, the page that it leads to counts too."""

    def __init__(self, link: str, server: psutil.Process) -> None:
        self._opener, self._server = build_opener(HTTPCookieProcessor()), server
        self._home = self._opener.open(link).url
        self.times: dict[str, list[tuple[float, float]]] = defaultdict(list)

    def ask(self, name: str, address: str, form: dict[str, object] | None = None) -> str:
        body = None if form is None else urlencode(form, doseq=True).encode()
        origin = {"Origin": urljoin(self._home, "/").rstrip("/")}
        start, used = time.perf_counter(), sum(self._server.cpu_times()[:2])
        with self._opener.open(Request(urljoin(self._home, address), body, origin)) as answer:
            page: str = answer.read().decode()
        used = sum(self._server.cpu_times()[:2]) - used
        self.times[name].append((1000 * (time.perf_counter() - start), 1000 * used))
        return unescape(page)


def one_round(client: Client, real_file: Path) -> None:
    for address in PAGES:
        client.ask(address or "overview", address)
    client.ask("a small file's context", f"context?{urlencode({'path': real_file})}")
    paths = re.findall(r'name="path" value="(.*?)"', client.ask("queue", "queue"))
    client.ask("the riskiest file", f"file?path={paths[0]}")
    usual = re.findall(r'name="path" value="(.*?)"', client.ask("queue", "queue?page=400"))
    groups = {"the riskiest row": paths[:1], "a usual row": usual[:1], "25 usual rows": usual}
    for decision in DECISIONS:
        for name, chosen in groups.items():
            form = {"until": "2999-01-01", "assignee": "Ines", "same_cause": "", "path": chosen}
            page = client.ask(f"{decision}: {name}", "decide", form | {"decision": decision})
            client.ask(
                f"undo {decision}: {name}", re.findall(r'action="(.*?/undo/.*?)"', page)[0], {}
            )


@contextmanager
def changing(drive: Path) -> Iterator[None]:
    def change() -> None:
        for number in count():
            (drive / f"{number % 500}.txt").write_text(f"{FLAGGED}Order {number}\n")
            if is_over.wait(0.1):
                return

    is_over = threading.Event()
    threading.Thread(target=change).start()
    try:
        yield
    finally:
        is_over.set()


def measure(home: Path, rounds: int) -> None:
    (home / "drive").mkdir(exist_ok=True)
    (real_file := home / "drive/order.txt").write_text(FLAGGED)
    (home / "review.toml").write_text(SETTINGS)
    command = [sys.executable, "-m", "scanner", "review", "--settings", str(home / "review.toml")]
    with (
        watching(home),
        changing(home / "drive"),
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            assert server.stdout
            client = Client(server.stdout.readline().split()[-1], psutil.Process(server.pid))
            for _ in range(rounds + 1):
                one_round(client, real_file)
        finally:
            server.terminate()
    print("median  slowest      CPU    first  (ms)")
    for name, (first, *later) in client.times.items():
        clock, cpu = zip(*later, strict=True)
        print(f"{median(clock):6.0f} {max(clock):8.0f} {median(cpu):8.0f} {first[0]:8.0f}  {name}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=10)
    arguments = parser.parse_args()
    measure(arguments.folder.resolve(), arguments.rounds)
