"""The literals in a formula: its strings, dates and long numbers. Nothing is calculated."""

import re
from functools import lru_cache
from typing import NamedTuple

from extractors.blocks import PartKind
from extractors.text.links import is_link, link_text
from extractors.text.stories import CHOICES, Aside

MIN_DIGITS = 6  # a shorter number identifies nobody

_STRING = r'"(?:[^"]|"")*+"'
_QUOTED_SHEET = r"'(?:[^']|'')*+'"
_BRACKETED = r"\[(?:[^][']|'.)*+\]"
_TOKEN = re.compile(
    rf"{_QUOTED_SHEET}|{_BRACKETED}"
    rf"|(?P<strings>{_STRING}(?:\s*&\s*{_STRING})*)"
    rf"|CONCAT(?:ENATE)?\((?P<joined>{_STRING}(?:\s*[,;]\s*{_STRING})*)\)"
    r"|\bDATE\((?P<year>\d{4})[,;] ?(?P<month>\d\d?)[,;] ?(?P<day>\d\d?)\)"
    rf"|(?<![\w.$:])(?P<number>\d{{{MIN_DIGITS},}}+(?![\w.:!])|^\d+$)"
)
_MAY_HAVE_LITERAL = re.compile(rf'"|DATE|\d{{{MIN_DIGITS}}}|(?:^|=)\d+$')
_START = re.compile(r"\s*(?:\w*:?=)?\s*")  # OpenDocument names the formula's language first
_LIST_SEPARATOR = re.compile(r"[,\0](?! )|; ")
_ALPHANUMERIC = re.compile(r"[^\W_]")
_SMALL_NUMBER = re.compile(r"-?\d{1,3}(\.\d+)?")


class Formula(NamedTuple):
    literals: tuple[str, ...] = ()
    is_constant: bool = False  # it is one literal, and nothing else

    def in_cell(self, result: str | None) -> tuple[str, str]:
        """The text of its cell, and a line of the literals which that text does not show.

        Programs that write formulas without calculating them store no result, or "" or 0.

        >>> formula = parse_formula('IF(A1,"Jana","Eva")')
        >>> formula.in_cell("Eva"), formula.in_cell(None)
        (('Eva', 'Jana'), ('Jana; Eva', ''))
        """
        if self.literals and (result is None or (self.is_constant and result in ("", "0"))):
            return literal_line(self.literals), ""
        shown = result or ""
        return shown, literal_line(tuple(each for each in self.literals if each not in shown))


def parse_formula(text: str) -> Formula:
    """
    >>> parse_formula('IF(A100000=8001011234,"Jana "&"Malá",DATE(1984,3,9)+12)')
    Formula(literals=('8001011234', 'Jana Malá', '1984-03-09'), is_constant=False)
    >>> parse_formula('of:="111222333"')
    Formula(literals=('111222333',), is_constant=True)
    """
    if not _MAY_HAVE_LITERAL.search(text):
        return Formula()
    text = _START.sub("", text, count=1).rstrip()
    tokens = [token for token in _TOKEN.finditer(text) if token.lastgroup]
    return Formula(tuple(map(_literal, tokens)), bool(tokens) and tokens[0][0] == text)


@lru_cache(maxsize=256)  # a column repeats its formula
def literal_line(literals: tuple[str, ...]) -> str:
    """
    >>> literal_line(("Jana", "", ", ", "mailto:jana@example.org", "Jana"))
    'Jana; jana@example.org'
    """
    texts = filter(_ALPHANUMERIC.search, dict.fromkeys(literals))
    return "; ".join(link_text(text) if is_link(text) else text for text in texts)


def choices(formula: Formula) -> Aside:
    """Those of a validation. A list that was typed in is one string, with commas between them.

    >>> choices(parse_formula('"Jana,Eva"'))
    ('choices', 'Jana\\nEva')
    """
    return CHOICES, _LIST_SEPARATOR.sub("\n", _unseen_line(formula))


def unshown(formula: Formula) -> Aside:
    """A formula that has no cell of its own, and so shows nothing."""
    return PartKind.FORMULAS, _unseen_line(formula)


def defined_name(name: str, formula: Formula) -> Aside:
    """Most only name a range, and so have no text."""
    line = _unseen_line(formula)
    return PartKind.DEFINED_NAMES, f"{name}: {line}" if line else ""


def iso_date(year: str, month: str, day: str) -> str:
    return f"{year}-{month:0>2}-{day:0>2}"


def _unseen_line(formula: Formula) -> str:
    """Outside a cell, a formula that is one small number is a limit or a setting."""
    line = literal_line(formula.literals)
    return "" if _SMALL_NUMBER.fullmatch(line) else line


def _literal(token: re.Match[str]) -> str:
    if strings := token["strings"] or token["joined"]:
        return "".join(each[1:-1].replace('""', '"') for each in re.findall(_STRING, strings))
    return token["number"] or iso_date(token["year"], token["month"], token["day"])
