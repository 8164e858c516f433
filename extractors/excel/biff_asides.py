"""The records of an XLS that hold unseen text: links, validations, names and shared formulas."""

import re
from collections.abc import Callable, Iterator

from extractors.binary import Cursor, string, u16
from extractors.blocks import PartKind
from extractors.excel.biff_values import Version
from extractors.excel.formulas import choices, defined_name, unshown
from extractors.ole.hyperlinks import hyperlink_text
from extractors.text.stories import PROMPTS, Aside

_LONGEST_PATH = 255  # a greater length marks the workbook itself, or an add-in
_PATH_CODES = re.compile(r"[\x01-\x08]+")  # for a drive, a folder and the like


def _link(body: bytes, _: Version) -> Iterator[Aside]:
    yield PartKind.LINKS, hyperlink_text(body[8:])


def _tooltip(body: bytes, _: Version) -> Iterator[Aside]:
    yield PROMPTS, string(body[10:])


def _linked_workbook(body: bytes, version: Version) -> Iterator[Aside]:
    if u16(body, 2) <= _LONGEST_PATH:
        yield PartKind.LINKS, _PATH_CODES.sub("/", version.string(Cursor(body, 2))).lstrip("/")


def _validation(body: bytes, version: Version) -> Iterator[Aside]:
    cursor = Cursor(body, 4)
    for _ in ("prompt title", "error title", "prompt", "error"):
        yield PROMPTS, version.characters(cursor, cursor.u16())
    for _ in ("first formula", "second formula"):
        size, _unused = cursor.u16(), cursor.u16()
        yield choices(version.formula(Cursor(cursor.take(size)), size))


def _condition(body: bytes, version: Version) -> Iterator[Aside]:
    """Its two formulas end the record."""
    size = u16(body, 2) + u16(body, 4)
    yield unshown(version.formula(Cursor(body, len(body) - size), size))


def _shared_formula(body: bytes, version: Version) -> Iterator[Aside]:
    cursor = Cursor(body, 8)
    yield unshown(version.formula(cursor, cursor.u16()))


def _array_formula(body: bytes, version: Version) -> Iterator[Aside]:
    return _shared_formula(body[4:], version)


def _name(body: bytes, version: Version) -> Iterator[Aside]:
    cursor = Cursor(body, 14)
    name = version.characters(cursor, body[3])
    yield defined_name(name, version.formula(cursor, u16(body, 4)))


def _name_comment(body: bytes, version: Version) -> Iterator[Aside]:
    cursor = Cursor(body, 16)
    version.characters(cursor, u16(body, 12))
    yield PROMPTS, version.characters(cursor, u16(body, 14))


# By the type of the record.
ASIDE_READERS: dict[int, Callable[[bytes, Version], Iterator[Aside]]] = {
    0x018: _name,
    0x1AE: _linked_workbook,
    0x1B1: _condition,
    0x1B8: _link,
    0x1BE: _validation,
    0x221: _array_formula,
    0x4BC: _shared_formula,
    0x800: _tooltip,
    0x894: _name_comment,
}
