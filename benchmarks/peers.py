"""Drivesift and its peers on the same files, one after the other. Unix only.

    python -m benchmarks.peers DATA --ferret PROGRAM [--checkout FOLDER] [--presidio PYTHON]

PROGRAM is ferret-scan's own binary, FOLDER has another version of Drivesift, and PYTHON is as for
`presidio_labels.py`. Each is timed from its start, in CPU time, with all its findings. Presidio
reads no files, so it is given the text that Drivesift extracts, and its language, at no cost.
"""

import argparse
import json
import shutil
import subprocess
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import shapes, workloads
from benchmarks.speed import program_cost, scan_cost
from extractors import text_blocks
from scanner import Inspection, Settings, inspect_files

FERRET_OPTIONS = ("--recursive", "--quiet", "--format=json", "--limit=0")
PRESIDIO_SCRIPT = Path(__file__).with_name("presidio_labels.py")
HUGE_FACTOR = 3  # times the words of a language's prose
COLUMNS = ("Input", "Files", "MB", "CPU-seconds", "Memory")


def inspections(folder: Path) -> list[Inspection]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return list(inspect_files(files, Settings(ocr=False)))


def copy_read_by_both(drive: Path, ferret: str, folder: Path) -> None:
    """The files in which both find text, and that each says it has read in full."""
    for each in inspections(drive):
        command = [ferret, "--file", each.path, "--checks=EMAIL", *FERRET_OPTIONS]
        said = subprocess.run(command, capture_output=True, check=False).stdout
        counts = json.loads(said).get("stats", {}) if said.startswith(b"{") else {}
        is_read = counts.get("files_processed") and not counts.get("files_not_examined")
        if is_read and each.status == "scanned":
            shutil.copy(each.path, folder)


def ferret_seconds(program: str, folder: Path, _state: Path) -> float:
    return program_cost(program, "--file", str(folder), *FERRET_OPTIONS).cpu_seconds


def checkout_seconds(checkout: str, folder: Path, state: Path) -> float:
    return scan_cost(folder, state, checkout=Path(checkout)).cpu_seconds


def presidio_seconds(python: str, folder: Path, state: Path) -> float:
    """In blocks, since it refuses a long text and slows down on one with many findings."""
    read = inspections(folder)
    [(usual, _)] = Counter(each.language or "en" for each in read).most_common(1)
    with (state / "texts.jsonl").open("w", encoding="utf-8") as texts:
        for each in read:
            for block in text_blocks(each.text):
                print(json.dumps({"text": block.text, "lang": each.language or usual}), file=texts)
    return program_cost(python, str(PRESIDIO_SCRIPT), texts.name).cpu_seconds


PEERS = {"ferret": ferret_seconds, "checkout": checkout_seconds, "presidio": presidio_seconds}


def compare(fill: Callable[[Path], None], peers: dict[str, str]) -> list[str]:
    """Give a row of the table. `peers` has the place of each one that is to be run."""
    with TemporaryDirectory() as name:
        folder, *states = (Path(name, each) for each in ("files", "ours", *peers))
        for each in (folder, *states):
            each.mkdir()
        fill(folder)
        ours, sizes = scan_cost(folder, states[0]), [p.stat().st_size for p in folder.iterdir()]
        theirs = [
            PEERS[peer](place, folder, state)
            for (peer, place), state in zip(peers.items(), states[1:], strict=True)
        ]
    return [
        f"{len(sizes):,}",
        f"{sum(sizes) / 1e6:.1f}",
        f"{ours.cpu_seconds:.1f}",
        f"{ours.megabytes:.0f} MB",
        *(f"{seconds / ours.cpu_seconds:.1f}×" for seconds in theirs),
    ]


def inputs(data: Path, words: int, ferret: str) -> dict[str, Callable[[Path], None]]:
    """By name, what fills a folder."""

    def written(make: Callable[..., shapes.Files], *given: object) -> Callable[[Path], None]:
        return lambda folder: workloads.write(make(*given), folder)

    return {
        **{code: written(workloads.prose, data, code, words) for code in workloads.PROSE},
        "drive": partial(copy_read_by_both, data / "drive", ferret),
        "customers": written(workloads.first_rows, shapes.customer_table),
        "dump": written(workloads.first_rows, shapes.customer_dump),
        "numbers": written(workloads.first_rows, shapes.number_table),
        "log": written(workloads.first_rows, shapes.server_log),
        "source": written(workloads.source_tree, workloads.TABLE_CHARACTERS),
        "tiny": written(workloads.tiny_files, data),
        "huge": written(workloads.huge_file, data, HUGE_FACTOR * words),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--ferret", required=True, metavar="PROGRAM")
    parser.add_argument("--checkout", metavar="FOLDER")
    parser.add_argument("--presidio", metavar="PYTHON")
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--words", type=int, default=500_000, help="of prose in each language")
    given = parser.parse_args()
    fills = inputs(given.data, given.words, given.ferret)
    peers = {name: place for name in PEERS if (place := getattr(given, name))}
    print(*COLUMNS, *peers, sep=" | ")
    for name in given.only or fills:
        print(name, *compare(fills[name], peers), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
