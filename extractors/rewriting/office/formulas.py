"""Formulas: the text and the long numbers in them, and the names that they refer to."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from extractors.rewriting.office.slots import attribute_slot, inner_slots, text_slot
from extractors.rewriting.passages import Slot
from extractors.xml import Element

_ELEMENTS = (
    *("f", "formula", "formula1", "formula2", "definedName"),
    *("calculatedColumnFormula", "totalsRowFormula"),
)
FORMULA_PLACES = frozenset({*_ELEMENTS, "hyperlink@location", "cfvo@"})

_STRING = r'"(?:[^"]|"")*"'
_QUOTED_SHEET = r"'(?:[^']|'')*'"
_COLUMN = r"\[(?:[^][']|'.)*\]"
_LITERAL = re.compile(
    rf"{_QUOTED_SHEET}|{_COLUMN}|(?P<text>{_STRING}|(?<![\w.$:])\d{{6,}}(?![\w.:!]))"
)
_TOKEN = re.compile(
    rf"(?P<string>{_STRING})|(?P<sheets>{_QUOTED_SHEET}|[\w.]+(?::[\w.]+)?)!"
    rf"|(?P<column>{_COLUMN})|(?P<name>[\w.\\]+)(?![\w.\\(])"
)
_OTHER_WORKBOOK = re.compile(r"\[\d+\][^][,()]*!|'[^']*\[[^']*\][^']*'!|\[[^]]*\.xl\w+\]")
_REFERENCE = re.compile(r"(?<![\w.])[^\W\d][\w.]*(?![\w.(])")


class Renamed(NamedTuple):
    """New names, by the old ones in lower case."""

    sheets: Mapping[str, str]
    names: Mapping[str, str]
    columns: Mapping[str, str]


def formulas(root: Element) -> Iterator[tuple[Element, Slot]]:
    for element in root.iter(*(f"{{*}}{name}" for name in _ELEMENTS)):
        if element.text and element.text.strip():
            yield element, text_slot(element)
    for link in root.iterfind("{*}hyperlinks/{*}hyperlink[@location]"):
        yield link, attribute_slot(link, "location")
    for threshold in root.iterfind("{*}conditionalFormatting//{*}cfvo[@val]"):
        yield threshold, attribute_slot(threshold, "val")


def literals(formula: Slot) -> Iterator[Slot]:
    """
    >>> [slot.text for slot in literals(Slot('IF(A100000=8001011234,"Jana",12)'))]
    ['8001011234', 'Jana']
    """
    for written in inner_slots(formula, _LITERAL, str):
        yield _unquoted(written)


def _unquoted(written: Slot) -> Slot:
    is_number = written.text.isdigit()

    def write(text: str) -> None:
        written.change(text if is_number and text.isdigit() else _quoted(text, '"'))

    return Slot(written.text if is_number else written.text[1:-1].replace('""', '"'), write)


def needs_other_workbook(formula: str) -> bool:
    return "[" in formula and _OTHER_WORKBOOK.search(re.sub(_STRING, "", formula)) is not None


def is_constant(formula: str) -> bool:
    """
    >>> is_constant("DATE(1984,3,9)"), is_constant('"A"&"B"'), is_constant("A1+1")
    (True, True, False)
    """
    return _REFERENCE.search(re.sub(_STRING, "", formula)) is None


def with_new_names(formula: str, renamed: Renamed) -> str:
    """
    >>> with_new_names('SUM(Jana!A1)&"Jana"', Renamed({"jana": "Eva K"}, {}, {}))
    'SUM(\\'Eva K\\'!A1)&"Jana"'
    """

    def new(token: re.Match[str]) -> str:
        if written := token["sheets"]:
            old = (written[1:-1].replace("''", "'") if written[0] == "'" else written).split(":")
            sheets = [renamed.sheets.get(name.lower(), name) for name in old]
            return token[0] if sheets == old else _quoted(":".join(sheets), "'") + "!"
        if written := token["column"]:
            column = renamed.columns.get(re.sub("'(.)", r"\1", written[1:-1]).lower())
            return "[" + re.sub(r"[][#'@]", r"'\g<0>", column) + "]" if column else written
        return token[0] if token["string"] else renamed.names.get(token[0].lower(), token[0])

    return _TOKEN.sub(new, formula)


def _quoted(text: str, mark: str) -> str:
    return mark + text.replace(mark, 2 * mark) + mark
