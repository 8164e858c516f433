"""Scans over SMB against the same from the disk, rescans, and the time from a save to its flag.

    python -m benchmarks.smb [DRIVE] [--tiny N] [--unchanged N] [--saves N] [--delay MS]

It starts the tests' Samba on loopback, and a proxy that adds the delay to each round trip. Both
share this machine's cores with the scan, which has one worker and no OCR. Start-up is included.
"""

import argparse
import os
import resource
import shutil
import sqlite3
import statistics
import subprocess
import sys
import time
from contextlib import closing
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.many_files import make_drive
from benchmarks.speed import index_options
from benchmarks.watch import FLAGGED

FILES_A_FOLDER = 20
VERDICTS = "SELECT substr(path, ?), status, level, score, people FROM documents ORDER BY 1"


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float  # of the scan and its worker, without the server


def command(name: str, root: str, state: Path) -> list[str]:
    options = ["--workers=1", "--no-ocr", *index_options(state)]
    return [sys.executable, "-m", "scanner", name, root, *options]


def timed_scan(root: str, state: Path) -> Run:
    def cpu_seconds() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    started, before = time.monotonic(), cpu_seconds()
    subprocess.run(command("scan", root, state), stdout=subprocess.DEVNULL, check=True)
    return Run(time.monotonic() - started, cpu_seconds() - before)


def query(state: Path, sql: str, *parameters: object) -> list[Any]:
    with closing(sqlite3.connect(state / "index.db")) as index:
        return index.execute(sql, parameters).fetchall()


def compare_scans(shares: dict[str, str], folder: str) -> None:
    """The first of `shares` is the disk."""
    runs, verdicts = [], []
    for name, share in shares.items():
        with TemporaryDirectory() as state:
            runs.append(run := timed_scan(root := f"{share}/{folder}", Path(state)))
            verdicts.append(query(Path(state), VERDICTS, len(root) + 1))
        differing = len(set(verdicts[-1]) ^ set(verdicts[0]))
        print(
            f"{folder}, {name}: {run.seconds:.1f} s ({runs[0].seconds / run.seconds:.0%} of the "
            f"disk's speed), {run.cpu_seconds:.1f} CPU-seconds; {len(verdicts[-1]):,} files, "
            f"{differing} verdicts differ",
            flush=True,
        )


def compare_rescans(shares: dict[str, str], folder: str, files: int) -> None:
    for name, share in shares.items():
        with TemporaryDirectory() as state:
            _, run = (timed_scan(f"{share}/{folder}", Path(state)) for _ in range(2))
            start_up = timed_scan(f"{share}/{folder}/0/0", Path(state))
        seconds, cpu_seconds = (whole - part for whole, part in zip(run, start_up, strict=True))
        print(
            f"unchanged, {name}: {files / seconds:,.0f} files a second and "
            f"{files / cpu_seconds:,.0f} a CPU-second, after {start_up.seconds:.1f} s of start-up",
            flush=True,
        )


def time_saves(samba: Any, name: str, share: str, saves: int) -> None:
    def seconds_to_flag(file: str) -> float:
        samba.write(f"data/{name}/hr/{file}", FLAGGED)
        started, path = time.monotonic(), f"{share}/{name}/hr/{file}"
        while not query(Path(state), "SELECT 1 FROM flagged WHERE path = ?", path):
            time.sleep(0.02)
        return time.monotonic() - started

    samba.write(f"data/{name}/hr/first.txt", "")
    with TemporaryDirectory() as state:
        timed_scan(f"{share}/{name}", Path(state))
        line = command("watch", f"{share}/{name}", Path(state))
        with subprocess.Popen(
            line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as watcher:
            try:
                _, *delays = (seconds_to_flag(f"{number}.txt") for number in range(saves + 1))
            finally:
                watcher.terminate()
    print(f"save to flag, {name}: median {statistics.median(delays):.2f} s, most {max(delays):.2f}")


def measure(given: argparse.Namespace) -> None:
    servers, proxies = (import_module(f"tests.scanner.sources.{m}") for m in ("samba", "smb.proxy"))
    os.environ.update(DRIVESIFT_SMB_USER="auditor", DRIVESIFT_SMB_PASSWORD=servers.PASSWORD)
    with (
        servers.running_samba({"data": ""}) as samba,
        proxies.proxy_to(samba.port, given.delay / 1000) as port,
    ):
        disk, delayed = samba.disk / "data", f"smb://{servers.HOST}:{port}/data"
        remote = {"SMB": samba.url("data"), f"SMB with {given.delay:g} ms": delayed}
        shares = {"disk": str(disk)} | remote
        if given.drive:
            shutil.copytree(given.drive, disk / "drive")
            compare_scans(shares, "drive")
        if given.tiny:
            make_drive(disk / "tiny", given.tiny, FILES_A_FOLDER, is_empty=False)
            compare_scans(shares, "tiny")
        if given.unchanged:
            make_drive(disk / "unchanged", given.unchanged, FILES_A_FOLDER, is_empty=True)
            compare_rescans(remote, "unchanged", given.unchanged)
        for name, share in remote.items() if given.saves else ():
            time_saves(samba, name, share, given.saves)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drive", type=Path, nargs="?", help="a folder of ordinary documents")
    parser.add_argument("--tiny", type=int, default=3_000, help="files of one line each")
    parser.add_argument("--unchanged", type=int, default=10_000, help="empty files, scanned twice")
    parser.add_argument("--saves", type=int, default=10)
    parser.add_argument("--delay", type=float, default=20, metavar="MS")
    measure(parser.parse_args())
