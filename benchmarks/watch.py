"""The real `watch` command: its delay, its cost when idle, its memory, and a burst of files.

    python -m benchmarks.watch [--idle-files N] [--changes N] [--burst N] [--saves N]

The parts run in that order on one watcher, so the later ones have the idle files in their index.
Idle files are empty, since a walk costs the same for any content. Linux only.
"""

import argparse
import shutil
import sqlite3
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

FILES_IN_A_FOLDER = 100
CHANGES_A_ROUND = 1_000
FLAGGED = "Helen Marsh pays by card number 4539 1488 0343 6467.\n"
PLAIN = "The pump is checked every week.\n"


@dataclass
class Watcher:
    drive: Path
    process: psutil.Process
    index: sqlite3.Connection

    def count(self, folder: str, condition: str = "1") -> int:
        query = f"SELECT count(*) FROM documents WHERE path > ? AND path < ? AND {condition}"
        bounds = f"{self.drive / folder}/", f"{self.drive / folder}0"
        return int(self.index.execute(query, bounds).fetchone()[0])

    def until(self, is_done: Callable[[], bool], pause: float = 0.2) -> float:
        start = time.monotonic()
        while not is_done():
            if self.process.status() == psutil.STATUS_ZOMBIE:
                raise SystemExit("the watcher has ended")
            time.sleep(pause)
        return time.monotonic() - start

    def cpu_seconds(self) -> float:
        """With those of its workers, living and ended."""
        times = [each.cpu_times() for each in (self.process, *self.process.children())]
        return sum(t.user + t.system + t.children_user + t.children_system for t in times)

    def megabytes(self) -> str:
        workers = (each.memory_info().rss for each in self.process.children())
        return f"{self.process.memory_info().rss / 1e6:.0f}+{max(workers, default=0) / 1e6:.0f}"


@contextmanager
def watching(home: Path) -> Iterator[Watcher]:
    """Once it has caught up."""
    (home / "settings.toml").write_text("db = 'index.db'\nkey_file = 'key'\n")
    command = [sys.executable, "-m", "scanner", "watch", str(home / "drive")]
    command += ["--settings", str(home / "settings.toml"), "--alerts", str(home / "alerts")]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as daemon:
        try:
            if not any("caught up" in line for line in daemon.stderr or ()):
                raise SystemExit("the watcher has ended")
            with closing(sqlite3.connect(home / "index.db")) as index:
                yield Watcher(home / "drive", psutil.Process(daemon.pid), index)
        finally:
            daemon.terminate()


def fill(folder: Path, files: int, text: str) -> None:
    for number in range(files):
        path = folder / str(number // FILES_IN_A_FOLDER) / f"{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def idle(watcher: Watcher, seconds: float) -> str:
    """The hourly walk is set off by hand, and its cost spread over the hour."""
    before = watcher.cpu_seconds()
    time.sleep(seconds)
    at_rest = (watcher.cpu_seconds() - before) / seconds
    last_walk = "SELECT max(finished) FROM audits"
    walked, before = watcher.index.execute(last_walk).fetchone(), watcher.cpu_seconds()
    watcher.drive.parent.chmod(0o710)  # new permissions above the root
    watcher.until(lambda: watcher.index.execute(last_walk).fetchone() != walked)
    walk = watcher.cpu_seconds() - before
    return (
        f"{at_rest:.2%} of a core at rest and {walk:.1f} CPU-seconds a walk: "
        f"{at_rest + walk / 3600:.2%} in all"
    )


def churn(watcher: Watcher, changes: int) -> str:
    """Files are made empty, given a line, renamed with their folder, and deleted, in turn."""
    sizes, rounds = [], max(1, changes // (4 * CHANGES_A_ROUND))
    for turn in range(rounds):
        old, new = f"old{turn}", f"new{turn}"
        for text in ("", PLAIN):
            fill(watcher.drive / old, CHANGES_A_ROUND, text)
            _await(watcher, old, CHANGES_A_ROUND, f"size = {len(text)}")
        (watcher.drive / old).rename(watcher.drive / new)
        _await(watcher, new, CHANGES_A_ROUND)
        shutil.rmtree(watcher.drive / new)
        _await(watcher, new, 0)
        sizes.append(watcher.megabytes())
    shown = [*sizes[: -1 : max(1, rounds // 5)], sizes[-1]]
    return f"MB in the watcher and its largest worker, first round to last: {', '.join(shown)}"


def burst(watcher: Watcher, files: int) -> str:
    start = time.monotonic()
    fill(watcher.drive / "burst", files, FLAGGED)
    written = time.monotonic() - start
    _await(watcher, "burst", files, "level = 'high'")
    return f"written in {written:.1f} s, and all flagged after {time.monotonic() - start:.0f} s"


def delay(watcher: Watcher, saves: int) -> str:
    (watcher.drive / "saved").mkdir()
    delays = []
    for number in range(saves):
        (watcher.drive / "saved" / f"{number}.txt").write_text(FLAGGED)
        delays.append(_await(watcher, "saved", number + 1, "level = 'high'", pause=0.01))
    median, high = statistics.median(delays), statistics.quantiles(delays, n=20)[-1]
    return f"flagged after {median:.2f} s, 95% within {high:.2f} s, all within {max(delays):.2f} s"


def _await(
    watcher: Watcher, folder: str, files: int, condition: str = "1", pause: float = 0.2
) -> float:
    return watcher.until(lambda: watcher.count(folder, condition) == files, pause)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    sizes = {"idle-files": 100_000, "changes": 100_000, "burst": 20_000, "saves": 100}
    for name, size in (sizes | {"idle-seconds": 60}).items():
        parser.add_argument(f"--{name}", type=int, default=size)
    options = parser.parse_args()
    with TemporaryDirectory() as home:
        fill(Path(home, "drive", "idle"), options.idle_files, "")
        with watching(Path(home).resolve()) as watcher:
            print(f"{options.idle_files:,} idle files: {idle(watcher, options.idle_seconds)}")
            print(f"{options.changes:,} changes: {churn(watcher, options.changes)}")
            print(f"A burst of {options.burst:,} files: {burst(watcher, options.burst)}")
            print(f"{options.saves:,} saves: {delay(watcher, options.saves)}")
