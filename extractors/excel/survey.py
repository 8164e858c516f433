"""What calamine does not tell about a sheet: its extent, masks, hidden cells and other text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from extractors.blocks import Block, Place
from extractors.limits import MAX_COLUMNS, MAX_SHEET_CELLS, too_large
from extractors.text.lines import prose_blocks
from extractors.text.stories import story_place

_CODE = re.compile(r'&(?:&|"[^"]*"|K[0-9A-Fa-f+-]{6}|\d{1,2}|[A-Z])')
_PRINTED_CODES = {"&&": "&", "&L": "\n", "&C": "\n", "&R": "\n"}  # left, centre and right


@dataclass(slots=True)
class Survey:
    """Rows and columns are counted from 0."""

    rows: int = 0  # how many, up to the last one with a value; likewise the columns
    columns: int = 0
    masks: dict[int, dict[int, str]] = field(default_factory=dict)  # by row and column
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    asides: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add_cell(self, row: int, column: int, mask: str | None = None) -> None:
        if row >= self.rows:
            self.rows = row + 1
        if column >= self.columns:
            self.columns = column + 1
        if mask:
            self.masks.setdefault(row, {})[column] = mask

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

    def aside_blocks(self, place: Place) -> Iterator[Block]:
        for label, lines in self.asides.items():
            yield from prose_blocks(lines, story_place(place, label))


def check_extent(*surveys: Survey) -> None:
    """Refuse sheets that are too large for calamine to load together."""
    if sum(survey.rows * survey.columns for survey in surveys) > MAX_SHEET_CELLS:
        raise too_large("cells", MAX_SHEET_CELLS)
