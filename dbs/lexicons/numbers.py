"""The words in which people dictate numbers, from each language's `numbers.toml`."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import Any

from dbs.lexicons.folding import fold
from dbs.lexicons.language import LANGUAGES_FOLDER


@dataclass(frozen=True)
class NumberWords:
    """The words of all languages together, folded."""

    figures: dict[str, str] = field(default_factory=dict)  # from 0 to 99
    repeats: dict[str, int] = field(default_factory=dict)  # how often the next digit is meant
    fillers: set[str] = field(default_factory=set)
    ambiguous: set[str] = field(default_factory=set)

    def add(self, listed: dict[str, Any]) -> None:
        units, tens = _numbered(listed["units"], 0), _numbered(listed["tens"], 2)
        self.figures.update({word: str(number) for word, number in units.items()})
        self.figures.update({word: f"{number}0" for word, number in tens.items()})
        for form, ten, unit in product(listed["compounds"], tens, units):
            if 0 < units[unit] < 10:
                self.figures[form.format(tens=ten, unit=unit)] = f"{tens[ten]}{units[unit]}"
        self.repeats.update(_numbered(listed["repeats"], 2))
        self.fillers.update(fold(listed["fillers"]).split())
        self.ambiguous.update(fold(listed["ambiguous"]).split())


@cache
def number_words() -> NumberWords:
    """
    >>> number_words().figures["vijfenveertig"], number_words().repeats["double"]
    ('45', 2)
    """
    words = NumberWords()
    for path in sorted(LANGUAGES_FOLDER.glob("*/numbers.toml")):
        words.add(tomllib.loads(path.read_text("utf-8")))
    return words


def _numbered(entries: Iterable[str], first: int) -> dict[str, int]:
    return {word: n for n, entry in enumerate(entries, first) for word in fold(entry).split()}
