"""The text properties of an item that have no label of ours, such as a form's own fields."""

import re
from collections.abc import Iterator

from extractors.blocks import Block, PartKind, Place
from extractors.mapi.properties import FIRST_NAMED, LABELS, NAMED, TIME, Properties
from extractors.text.lines import prose_blocks

OTHER_FIELDS = Place(part=PartKind.OTHER_FIELDS, hidden=True)

_READ_ELSEWHERE = frozenset({0x007D, 0x1000, 0x1013, 0x3FD9})  # headers, bodies, a body's opening
_BOOKKEEPING = frozenset(
    {0x001A, 0x004B, 0x0E05, 0x10F3, 0x6707}  # classes and paths
    | {0x1015, 0x1035, 0x1039, 0x1042, 0x1046, 0x4034, 0x4035}  # IDs
    | {0x1043, 0x1044, 0x1045}  # a mailing list's links
    | {NAMED | 0x8554, NAMED | 0x8581}  # Outlook's version, and an account's number
)
_ROUTING = re.compile(
    r"(?i)smtp|ex|fax|/o=.*|ip[mf]\..*|\d{8}\x01.*|\{?[\da-f-]{32,}\}?", re.DOTALL
)
_WORD = re.compile(r"\w+")


def read_other_fields(item: Properties, shown: str) -> Iterator[Block]:
    """Outlook keeps a name in many forms, so only a value with a word not yet `shown` counts."""
    known = set(_WORD.findall(shown.lower()))
    lines = []
    for number, (kind, _) in item.values.items():
        if kind != TIME and _is_other(number):
            for text in item.texts(number):
                words = set(_WORD.findall(text.lower()))
                if not words <= known and not _ROUTING.fullmatch(text):
                    known |= words
                    lines.append(text)
    return prose_blocks(lines, OTHER_FIELDS)


def _is_other(number: int) -> bool:
    is_programs_own = FIRST_NAMED <= number < NAMED  # mostly the headers that servers add
    return not is_programs_own and not any(
        number in each for each in (LABELS, _READ_ELSEWHERE, _BOOKKEEPING)
    )
