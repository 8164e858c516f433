"""Damaged and outsize files, read in a process of its own with a cap on memory and time.

    python -m tests.extractors.damage FOLDER

Prints a line of JSON for each file: its name, the length of its text and its gaps' statuses.
"""

import json
import random
import resource
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

from extractors import Block, extract

MAX_MEMORY_BYTES = 1500 << 20
MAX_CPU_SECONDS = 120


def sample_formats() -> list[str]:
    samples = Path(__file__).with_name("samples").glob("[!_]*.py")
    return sorted(path.stem for path in samples)


@cache
def sample_file(format: str, text: str) -> bytes:
    return import_module(f"tests.extractors.samples.{format}").sample(text)


def corrupted(data: bytes, chance: random.Random) -> bytes:
    damaged = bytearray(data)
    for _ in range(chance.randint(1, 6)):
        damaged[chance.randrange(len(data))] = chance.randrange(256)
    return bytes(damaged)


def _report(path: Path) -> None:
    print(path.name, file=sys.stderr, flush=True)  # tells which file a crash came from
    characters, statuses = 0, set()
    with path.open("rb") as file:
        for item in extract(file, path.name).items:
            if isinstance(item, Block):
                characters += len(item.text)
                item.text.encode()
            else:
                statuses.add(item.status)
    print(json.dumps([path.name, characters, sorted(statuses)]))


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))
    for each in sorted(Path(sys.argv[1]).iterdir()):
        _report(each)
