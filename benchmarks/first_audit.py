"""How early a scan finds the flagged files of a folder, and how right its estimate is.

python -m benchmarks.first_audit FOLDER [--ocr]

The folder is scanned with one worker, in the order of its listing and in that of its ranks.
"""

import argparse
import time
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory
from unittest.mock import patch

from scanner import Index, Settings
from scanner.sources.protocol import Entry
from scanner.sync.scan import Progress


class Times(Progress):
    def __init__(self) -> None:
        self.started, self.of = time.monotonic(), dict[str, float]()

    def finished(self, entry: Entry) -> None:
        self.of.setdefault(entry.path, time.monotonic() - self.started)


def timed_scan(folder: str, ocr: bool) -> str:
    with TemporaryDirectory() as state:
        db, key = Path(state, "index.db"), Path(state, "key")
        index = Index(Settings(db=db, key_file=key, workers=1, ocr=ocr))
        index.scan(folder, times := Times())
        seconds = time.monotonic() - times.started
        flagged = [times.of[row["path"]] for row in index.query("SELECT path FROM flagged")]
    shares = ", ".join(f"{each / seconds:.0%}" for each in (*quantiles(flagged), max(flagged)))
    return f"{seconds:.0f} s; each quarter of {len(flagged)} flagged files was found by {shares}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--ocr", action="store_true")
    given = parser.parse_args()
    found = Index(Settings(workers=1, ocr=given.ocr)).estimate(given.folder)
    print(f"estimate: {found.seconds:.0f} + {found.ocr_seconds:.0f} s, from {found.sampled} files")
    print("ranked:", timed_scan(given.folder, given.ocr), flush=True)
    with patch("scanner.sync.diff.rank_of", return_value=0):
        print("as listed:", timed_scan(given.folder, given.ocr))
