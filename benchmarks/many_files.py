"""Time and memory of the scanning process against the number of files. Unix only.

    python -m benchmarks.many_files 10000 100000
    python -m benchmarks.many_files 100000 1000000 --empty --per-folder 1000000

Each drive is scanned with one worker, and then again unchanged. Start-up is included.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import index_options, peak_megabytes

FOLDERS_A_FOLDER = 100
# The command, which then tells what its own process used, apart from its workers.
MEASURED = """
import json, resource as r
from scanner.cli import main
main()
print(json.dumps([r.getrusage(r.RUSAGE_SELF), r.getrusage(r.RUSAGE_CHILDREN)]))
"""


def make_drive(drive: Path, count: int, per_folder: int, is_empty: bool) -> None:
    for number in range(count):
        if number % per_folder == 0:
            folder = drive.joinpath(*map(str, divmod(number // per_folder, FOLDERS_A_FOLDER)))
            folder.mkdir(parents=True)
        text = f"Please call Anna Berg about order {number}, or write to a{number}@mail.example.\n"
        (folder / f"{number % per_folder}.txt").write_text("" if is_empty else text, "utf-8")


def timed_scan(drive: Path, state: Path, count: int) -> str:
    options = ["--workers=1", *index_options(state)]
    command = [sys.executable, "-c", MEASURED, "scan", str(drive), *options]
    started = time.monotonic()
    said = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    seconds = time.monotonic() - started
    own, workers = map(resource.struct_rusage, json.loads(said.splitlines()[-1]))
    own_cpu, workers_cpu = (usage.ru_utime + usage.ru_stime for usage in (own, workers))
    return (
        f"{seconds:.1f} s, {count / seconds:,.0f} files a second; main process {own_cpu:.1f} "
        f"CPU-seconds ({1000 * own_cpu / count:.3f} ms a file), {peak_megabytes(own):.0f} MB; "
        f"worker {workers_cpu:.1f} CPU-seconds"
    )


def measure(count: int, per_folder: int, is_empty: bool, is_renamed: bool) -> None:
    with TemporaryDirectory() as state, TemporaryDirectory() as drive:
        make_drive(Path(drive, "before"), count, per_folder, is_empty)
        print(f"{count:,} {'empty' if is_empty else 'tiny'} files, {per_folder:,} a folder")
        for what in ["first scan", "rescan", *(["renamed"] if is_renamed else [])]:
            if what == "renamed":
                Path(drive, "before").rename(Path(drive, "after"))
            print(f"  {what}: {timed_scan(Path(drive), Path(state), count)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="+", metavar="FILES")
    parser.add_argument("--per-folder", type=int, default=20, metavar="FILES")
    parser.add_argument("--empty", action="store_true", help="files with nothing in them")
    parser.add_argument("--rename", action="store_true", help="then move them all, and scan again")
    given = parser.parse_args()
    for files in given.counts:
        measure(files, min(files, given.per_folder), given.empty, given.rename)
