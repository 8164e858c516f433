"""Data frames as pandas and R print them: an unnamed index, and columns aligned to the right."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

SLACK = 3  # spaces with which rows are padded to the length of a header's backslash

# A header that leaves room for the index, and the rows under it. A wide frame is printed in parts,
# and the header of each but the last ends in a backslash.
_PRINTED = re.compile(r"^( ++\S.*\n)((?:\S.*\n)+)\n?", re.MULTILINE)
_WORD_END = re.compile(r"(?<=\S)(?= |$)")


class Frame(NamedTuple):
    names: list[str]
    rows: list[list[str]]


def split_frames(text: str) -> Iterator[str | Frame]:
    """Yield the frames in a program's output, and the text around them.

    >>> _, frame = split_frames("2 rows\\n       name  age\\n0  Eva Lind   41\\n1     Bo Ek    7")
    >>> frame.names, frame.rows
    (['', 'name', 'age'], [['0', 'Eva Lind', '41'], ['1', 'Bo Ek', '7']])
    """
    parts: list[str | Frame] = []
    text, done, goes_on = text.rstrip() + "\n", 0, False
    for printed in _PRINTED.finditer(text):
        header = printed[1].rstrip("\\ \n")
        lines = _rows_under(header, printed[2].splitlines(keepends=True))
        if not (frame := _frame(header, lines)):
            continue
        if (before := text[done : printed.start()]).strip():
            parts.append(before)
        elif goes_on and isinstance(left := parts[-1], Frame) and len(left.rows) == len(lines):
            parts.pop()
            rows = [one + other[1:] for one, other in zip(left.rows, frame.rows, strict=True)]
            frame = Frame(left.names + frame.names[1:], rows)
        parts.append(frame)
        done, goes_on = printed.end(1) + sum(map(len, lines)), "\\" in printed[1][len(header) :]
    yield from parts
    if text[done:].strip():
        yield text[done:]


def _rows_under(header: str, lines: list[str]) -> list[str]:
    """Keep the lines up to the first that does not end where the header does."""
    for count, line in enumerate(lines):
        if abs(len(line.rstrip("\n")) - len(header)) > SLACK or line[len(header) :].strip():
            return lines[:count]
    return lines


def _frame(header: str, lines: Sequence[str]) -> Frame | None:
    gaps = {
        column
        for column in range(len(header) + 1)
        if all(not line[column : column + 1].strip() for line in (header, *lines))
    }
    ends = [end.start() for end in _WORD_END.finditer(header) if end.start() in gaps]
    cuts = [0, min(gaps), *ends]
    if not lines or not ends or cuts[1] >= ends[0]:
        return None
    names, *rows = ([line[a:b].strip() for a, b in pairwise(cuts)] for line in (header, *lines))
    return Frame(names, rows)
