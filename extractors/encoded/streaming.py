"""Finds encoded stretches in text that comes block by block, however many blocks one spans."""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from extractors.blocks import Block
from extractors.encoded import Stretch, stretches
from extractors.limits import MAX_ENCODED_CHARACTERS

SEARCHED_AT_ONCE = 64_000  # characters
UNSETTLED_CHARACTERS = 1_000  # at the end of what has come so far, where a stretch may go on


class Found(NamedTuple):
    stretch: Stretch  # its offsets count the characters of all blocks so far
    block: Block  # in which it starts
    offset: int  # of its start in that block
    is_cut: bool  # at the limit, so the rest of it is not decoded


class StretchSearch:
    """Keeps only the blocks in which a stretch may still be open."""

    def __init__(self) -> None:
        self.settled = 0  # no stretch that is yet to be given starts before this offset
        self._blocks: list[Block] = []
        self._origin = self._length = 0  # of the blocks that are kept
        self._next_search = SEARCHED_AT_ONCE

    def add(self, block: Block) -> list[Found]:
        self._blocks.append(block)
        self._length += len(block.text)
        return self._search(is_last=False) if self._length >= self._next_search else []

    def finish(self) -> list[Found]:
        return self._search(is_last=True)

    def _search(self, *, is_last: bool) -> list[Found]:
        text, origin = "".join(block.text for block in self._blocks), self._origin
        starts = [0, *accumulate(len(block.text) for block in self._blocks)]
        limit = len(text) if is_last else _start_of_line(text, len(text) - UNSETTLED_CHARACTERS)
        found, done = [], self.settled - origin
        for stretch in stretches(text, done):
            is_open = stretch.end > limit
            if is_open and len(text) - stretch.start <= MAX_ENCODED_CHARACTERS:
                limit = min(limit, _start_of_line(text, max(stretch.start - 1, 0)))
                break
            number, done = bisect_right(starts, stretch.start) - 1, stretch.end
            moved = stretch._replace(start=origin + stretch.start, end=origin + stretch.end)
            found.append(
                Found(moved, self._blocks[number], stretch.start - starts[number], is_open)
            )
        self._settle(max(done, limit), starts)
        return found

    def _settle(self, position: int, starts: list[int]) -> None:
        first = max(bisect_right(starts, position - UNSETTLED_CHARACTERS) - 1, 0)
        self.settled = self._origin + position
        self._blocks = self._blocks[first:]
        self._origin, self._length = self._origin + starts[first], starts[-1] - starts[first]
        # Doubling keeps the time for a long stretch linear.
        more = min(max(SEARCHED_AT_ONCE, self._length), MAX_ENCODED_CHARACTERS // 4)
        self._next_search = self._length + more


def _start_of_line(text: str, position: int) -> int:
    """In a long line, the start of a word will do, and in a long word any place."""
    floor = max(position - UNSETTLED_CHARACTERS, 0)
    return text.rfind("\n", floor, position) + 1 or text.rfind(" ", floor, position) + 1 or position
