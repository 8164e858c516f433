"""File levels against a labelling of real files: `python -m benchmarks.levels LEVELS.tsv`.

The table has the columns `path`, taken from the table's own folder, and `level`.
"""

import argparse
import csv
from collections import Counter
from pathlib import Path

from scanner import inspect_file
from scanner.policy import Level
from scanner.scoring import FLAGGED


def main(table: Path) -> None:
    outcomes: Counter[tuple[str, str]] = Counter()
    for row in csv.DictReader(table.read_text("utf-8").splitlines(), delimiter="\t"):
        if row["level"] not in list(Level):
            continue
        result = inspect_file(table.parent / row["path"])
        truth = "sensitive" if row["level"] in FLAGGED else "harmless"
        outcome = "flagged" if result.level in FLAGGED else "passed" if result.level else "unread"
        outcomes[truth, outcome] += 1
        if (truth == "sensitive") != (outcome == "flagged"):
            why = result.reason if outcome == "unread" else result.reasons[0]
            print(f"{row['path']}: {row['level']}, but {outcome}: {why}")
    for (truth, outcome), files in sorted(outcomes.items()):
        print(f"{files:>4} {truth} files {outcome}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    main(parser.parse_args().table)
