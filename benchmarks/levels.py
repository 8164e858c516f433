"""Verdicts against a labelling of files: `python -m benchmarks.levels LABELS`.

A `.tsv` table has a header, a path from its own folder, and then a level, `flagged` or `harmless`.
A `.jsonl` file holds the files themselves, each with its `path`, `expected` and `content`.
"""

import argparse
import csv
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from scanner import inspect_file
from scanner.scoring import FLAGGED

TRUTHS = dict.fromkeys(["flagged", *FLAGGED], "sensitive")
TRUTHS |= dict.fromkeys(["harmless", "none", "low"], "harmless")


def labelled_files(labels: Path) -> Iterator[tuple[Path, str]]:
    lines = labels.read_text("utf-8").splitlines()
    if labels.suffix == ".tsv":
        for name, label, *_ in csv.reader(lines[1:], delimiter="\t"):
            yield labels.parent / name, label
        return
    with TemporaryDirectory() as folder:
        for file in map(json.loads, lines):
            path = Path(folder, file["path"])
            path.write_bytes(file["content"].encode(errors="surrogateescape"))
            yield path, file["expected"]


def main(labels: Path) -> None:
    outcomes: Counter[tuple[str, str]] = Counter()
    for path, label in labelled_files(labels):
        if not (truth := TRUTHS.get(label)):
            continue
        result = inspect_file(path)
        outcome = "flagged" if result.level in FLAGGED else "passed" if result.level else "unread"
        outcomes[truth, outcome] += 1
        if (truth == "sensitive") != (outcome == "flagged"):
            why = result.reason if outcome == "unread" else result.reasons[0]
            print(f"{path.name}: {label}, but {outcome}: {why}")
    for (truth, outcome), files in sorted(outcomes.items()):
        print(f"{files:>4} {truth} files {outcome}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    main(parser.parse_args().labels)
