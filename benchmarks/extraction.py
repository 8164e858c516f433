"""How much of a drive's text is extracted, and at what cost beside markitdown.

    python -m benchmarks.extraction DRIVE.jsonl [--ocr] [--markitdown PYTHON] [--misses]

Each line of the list has a file's `path`, its `status` and the strings that it `must_contain`.
PYTHON is the interpreter of an environment that has markitdown. Both times are those of a fresh
process, imports included. Unix only.
"""

import argparse
import json
import resource
import subprocess
import sys
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

# Each takes paths on its standard input, and prints a file's text and gaps as a line of JSON.
DRIVESIFT = """
import json, sys
from extractors import Block, extract
for path in sys.stdin.read().splitlines():
    with open(path, "rb") as file:
        items = list(extract(file, path.rpartition("/")[2], ocr="ocr" in sys.argv).items)
    text = "".join(item.text for item in items if isinstance(item, Block))
    print(json.dumps([text, [item.status for item in items if not isinstance(item, Block)]]))
"""
MARKITDOWN = """
import contextlib, json, sys
from markitdown import MarkItDown
converter = MarkItDown()
for path in sys.stdin.read().splitlines():
    try:
        with contextlib.redirect_stdout(sys.stderr):
            result = [converter.convert_local(path).markdown, []]
    except Exception:
        result = ["", ["failed"]]
    print(json.dumps(result))
"""


class Case(NamedTuple):
    path: Path
    status: str
    strings: list[str]


class Outcome(NamedTuple):
    case: Case
    missed: list[str]
    gaps: list[str]


def read_cases(listing: Path) -> list[Case]:
    rows: list[Any] = [json.loads(line) for line in listing.read_text("utf-8").splitlines()]
    return [Case(listing.parent / row["path"], row["status"], row["must_contain"]) for row in rows]


def run(command: list[str], cases: list[Case]) -> tuple[list[Outcome], float]:
    """The outcome for each case, and the CPU seconds that they took."""
    paths = "".join(f"{case.path}\n" for case in cases)
    before = _cpu_seconds()
    output = subprocess.run(
        command, input=paths, stdout=subprocess.PIPE, text=True, check=True
    ).stdout
    seconds = _cpu_seconds() - before
    outcomes = []
    for case, line in zip(cases, output.splitlines(), strict=True):
        text, gaps = json.loads(line)
        text = _normalised(text)
        missed = [string for string in case.strings if _normalised(string) not in text]
        outcomes.append(Outcome(case, missed, gaps))
    return outcomes, seconds


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _normalised(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def share(outcomes: list[Outcome], status: str) -> str:
    chosen = [outcome for outcome in outcomes if outcome.case.status == status]
    total = sum(len(outcome.case.strings) for outcome in chosen)
    found = total - sum(len(outcome.missed) for outcome in chosen)
    return f"{found:,} of {total:,} strings of {status} files ({found / max(total, 1):.1%})"


def print_details(outcomes: list[Outcome], with_misses: bool) -> None:
    wanted: Counter[str] = Counter()
    missed: Counter[str] = Counter()
    for outcome in outcomes:
        wanted[outcome.case.path.parent.name] += len(outcome.case.strings)
        missed[outcome.case.path.parent.name] += len(outcome.missed)
        if with_misses and outcome.missed:
            print(f"  {outcome.case.path.name} {outcome.gaps}: {outcome.missed}")
    print("  " + ", ".join(f"{name} {n - missed[name]}/{n}" for name, n in wanted.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("listing", type=Path)
    parser.add_argument("--ocr", action="store_true", help="also read the files that need OCR")
    parser.add_argument("--markitdown", metavar="PYTHON")
    parser.add_argument("--misses", action="store_true", help="list the strings not found")
    options = parser.parse_args()
    cases, ours = read_cases(options.listing), [sys.executable, "-c", DRIVESIFT]

    outcomes, seconds = run(ours, cases)
    print(f"drivesift: {share(outcomes, 'ok')}, {seconds:.1f} CPU seconds")
    print_details([each for each in outcomes if each.case.status == "ok"], options.misses)
    locked = [each for each in outcomes if each.case.status == "encrypted"]
    clean = [each.case.path.name for each in locked if not each.gaps]
    named = sum("encrypted" in each.gaps for each in locked)
    print(f"encrypted: {named} of {len(locked)} told as such; looking clean: {clean or 'none'}")
    if options.markitdown:
        outcomes, theirs = run([options.markitdown, "-c", MARKITDOWN], cases)
        print(f"markitdown: {share(outcomes, 'ok')}, {theirs:.1f} CPU seconds")
        print(f"drivesift takes {seconds / theirs:.0%} of markitdown's time")
    if options.ocr:
        outcomes, seconds = run([*ours, "ocr"], [c for c in cases if c.status == "needs_ocr"])
        print(f"with OCR: {share(outcomes, 'needs_ocr')}, {seconds:.1f} CPU seconds")
        print_details(outcomes, options.misses)


if __name__ == "__main__":
    main()
