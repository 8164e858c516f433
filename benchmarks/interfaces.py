"""How long a user waits at each interface, by the clock: the median of some runs. Unix only.

    python -m benchmarks.interfaces DATA

`watch`, and the commands on a large index, have benchmarks of their own.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks import workloads
from benchmarks.speed import command_cost, index_options, scan_cost
from scanner import find_entities

PAGE_CHARACTERS, BOOK_WORDS, DRIVE_WORDS, SENTENCES = 3_000, 100_000, 400_000, 500
RUNS = 5
EXAMPLES = Path(__file__).parents[1] / "examples" / "drive"


def seconds_for(text: str) -> float:
    started = time.perf_counter()
    find_entities(text)
    return time.perf_counter() - started


def in_python(data: Path) -> Iterator[str]:
    lines = list(workloads.tiny_files(data).values())[:SENTENCES]
    first, *later = map(seconds_for, lines)
    yield f"find_entities, the first call after the imports: {first:.2f} s"
    yield f"find_entities, a sentence: {1000 * median(later):.1f} ms"
    book = " ".join(workloads.documents(data, "openboek-nl", BOOK_WORDS))
    yield f"find_entities, a book of {len(book.split()):,} words: {seconds_for(book):.2f} s"


def commands(data: Path, work: Path) -> dict[str, Callable[[], list[str]]]:
    """By name, the arguments for one more run."""
    page, index = work / "page.txt", index_options(work)
    page.write_text(workloads.huge_file(data, 5_000)["all.txt"][:PAGE_CHARACTERS], "utf-8")
    scan_cost(EXAMPLES, work)
    picture = min((data / "drive" / "tiff").iterdir())
    return {
        "--help": lambda: ["--help"],
        "inspect, a page": lambda: ["inspect", str(page)],
        "inspect, a scanned page": lambda: ["inspect", str(picture)],
        "redact, a page": lambda: ["redact", str(page), f"--out={mkdtemp(dir=work)}"],
        "scan, the example drive": lambda: [
            *("scan", str(EXAMPLES), "--no-ocr"),
            *index_options(Path(mkdtemp(dir=work))),
        ],
        "scan, the same unchanged": lambda: ["scan", str(EXAMPLES), "--no-ocr", *index],
        "report": lambda: ["report", index[0], f"--out={mkdtemp(dir=work)}/report.html"],
        "find": lambda: ["find", *index, "Jana Dlouhá"],
    }


def two_workers(data: Path, work: Path) -> str:
    drive = Path(mkdtemp(dir=work))
    for language in ("en", "cs", "nl", "sv"):
        (drive / language).mkdir()
        workloads.write(workloads.prose(data, language, DRIVE_WORDS), drive / language)
    one, two = (scan_cost(drive, Path(mkdtemp(dir=work)), count).seconds for count in (1, 2))
    return f"scan of prose: {one:.1f} s, and with two workers {two:.1f} s: {one / two:.2f} times"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    print(*in_python(data), sep="\n")
    with TemporaryDirectory() as work:
        for name, arguments in commands(data, Path(work)).items():
            seconds = median(command_cost(*arguments()).seconds for _ in range(RUNS))
            print(f"{name}: {seconds:.2f} s", flush=True)
        print(two_workers(data, Path(work)))


if __name__ == "__main__":
    main()
