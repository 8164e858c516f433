"""The names of a workbook's sheets, ranges, tables and columns, which must stay valid and apart."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from string import digits

from extractors.blocks import PartKind, Place
from extractors.rewriting.office.cells import Cell, set_cell_text
from extractors.rewriting.office.formulas import Renamed
from extractors.rewriting.passages import Passage, Slot, prose, text_in
from extractors.spots import column_index, column_letters
from extractors.xml import Element

NAME_PLACES = frozenset(
    {"sheet@name", "definedName@name", "table@name", "table@displayName", "tableColumn@name"}
)
MAX_SHEET_NAME = 31

_NOT_IN_SHEET_NAME = re.compile(r"[][:*?/\\]|^'|'$")
_WORD_JOINT = re.compile(r"_|(?<=[^\W\d_])\.")
_BUILT_IN = "_xlnm."

Table = tuple[Element, Mapping[str, Cell]]  # with the cells of its sheet


class Names:
    def __init__(self, workbook: Element, tables: Sequence[Table]) -> None:
        self._tables = tables
        self._sheets = {sheet: Slot(sheet.get("name", "")) for sheet in workbook.iter("{*}sheet")}
        defined = [(each, "name") for each in workbook.iter("{*}definedName")]
        of_tables = [(table, key) for table, _ in tables for key in ("name", "displayName")]
        self._uses = [
            (element, key)
            for element, key in defined + of_tables
            if not element.get(key, _BUILT_IN).startswith(_BUILT_IN)
        ]
        names = (element.get(key, "") for element, key in self._uses)
        self._names = {name: Slot(_as_words(name)) for name in names}

    def passages(self) -> list[Passage]:
        return [
            prose([[slot] for slot in self._sheets.values()], Place(part=PartKind.SHEET_NAMES)),
            prose([[slot] for slot in self._names.values()], Place(part="names", hidden=True)),
        ]

    def rename(self) -> Renamed:
        return Renamed(self._rename_sheets(), self._rename_ranges(), self._rename_columns())

    def _rename_sheets(self) -> dict[str, str]:
        edited = {s: slot.text for s, slot in self._sheets.items() if slot.text != s.get("name")}
        taken = {slot.text.lower() for sheet, slot in self._sheets.items() if sheet not in edited}
        renamed = {}
        for sheet, text in edited.items():
            valid = _NOT_IN_SHEET_NAME.sub("_", text[:MAX_SHEET_NAME]).strip() or "Sheet"
            new = renamed[sheet.get("name", "").lower()] = _unique(valid, taken, MAX_SHEET_NAME)
            sheet.set("name", new)
        return renamed

    def _rename_ranges(self) -> dict[str, str]:
        taken = {name.lower() for name in self._names}
        free = (name for number in count(1) if (name := f"Name_{number}").lower() not in taken)
        edited = (name for name, slot in self._names.items() if slot.text != _as_words(name))
        renamed = {name.lower(): next(free) for name in edited}
        for element, key in self._uses:
            name = element.get(key, "")
            element.set(key, renamed.get(name.lower(), name))
        return renamed

    def _rename_columns(self) -> dict[str, str]:
        """Excel takes a table for damaged unless each column is named as the cell that heads it."""
        renamed = {}
        for table, cells in self._tables:
            columns = list(table.iter("{*}tableColumn"))
            taken = {column.get("name", "").lower() for column in columns}
            for column, address in zip(columns, _header_addresses(table), strict=False):
                cell = None if table.get("headerRowCount") == "0" else cells.get(address)
                if cell is None or cell.is_edited:
                    text = text_in(cell.line).strip() if cell else ""
                    new = _unique(text or "Column", taken, 255)
                    renamed[column.get("name", "").lower()] = new
                    column.set("name", new)
                    if cell:
                        set_cell_text(cell.element, new)
        return renamed


def _as_words(name: str) -> str:
    """
    >>> _as_words("pay_JanaDlouhá")
    'pay Jana Dlouhá'
    """
    pairs = zip(f" {name}", name, strict=False)
    spaced = "".join(" " * (last.islower() and this.isupper()) + this for last, this in pairs)
    return _WORD_JOINT.sub(" ", spaced)


def _header_addresses(table: Element) -> Iterable[str]:
    corner = table.get("ref", "A1").partition(":")[0]
    letters = corner.rstrip(digits)
    return (
        column_letters(index) + corner[len(letters) :] for index in count(column_index(letters))
    )


def _unique(name: str, taken: set[str], limit: int) -> str:
    new, numbers = name[:limit], count(2)
    while new.lower() in taken:
        suffix = f" {next(numbers)}"
        new = name[: limit - len(suffix)] + suffix
    taken.add(new.lower())
    return new


def number_table_styles(roots: Sequence[Element]) -> None:
    """Those that the user made and named."""
    styles = [style for root in roots for style in root.iterfind("{*}tableStyles/{*}tableStyle")]
    numbered = {style.get("name"): f"Table Style {n}" for n, style in enumerate(styles, 1)}
    uses = (
        use
        for root in roots
        for use in root.findall("{*}tableStyleInfo") + root.findall("{*}tableStyles")
    )
    for element in (*styles, *uses):
        for key in ("name", "defaultTableStyle", "defaultPivotStyle"):
            if element.get(key, "") in numbered:
                element.set(key, numbered[element.get(key)])
