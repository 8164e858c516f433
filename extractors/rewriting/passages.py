"""Carries edits from blocks back to the runs, cells and words that the blocks were made of.

Making blocks changes only white space and hyphens, so counting all other characters is enough
to find the way back.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import NamedTuple

from extractors.blocks import Block, Place
from extractors.failures import damaged
from extractors.rewriting.edits import Edit, Editor, apply_edits
from extractors.tables.rows import table_blocks
from extractors.text.lines import prose_blocks

_COUNTED = re.compile(r"[^\s\x02-]")
_UNCOUNTED = re.compile(r"[\s\x02-]+")
_BREAK = re.compile(r"[\t\n]")


@dataclass(slots=True)
class Slot:
    """A piece of text that can be changed where it stands."""

    text: str
    write: Callable[[str], object] | None = None

    def change(self, text: str) -> None:
        if text != self.text:
            self.text = text
            if self.write:
                self.write(text)


Line = Sequence[Slot]  # a paragraph or a cell


class Passage(NamedTuple):
    blocks: Sequence[Block]
    slots: Sequence[Slot]  # in the order of the blocks' text


def text_in(line: Line) -> str:
    return "".join(slot.text for slot in line)


def prose(lines: Sequence[Line], place: Place) -> Passage:
    blocks = prose_blocks(map(text_in, lines), place)
    return Passage(list(blocks), [slot for line in lines for slot in line])


def table(rows: Sequence[Sequence[Line]], place: Place) -> Passage:
    blocks = table_blocks(([text_in(cell) for cell in row] for row in rows), place)
    return Passage(list(blocks), [slot for row in rows for cell in row for slot in cell])


def edit_passages(passages: Iterable[Passage], editor: Editor) -> None:
    """
    >>> runs = [Slot("Dear Ja"), Slot("na"), Slot(",")]
    >>> edit_passages([prose([runs], Place())], lambda blocks: [[Edit(5, 9, "Eva")]])
    >>> [run.text for run in runs]
    ['Dear Eva', '', ',']
    """
    passages = list(passages)
    answers = iter(editor([block for passage in passages for block in passage.blocks]))
    for blocks, slots in passages:
        edits = [own for _, own in zip(blocks, islice(answers, len(blocks)), strict=True)]
        if any(edits):
            _check_order(blocks, slots)
            _change(slots, _ranked(blocks, edits))
    next(answers, None)  # lets the editor finish


def _check_order(blocks: Sequence[Block], slots: Sequence[Slot]) -> None:
    """An edit in the wrong place would leave the original standing."""
    shown = "".join(block.text for block in blocks)
    if _UNCOUNTED.sub("", shown) != _UNCOUNTED.sub("", text_in(slots)):
        raise damaged()


def _ranked(blocks: Sequence[Block], answers: Sequence[Sequence[Edit]]) -> Iterator[Edit]:
    """The edits, with offsets in counted characters from the start of the passage."""
    before = 0
    for block, edits in zip(blocks, answers, strict=True):
        counted = _counted(block.text)
        for edit in edits:
            for start, end, text in _by_line(edit, block.text):
                first, last = bisect_left(counted, start), bisect_left(counted, end)
                if first < last:
                    yield Edit(before + first, before + last, text)
        before += len(counted)


def _by_line(edit: Edit, text: str) -> Iterator[Edit]:
    """A replacement with as many lines or cells as the original keeps to them."""
    old, new = _BREAK.split(text[edit.start : edit.end]), _BREAK.split(edit.replacement)
    if len(old) != len(new):
        yield edit._replace(replacement=" ".join(new))
        return
    start = edit.start
    for original, replacement in zip(old, new, strict=True):
        yield Edit(start, start + len(original), replacement)
        start += len(original) + 1


def _change(slots: Sequence[Slot], edits: Iterable[Edit]) -> None:
    """A replacement goes where the original began, and so takes the looks of its first letter."""
    starts = list(accumulate((len(slot.text) for slot in slots), initial=0))
    ranks = list(accumulate((len(_COUNTED.findall(slot.text)) for slot in slots), initial=0))
    counted: dict[int, list[int]] = {}

    def offset(rank: int) -> tuple[int, int]:
        index = bisect_right(ranks, rank) - 1
        if index not in counted:
            counted[index] = _counted(slots[index].text)
        return index, starts[index] + counted[index][rank - ranks[index]]

    own_edits: defaultdict[int, list[Edit]] = defaultdict(list)
    for first_rank, end_rank, replacement in edits:
        (first, start), (last, end) = offset(first_rank), offset(end_rank - 1)
        for index in range(first, last + 1):
            span = max(start - starts[index], 0), end + 1 - starts[index]
            own_edits[index].append(Edit(*span, replacement if index == first else ""))
    for index, own in own_edits.items():
        slots[index].change(apply_edits(slots[index].text, own))


def _counted(text: str) -> list[int]:
    return [match.start() for match in _COUNTED.finditer(text)]
