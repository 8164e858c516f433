"""Joins names whose parts stand apart, in the cells of a row or in the fields of a form."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from matchers.entities import Entity
from matchers.people.words import is_given_name

LONGEST_GAP = 100  # characters
MOST_PARTS = 4
PARTS_BACK_IN_A_ROW = 2
# Nothing but a separator, or whatever ends in a cell's edge or a field's label.
BETWEEN_PARTS = re.compile(r"\A\W*[,/\n]\W*\Z|[:\t=|;]\W*\Z")


class NamePiece(NamedTuple):
    """Holds a detected name, which may be only a part of one, with its folded words."""

    entity: Entity
    words: list[str]

    @property
    def is_given(self) -> bool:
        return all(len(word) == 1 or is_given_name(word) for word in self.words)

    @property
    def is_part(self) -> bool:
        return len(self.words) == 1 or self.is_given or " " not in self.entity.text


def joined_pieces(
    pieces: Sequence[NamePiece], text: str, offset: int
) -> Iterator[tuple[NamePiece, NamePiece]]:
    """Yield the pairs that may be one name. `text` starts at `offset` of the whole."""
    row: list[NamePiece] = []  # the parts so far on this line
    form: list[NamePiece] = []  # those of a name that has a line for each
    of_person: dict[str, list[NamePiece]] = {}  # those that a record joins, however far apart
    gaps = [
        text[before.entity.end - offset : after.entity.start - offset]
        for before, after in pairwise(pieces)
    ]
    for piece, before, after in zip(pieces, ["\n", *gaps], [*gaps, "\n"], strict=False):
        is_next = len(before) <= LONGEST_GAP and BETWEEN_PARTS.search(before)
        has_own_line = "\n" in before and "\n" in after
        if not is_next or "\n" in before:
            row = []
        if not is_next or not has_own_line or _is_whole(form):
            form = []
        same = of_person.setdefault(piece.entity.person, [])
        for earlier in form or row[-PARTS_BACK_IN_A_ROW:] or same[-PARTS_BACK_IN_A_ROW:]:
            if _completes(earlier, piece) or _completes(piece, earlier):
                yield earlier, piece
        (form if has_own_line else row).append(piece)
        if piece.is_part and " " in piece.entity.person:
            same.append(piece)


def _completes(part: NamePiece, rest: NamePiece) -> bool:
    people = part.entity.person, rest.entity.person
    if people[0] != people[1] and all(" " in each for each in people):  # each has a whole name
        return False
    return part.is_part and (rest.is_part or not any(map(is_given_name, rest.words)))


def _is_whole(parts: list[NamePiece]) -> bool:
    """Tell whether the parts make a whole name, so that the next line starts another person's."""
    if len(parts) == 1:
        return not parts[0].is_part and any(map(is_given_name, parts[0].words))
    return len(parts) >= MOST_PARTS or not all(part.is_given for part in parts)
