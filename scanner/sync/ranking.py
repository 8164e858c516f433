"""Guesses, from a listing alone, what a file costs to read and how soon it should be read."""

import math
import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from dbs.index.records import exposure_of
from extractors import ending_of
from scanner.sources.audience import Exposure
from scanner.sources.paths import folder_of, name_of, parents
from scanner.sources.protocol import Access, Entry

SECONDS_A_FILE = 0.002
QUICK_SECONDS = 0.25  # a file that takes less is not put off for its size
BY_EXPOSURE: dict[str, int] = {Exposure.EVERYONE: 2, Exposure.OWNER: -2}
INNER_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")
LETTERS = re.compile(r"[a-z]+")
LONGEST_PART = 15
SHORTEST_INNER_PART = 5  # letters; a shorter one must start its word


class _Type(NamedTuple):
    weight: int
    bytes_a_second: int


def rank_of(entry: Entry, access: Access | None = None) -> int:
    """Rank a file by its odds of being sensitive and exposed, for each second that it takes.

    >>> names = ["/it/film.mp4", "/it/notes.txt", "/Mzdy/notes.txt", "/HR/StaffSalaries2026.xlsx"]
    >>> sorted(names, key=lambda path: rank_of(Entry(path, size=9_000))) == names
    True
    """
    name = name_of(entry.path)
    odds = _type_of(name).weight + _weight_of_name(name) + _weight_of_folder(folder_of(entry.path))
    exposure = BY_EXPOSURE.get(exposure_of(access.audience), 0) if access else 0
    # A larger file is also likelier to hold something, so its time counts only by half.
    return odds + exposure - int(math.log2(1 + guess_seconds(entry) / QUICK_SECONDS) / 2)


def guess_seconds(entry: Entry) -> float:
    """Guess how long a file takes without OCR. Only the ratio between two guesses means much."""
    return SECONDS_A_FILE + entry.size / _type_of(name_of(entry.path)).bytes_a_second


def _type_of(name: str) -> _Type:
    return _types().get(ending_of(name)) or _types()[""]


@lru_cache(1_000)
def _weight_of_folder(folder: str) -> int:
    return sum(_weight_of_name(name_of(each)) for each in (folder, *parents(folder)))


def _weight_of_name(name: str) -> int:
    from dbs.lexicons import fold  # it brings NumPy, which a scan with nothing to read does without

    words = LETTERS.findall(fold(INNER_CAPITAL.sub(" ", name)))
    return sum(frozenset[int]().union(*map(_weights_of_word, words)))  # each weight counts once


@lru_cache(10_000)
def _weights_of_word(word: str) -> frozenset[int]:
    hints, size = _hints(), len(word)
    starts = (word[:end] for end in range(1, size + 1))
    inner = (
        word[start:end]
        for start in range(1, size)
        for end in range(start + SHORTEST_INNER_PART, min(size, start + LONGEST_PART) + 1)
    )
    keys = (word, *(f"{part}*" for part in (*starts, *inner)))
    return frozenset(hints[key] for key in keys if key in hints)


@cache
def _types() -> dict[str, _Type]:
    return {
        ending: _Type(table["weight"], table["speed"] * 1_000)
        for table in _tables("file_types.toml")
        for ending in table["endings"].split() or [""]
    }


@cache
def _hints() -> dict[str, int]:
    return {
        word: table["weight"]
        for table in _tables("name_hints.toml")
        for language in table.keys() - {"weight"}
        for word in table[language].split()
    }


def _tables(name: str) -> list[dict[str, Any]]:
    return list(tomllib.loads(Path(__file__).with_name(name).read_text("utf-8")).values())
