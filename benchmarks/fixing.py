"""The time that a plan, a fix and its undo take, for one file and for many.

    python -m benchmarks.fixing [--files N] [--smb] [ACTION...]

Each is a command of its own, with one worker, and includes the start and the update of the index.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.watch import FLAGGED

FILES_A_FOLDER = 20
ACTIONS = ["quarantine", "restrict", "redact"]


def timed(state: Path, *arguments: str) -> str:
    def cpu_seconds() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    command = [sys.executable, "-m", "scanner", *arguments, f"--settings={state}/settings.toml"]
    started, before = time.monotonic(), cpu_seconds()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return f"{time.monotonic() - started:.1f} s ({cpu_seconds() - before:.1f} s of CPU)"


def measure(disk: Path, root: str, files: int, actions: list[str]) -> None:
    for number in range(files):
        (folder := disk / str(number // FILES_A_FOLDER)).mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.txt").write_text(f"{FLAGGED}\n{number}\n", "utf-8")
    with TemporaryDirectory() as name:
        state = Path(name)
        settings = "db = 'index.db'\nkey_file = 'key'\nworkers = 1\nocr = false\n"
        (state / "settings.toml").write_text(settings, "utf-8")
        print(f"{files:,} files: scan {timed(state, 'scan', root)}")
        for number, action in enumerate(actions, 1):
            plan, fix = (timed(state, "fix", action, root, *yes) for yes in ([], ["--yes"]))
            undo = timed(state, "fix", "undo", str(number))
            print(f"  {action}: plan {plan}, plan and fix {fix}, undo {undo}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("actions", nargs="*", default=ACTIONS)
    parser.add_argument("--files", type=int, default=2_000)
    parser.add_argument("--smb", action="store_true", help="through the tests' Samba")
    given = parser.parse_args()
    with ExitStack() as stack:
        disk = Path(root := stack.enter_context(TemporaryDirectory()))
        if given.smb:
            tests = import_module("tests.scanner.sources.samba")
            samba = stack.enter_context(tests.running_samba({"data": ""}))
            os.environ.update(DRIVESIFT_SMB_USER="auditor", DRIVESIFT_SMB_PASSWORD=tests.PASSWORD)
            disk, root = samba.disk / "data", samba.url("data")
        for files in sorted({1, given.files}):
            measure(disk / str(files), f"{root}/{files}", files, given.actions)


if __name__ == "__main__":
    main()
