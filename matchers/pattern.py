"""The patterns' column: regular expressions with checksums."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import re2

from matchers.marks import Marker
from matchers.words import Words

DIGITS_JOINED = re.compile(rb"\d[./-]\d")
EXPORTED_AS_FLOAT = re.compile(rb"\.0(?![\d.])")
LAST_GROUP = re.compile(rb"\s+\S+$")


@dataclass(frozen=True, eq=False, repr=False)
class Pattern(Marker):
    """An RE2 expression over a text's ASCII skeleton. A group that matches is the value."""

    name: str
    expression: str
    is_valid: Callable[[str], object] = bool
    greedy: bool = False  # it may run on into the next word: then try it without its last groups

    def values(self, words: Words) -> Iterator[slice]:
        return (words.within(start, end) for start, end in self.find(words.skeleton))

    def accepts(self, value: str) -> bool:
        """Whether a text is one valid value and no more."""
        return (0, len(value)) in self.find(value.encode())

    def find(self, skeleton: bytes) -> Iterator[tuple[int, int]]:
        """The character ranges of the valid values."""
        verdicts: dict[bytes, object] = {}  # a table repeats its values, and checksums are slow
        for found in self.compiled.finditer(skeleton):
            start, end = found.span(found.lastindex or 0)
            while end > start:
                value = skeleton[start:end]
                if value not in verdicts:
                    verdicts[value] = self.is_valid(value.decode())
                if verdicts[value] and not _is_part_of_number(skeleton, start, end):
                    yield start, end
                    break
                last_group = LAST_GROUP.search(value) if self.greedy else None
                end = start + last_group.start() if last_group else start

    @cached_property
    def compiled(self) -> Any:
        options = re2.Options()
        options.log_errors = False
        return re2.compile(self.expression.encode(), options)


@dataclass(frozen=True, eq=False, repr=False)
class CuedPatterns(Marker):
    """Many patterns, each with a cue: a short expression that a text must have, in any case.

    One pass looks for all the cues, and a pattern is compiled and run only where its own is met.
    """

    name: str
    patterns: Mapping[str, Sequence[Pattern]]  # by cue

    def values(self, words: Words) -> Iterator[slice]:
        """Of values that overlap, the first and longest is kept."""
        groups, met = list(self.patterns.values()), self._cues.Match(words.skeleton) or ()
        cued = (pattern for number in met for pattern in groups[number])
        found, free = [value for pattern in cued for value in pattern.values(words)], 0
        for value in sorted(found, key=lambda each: (each.start, -each.stop)):
            if value.start >= free:
                free = value.stop
                yield value

    @cached_property
    def _cues(self) -> Any:
        cues = re2.Set.SearchSet()
        for cue in self.patterns:
            cues.Add(f"(?im){cue}".encode())
        cues.Compile()
        return cues


def _is_part_of_number(skeleton: bytes, start: int, end: int) -> bool:
    """Whether digits run on past either end, as in 0.123456782 or 123456782-01."""
    runs_back = DIGITS_JOINED.fullmatch(skeleton, max(0, start - 2), start + 1)
    runs_on = DIGITS_JOINED.match(skeleton, end - 1) and not EXPORTED_AS_FLOAT.match(skeleton, end)
    return bool(runs_back or runs_on)
