"""Excel workbooks."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import BinaryIO

from extractors.blocks import PartKind, Place
from extractors.rewriting.copying import Rewritten
from extractors.rewriting.edits import Editor
from extractors.rewriting.gaps import left_out
from extractors.rewriting.office import formulas
from extractors.rewriting.office.cells import Cell, cell_styles, set_cell_text, sheet_cells
from extractors.rewriting.office.editing import edit_copy
from extractors.rewriting.office.kinds import EXCEL_PARTS
from extractors.rewriting.office.names import NAME_PLACES, Names, number_table_styles
from extractors.rewriting.office.parts import Copy, Part
from extractors.rewriting.office.pruning import remove
from extractors.rewriting.passages import Passage, Slot, prose, table, text_in
from extractors.source import Source
from extractors.xml import Element, attribute, local_name

FORMULAS = Place(part=PartKind.FORMULAS, hidden=True)

_WORD = re.compile(r"\w{2,}")

Sheets = dict[Part, dict[str, Cell]]


def write(source: Source, out: BinaryIO, editor: Editor) -> Rewritten:
    copy = Copy(source, EXCEL_PARTS)
    sheets, passages = _read_sheets(copy)
    tables = [(each.root, sheets[part]) for part in sheets for each in copy.related(part, "table")]
    names = Names(copy.main.root, tables)
    number_table_styles([part.root for part in copy.of_kind("styles", "table")])
    found = _own_formulas(copy)
    literals = [literal for formula in found.values() for literal in formulas.literals(formula)]
    passages += prose([[literal] for literal in literals], FORMULAS), *names.passages()

    def label_of(part: Part, link: Element) -> str:
        cell = sheets.get(part, {}).get(link.get("ref", "").partition(":")[0])
        return text_in(cell.line) if cell else ""

    handled = formulas.FORMULA_PLACES | NAME_PLACES
    asides = edit_copy(copy, editor, passages, handled, label_of)
    edited = [cell for cells in sheets.values() for cell in cells.values() if cell.is_edited]
    _follow_cells([*literals, *asides], edited)
    _freeze(copy, _telling_formulas(edited, found))
    if any(renamed := names.rename()):
        for formula in found.values():
            formula.change(formulas.with_new_names(formula.text, renamed))
    copy.save(out)
    ending = None if source.name.lower().endswith(".xlsx") else ".xlsx"
    return Rewritten(ending, tuple(dict.fromkeys(copy.left_out)))


def _read_sheets(copy: Copy) -> tuple[Sheets, list[Passage]]:
    """The table of shared strings ends up empty: it may hold some that no cell shows."""
    shared = [part.root for part in copy.of_kind("sharedStrings")]
    strings = [string for root in shared for string in root.iterfind("{*}si")]
    styles = {}
    for part in copy.of_kind("styles"):
        styles = cell_styles(part.root, copy.main.root)
    listed = {
        copy.parts[copy.main.relations[attribute(sheet, "id")].target]: sheet
        for sheet in copy.main.root.iter("{*}sheet")
        if attribute(sheet, "id")
    }
    sheets, passages = {}, []
    for part in dict.fromkeys([*listed, *copy.of_kind("worksheet")]):
        if (sheet := listed.get(part)) is not None:
            hidden = sheet.get("state", "visible") != "visible"
            part.place = replace(part.place, sheet=sheet.get("name", ""), hidden=hidden)
        sheets[part], rows = sheet_cells(part.root, strings, styles)
        passages.append(table(rows, part.place))
    for root in shared:
        root.clear()
    return sheets, passages


def _own_formulas(copy: Copy) -> dict[Element, Slot]:
    """Those that need another workbook give way to their results."""
    found = dict(each for part in copy.parts.values() for each in formulas.formulas(part.root))
    foreign = [each for each, slot in found.items() if formulas.needs_other_workbook(slot.text)]
    _freeze(copy, [each for each in foreign if local_name(each.getparent()) == "c"])
    for element in foreign:
        found.pop(element).change("#REF!")
    return found


def _follow_cells(slots: Iterable[Slot], edited: Iterable[Cell]) -> None:
    """A filter, a formula or a chart repeats a cell's value without the header that explains it."""
    new = {}
    for cell in edited:
        new[cell.original] = text_in(cell.line)
        if cell.stored:  # a date's serial number, or an identifier without its format
            new.setdefault(cell.stored, cell.element.findtext("{*}v") or text_in(cell.line))
    for slot in slots:
        if len(slot.text) > 1:
            slot.change(new.get(slot.text, slot.text))


def _telling_formulas(edited: Iterable[Cell], found: Mapping[Element, Slot]) -> list[Element]:
    """Those that would work out again what was taken from their result."""
    telling = []
    for cell in edited:
        if (element := cell.element.find("{*}f")) is not None and (formula := found.get(element)):
            gone = set(_WORD.findall(cell.original)) - set(_WORD.findall(text_in(cell.line)))
            written = " ".join(literal.text for literal in formulas.literals(formula))
            if formulas.is_constant(formula.text) or not gone.isdisjoint(_WORD.findall(written)):
                telling.append(element)
    return telling


def _freeze(copy: Copy, elements: list[Element]) -> None:
    """Leave only the results of these formulas, and of the cells that share them."""
    if not elements:
        return
    copy.left_out.append(left_out("a formula, except for its result", FORMULAS))
    frozen = set(elements)
    for part in copy.of_kind("worksheet"):
        own = part.root.findall("{*}sheetData/{*}row/{*}c/{*}f")
        shared = {each.get("si") for each in own if each in frozen} - {None}
        for element in own:
            if element in frozen or element.get("si") in shared:
                cell = element.getparent()
                remove(element)
                if cell is not None and cell.get("t") == "str":
                    set_cell_text(cell, cell.findtext("{*}v") or "")
