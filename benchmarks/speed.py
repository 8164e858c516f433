"""Speed and memory of the whole `scan` command with one worker, and of trie look-ups.

    python -m benchmarks.speed CORPUS.jsonl.gz...

Each document of a corpus becomes a text file. Every other document is used.
Words are counted between white space. Unix only.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from dbs.lexicons import fold_all, shipped
from matchers.corpus import read_documents
from matchers.lexical import NAME_LEXICONS

LOOKED_UP_WORDS = 10_000
REPEATS = 9
# A process starts with its parent's peak memory, so a small one stands in between.
LAUNCHER = """
import json, resource, subprocess, sys, time
started = time.monotonic()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(json.dumps([time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)]))
"""


class Cost(NamedTuple):
    cpu_seconds: float
    megabytes: float  # of the largest process
    seconds: float


def index_options(state: Path) -> list[str]:
    return [f"--db={state / 'index.db'}", f"--key-file={state / 'key'}"]


def scan_cost(drive: Path, state: Path, workers: int = 1, checkout: Path | None = None) -> Cost:
    """The cost of a scan without OCR, start-up and workers included, by this or another version."""
    options = [f"--workers={workers}", "--no-ocr", *index_options(state)]
    return command_cost("scan", str(drive), *options, checkout=checkout)


def command_cost(*arguments: str, checkout: Path | None = None) -> Cost:
    return program_cost(sys.executable, "-m", "scanner", *arguments, folder=checkout)


def program_cost(*command: str, folder: Path | None = None) -> Cost:
    launcher = [sys.executable, "-Sc", LAUNCHER, *command]
    launched = subprocess.run(launcher, stdout=subprocess.PIPE, cwd=folder)
    if launched.returncode:
        raise SystemExit(f"{' '.join(command[:5])} failed")
    seconds, used = json.loads(launched.stdout)
    usage = resource.struct_rusage(used)
    return Cost(usage.ru_utime + usage.ru_stime, peak_megabytes(usage), seconds)


def look_up_milliseconds(words: list[str]) -> float:
    """The median time to fold words and look each up in the three tries, with no cache."""
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        keys = fold_all(words)
        for name in NAME_LEXICONS:
            shipped(name).look_up(keys)
        times.append(1000 * (time.process_time() - start))
    return sorted(times)[REPEATS // 2]


def peak_megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(corpus: Path) -> str:
    texts = [document.text for document in read_documents(corpus)][1::2]
    words = sum(len(text.split()) for text in texts)
    with TemporaryDirectory() as state, TemporaryDirectory() as drive:
        for number, text in enumerate(texts):
            Path(drive, f"{number}.txt").write_text(text, "utf-8")
        cost = scan_cost(Path(drive), Path(state))
    sample = " ".join(texts).split(maxsplit=LOOKED_UP_WORDS)[:LOOKED_UP_WORDS]
    return (
        f"{corpus.name}: {words:,} words in {len(texts):,} files, "
        f"{words / cost.cpu_seconds:,.0f} words per CPU-second, {cost.megabytes:.0f} MB; "
        f"{len(sample):,} words in three tries {look_up_milliseconds(sample):.1f} ms"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    for path in parser.parse_args().corpora:
        print(measure(path))
