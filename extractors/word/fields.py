"""What Word's fields hold beside their results: instructions, and the settings of form fields."""

import re
from collections.abc import Iterator

from extractors.binary import Cursor
from extractors.blocks import PartKind
from extractors.text.links import is_link, link_text
from extractors.text.stories import CHOICES, PROMPTS, Aside

# These only number, format or repeat what stands elsewhere in the document.
_BOOKKEEPING = re.compile(
    r"\s*(PAGE|NUMPAGES|SECTION|SECTIONPAGES|TOC|INDEX|SEQ|(PAGE|NOTE|STYLE)?REF|SYMBOL|SHAPE|EMBED"
    r"|(CREATE|SAVE|PRINT)?DATE|TIME|LISTNUM|MERGEFIELD|DOCPROPERTY|DOCVARIABLE|CONTROL"
    r"|CITATION|BIBLIOGRAPHY)\b",
    re.IGNORECASE,
)
_LINKING = re.compile(r"\s*(HYPERLINK|INCLUDE(TEXT|PICTURE)?|IMPORT|LINK|DDE(AUTO)?|RD)\b", re.I)
_NAME = re.compile(r"\s*[A-Za-z]+\b")
_ARGUMENT = re.compile(
    r'\\[*@#]\s*(?:"[^"]*"|\S+)|\\[lt]\s+"_\w*"|\\\w\b'  # formats, Word's bookmarks, switches
    r'|"(?P<quoted>(?:\\.|[^"])*+)"?|(?P<bare>[^\s"]+)'
)
_ESCAPE = re.compile(r'\\([\\"])')

FORM_FIELD_START = b"\xff\xff\xff\xff"
_FORM_FIELD_HEADER = re.compile(rb"\x44\0{63}(?=\xff{4})")
_TEXT_FIELD, _LIST_FIELD = 0, 2


def field_asides(instruction: str) -> Iterator[Aside]:
    r"""
    >>> def show(instruction):
    ...     return [f"{label}: {text}" for label, text in field_asides(instruction)]
    >>> show(' HYPERLINK "mailto:jana@example.org" \\o "Write to Jana" ')
    ['links: jana@example.org', 'links: Write to Jana']
    >>> show('SET client "Jana Malá"'), show("PAGE \\* Arabic")
    (['field codes: client Jana Malá'], [])
    """
    if _BOOKKEEPING.match(instruction):
        return
    name = _NAME.match(instruction)
    found = _ARGUMENT.finditer(instruction, name.end() if name else 0)
    arguments = [_ESCAPE.sub(r"\1", text) for each in found if (text := each[1] or each[2])]
    if _LINKING.match(instruction):
        yield from ((PartKind.LINKS, link_text(argument)) for argument in arguments)
    elif arguments:
        yield (
            PartKind.FIELD_CODES,
            " ".join(link_text(each) if is_link(each) else each for each in arguments),
        )


def form_fields(data: bytes) -> Iterator[Aside]:
    """Those in a DOC's data stream, where they lie among the pictures."""
    for header in _FORM_FIELD_HEADER.finditer(data):
        yield from form_field_asides(Cursor(data, header.end()))


def form_field_asides(cursor: Cursor) -> Iterator[Aside]:
    """The default, help texts and choices of one form field."""

    def text() -> str:
        return cursor.wide(cursor.u16() + 1)  # a zero ends it

    cursor.take(len(FORM_FIELD_START))
    kind = cursor.u16() & 0x3
    cursor.take(4)  # its greatest length and its size
    text()  # its bookmark
    if kind == _TEXT_FIELD:
        yield PROMPTS, text()
    else:
        cursor.take(2)  # the default choice
    _format, help_text, status_text, _entry_macro, _exit_macro = (text() for _ in range(5))
    yield from ((PROMPTS, help_text), (PROMPTS, status_text))
    if kind == _LIST_FIELD:
        yield from ((CHOICES, choice) for choice in string_table(cursor))


def string_table(cursor: Cursor) -> Iterator[str]:
    _, count, extra_bytes = cursor.u16(), cursor.u16(), cursor.u16()
    for _ in range(count):
        yield cursor.wide(cursor.u16())
        cursor.take(extra_bytes)
