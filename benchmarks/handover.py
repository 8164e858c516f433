"""What it costs to hand a file to a worker and take its result, with no reading at all.

    python -m benchmarks.handover

The cost is CPU time, of both processes together, beyond that of a run with one file. Linux only.
"""

import os
from contextlib import closing
from unittest.mock import patch

from dbs.index.records import Fact
from extractors import Status
from scanner.detection import load_detector
from scanner.keys import Key
from scanner.reading.jobs import Job, Result
from scanner.settings import Settings
from scanner.sources.local.source import LocalSource
from scanner.sources.protocol import Entry
from scanner.workers.pool import Pool

RUNS = ((20_000, 0), (20_000, 3), (10, 100_000))  # files, and facts in each


def handover_seconds(files: int, facts: int) -> float:
    source = LocalSource(60, may_hang=True)
    key, entry = Key(), Entry(__file__)
    hashes = [key.fingerprint(str(number)) for number in range(facts)]
    found = [Fact("PERSON", "", "A***", h, "person", "row", h, 1, h[:9], 0.5) for h in hashes]
    jobs = [Job(entry._replace(path=f"{entry.path}{number}")) for number in range(files)]
    results = {job: Result(Status.SCANNED, facts=found.copy(), digest=str(id(job))) for job in jobs}
    before = os.times()
    with (
        patch("scanner.workers.pool.read_file", lambda job, *_, **__: results[job]) as work,
        closing(Pool(Settings(workers=1), key, source, work=work)) as pool,
    ):
        assert sum(map(len, pool.read_all(jobs))) == files
    return sum(os.times()[:4]) - sum(before[:4])


def main() -> None:
    load_detector(Settings())
    start = handover_seconds(1, 0)
    for files, facts in RUNS:
        milliseconds = (handover_seconds(files, facts) - start) / files * 1000
        print(f"{facts:>7,} facts: {milliseconds:8.3f} ms a file")


if __name__ == "__main__":
    main()
