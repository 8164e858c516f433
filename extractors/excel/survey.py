"""What a sheet has besides its values: its extent, masks, hidden cells and other text."""

import re
import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from extractors.blocks import Block, Gap, PartKind, Place
from extractors.excel.compaction import Compaction
from extractors.excel.formulas import Formula
from extractors.failures import UnreadableError, damaged
from extractors.limits import MAX_COLUMNS, MAX_SHEET_CELLS, too_large
from extractors.text.lines import prose_blocks
from extractors.text.stories import Aside, aside_blocks, story_place

_CODE = re.compile(r'&(?:&|"[^"]*"|K[0-9A-Fa-f+-]{6}|\d{1,2}|[A-Z])')
_PRINTED_CODES = {"&&": "&", "&L": "\n", "&C": "\n", "&R": "\n"}  # left, centre and right
# A sheet is sparse if its rectangle is this large, and this many times larger than its cells.
_SPARSE_AREA, _SPARSE_RATIO = 250_000, 20


@dataclass(slots=True)
class Survey:
    """Rows and columns are counted from 0."""

    rows: int = 0  # how many, up to the last one with a value; likewise the columns
    columns: int = 0
    cells: int = 0
    compaction: Compaction | None = None  # if calamine was given the cells moved together
    masks: dict[int, dict[int, str]] = field(default_factory=dict)  # by row and column
    uncalculated: dict[int, dict[int, str]] = field(default_factory=dict)  # likewise
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    asides: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    unseen: dict[Aside, None] = field(default_factory=dict)  # once, however many cells have it
    gap: Gap | None = None  # among the unseen

    @property
    def is_sparse(self) -> bool:
        most = min(max(_SPARSE_AREA, _SPARSE_RATIO * self.cells), MAX_SHEET_CELLS)
        return self.rows * self.columns > most

    def add_cell(self, row: int, column: int, mask: str | None = None) -> None:
        self.cells += 1
        if row >= self.rows:
            self.rows = row + 1
        if column >= self.columns:
            self.columns = column + 1
        if mask:
            self.masks.setdefault(row, {})[column] = mask

    def add_formula(self, row: int, column: int, formula: Formula, result: str | None) -> None:
        """`result` is None if none is stored."""
        text, unshown = formula.in_cell(result)
        if text and text != result:
            self.uncalculated.setdefault(row, {})[column] = text
        self.unseen[PartKind.FORMULAS, unshown] = None

    def add_unseen(self, asides: Iterable[Aside]) -> None:
        try:
            self.unseen.update((aside, None) for aside in asides)
        except (UnreadableError, struct.error, IndexError) as error:
            self.add_failure(error)

    def add_failure(self, error: Exception) -> None:
        """A formula or link that cannot be read leaves a gap, and the cells are still read."""
        known = error if isinstance(error, UnreadableError) else damaged()
        self.gap = Gap(known.status, known.reason)

    def hide_columns(self, first: int, last: int) -> None:
        self.hidden_columns.update(range(max(first, 0), min(last + 1, MAX_COLUMNS)))

    def add_margin(self, label: str, coded: str) -> None:
        """
        >>> survey = Survey()
        >>> survey.add_margin("footer", '&L&"Arial,Bold"&12Smith && Co&RPage &P')
        >>> survey.asides["footer"]
        ['\\nSmith & Co\\nPage ']
        """
        self.asides[label].append(_CODE.sub(lambda code: _PRINTED_CODES.get(code[0], ""), coded))

    def aside_blocks(self, place: Place) -> Iterator[Block | Gap]:
        for label, lines in self.asides.items():
            yield from prose_blocks(lines, story_place(place, label))
        yield from aside_blocks(self.unseen, place)
        if self.gap:
            yield replace(self.gap, place=place)


def check_extent(*surveys: Survey) -> None:
    """Refuse sheets that are too large for calamine to load together."""
    sizes = (each.cells if each.is_sparse else each.rows * each.columns for each in surveys)
    if sum(sizes) > MAX_SHEET_CELLS:
        raise too_large("cells", MAX_SHEET_CELLS)
