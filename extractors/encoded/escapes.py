"""Finds text in which escapes or folded lines break up words and numbers, and restores it."""

import binascii
import html
import json
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from extractors.encoded.content import Stretch, is_document
from extractors.text.decoding import without_surrogates
from extractors.text.links import with_fields_apart

CONTEXT_CHARACTERS = 300
MAX_SIGNS = 1000  # in one stretch, so that an endless line is not held whole

_BACKSLASH_ESCAPE = re.compile(
    rb"(?P<unicode>(?:\\u[0-9a-fA-F]{4})++)|\\x(?P<hex>[0-9a-fA-F]{2})|\\(?P<octal>[0-3][0-7]{2})"
    rb"|\\(?P<sign>[nrt/\\\"',;])"
)
_NAMED_SIGNS = {b"n": b"\n", b"r": b"\r", b"t": b"\t"}
_QUOTED_FILE = re.compile(  # Python's bytes, or a string that opens as the commonest files do
    r"""(["'])((?:(?<=\bb["'])|%PDF-\d|PK(?:\\x03|\\003|\x03)|\\x89PNG|\\x(?:ff\\xd8|1f\\x8b|d0\\xcf))"""
    r"""(?:[^"'\\]++|\\.|(?!\1)["'])*+)""",
    re.DOTALL,
)
_WIDE_PERCENTS = re.compile(r"(?:%u[0-9A-Fa-f]{4})++")  # from JavaScript's escape()
_FOLD = re.compile(r"\r?\n[ \t]")
_ENCODED_WORD = r"=\?[\w-]{1,20}\?[bBqQ]\?[^\s?]++\?="


class Escaping(NamedTuple):
    """A way of escaping. `sign` shows that it is in use, and `reach` how far it goes from there."""

    name: str
    sign: re.Pattern[str]
    reach: re.Pattern[str]
    context: int  # characters of the line before the sign that tell what a value is and whose
    undo: Callable[[str], bytes]


def escaped(escaping: Escaping, text: str, start: int, end: int) -> Iterator[Stretch]:
    while sign := escaping.sign.search(text, start, end):
        first = _start_of_context(text, start, sign.start(), escaping.context)
        start = (escaping.reach.match(text, sign.start(), end) or sign).end()
        written = text[first:start]
        if (data := escaping.undo(written)) != written.encode():
            yield Stretch(first, start, escaping.name, data)


def quoted_files(text: str, start: int, end: int) -> Iterator[Stretch]:
    """Find a file's bytes in a string, as a program's log or a database's dump may hold them."""
    for match in _QUOTED_FILE.finditer(text, start, end):
        if is_document(data := _without_backslashes(match[2])):
            yield Stretch(*match.span(2), "backslash", data)


def _start_of_context(text: str, floor: int, sign: int, context: int) -> int:
    """Go back within the line, and then to the start of a word, so that no value is cut."""
    floor = max(floor, text.rfind("\n", floor, sign) + 1)
    limit = max(floor, sign - context)
    return max(floor, *(text.rfind(space, floor, limit) + 1 for space in ' \t"'))


def _without_backslashes(text: str) -> bytes:
    return _BACKSLASH_ESCAPE.sub(_unescaped, text.encode())


def _unescaped(escape: re.Match[bytes]) -> bytes:
    match escape.lastgroup:
        case "unicode":
            return without_surrogates(json.loads(b'"%s"' % escape[0])).encode()
        case "hex":
            return binascii.a2b_hex(escape["hex"])
        case "octal":
            return bytes([int(escape["octal"], 8)])
        case _:
            return _NAMED_SIGNS.get(escape["sign"], escape["sign"])


def _without_percents(text: str) -> bytes:
    text = _WIDE_PERCENTS.sub(
        lambda signs: _without_backslashes(signs[0].replace("%", "\\")).decode(), text
    )
    return unquote_to_bytes(with_fields_apart(text))


def _without_encoded_words(text: str) -> bytes:
    from email.policy import default

    return without_surrogates(str(default.header_fetch_parse("subject", text))).encode()


def _escaping(name: str, sign: str, context: int, undo: Callable[[str], bytes]) -> Escaping:
    between = f".{{0,{context}}}"
    reach = rf'(?:{between}?(?:{sign})){{1,{MAX_SIGNS}}}+{between}[^\s"]*+'
    return Escaping(name, re.compile(sign), re.compile(reach), context, undo)


# Calendars and directory exports fold a property at about 75 characters, even within a word.
_FOLDED_LINE = re.compile(
    r"(?m)^(?:[A-Z][A-Z0-9-]{1,40}+[;:]\S.{20,77}+|(?=.{70})[a-z][\w;-]{1,40}+::? .{1,77}+)"
    r"(?:\n(?: (?!\s\s)|\t(?!\s)).{1,78}+$)++"
)

# Each sign starts with a fixed character, which `re` finds fast, and looks back from there.
ESCAPINGS = (
    Escaping(
        "folded line",
        _FOLDED_LINE,
        _FOLDED_LINE,
        0,
        lambda text: _without_backslashes(_FOLD.sub("", text)),
    ),
    _escaping("encoded word", _ENCODED_WORD, CONTEXT_CHARACTERS, _without_encoded_words),
    _escaping(
        "quoted-printable",
        r"=(?:[C-E][0-9A-F](?:=\r?\n)?=[89AB][0-9A-F]|(?<=[a-z]=)[C-F][0-9A-F](?=[a-z])"
        r"|(?<=[^\n]{70}=)(?<![\w+/=]{24})(?<![=\s]=)\r?\n|(?<=[^\n]{70} =)\r?\n(?=\w))",
        CONTEXT_CHARACTERS,
        lambda text: binascii.a2b_qp(text.encode()),
    ),
    _escaping(
        "backslash",
        # A lone "\n" or "\t" before a small letter is more often in a path or in TeX.
        r"\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}(?![0-9a-fA-F]{16})|3[0-7]{2}\\2[0-7]{2}|/(?=\w)|\":"
        r"|(?<=\w\\)[,;](?= ?\w)|(?:r\\n|[nrt])(?=[A-Z\d+]|[\w.-]{1,40}+ ?[:=@])"
        r"|(?:r\\n|(?<=[.,!?]\\)n)(?=\w))",
        CONTEXT_CHARACTERS,
        _without_backslashes,
    ),
    _escaping(
        "character reference",
        r"&(?:#\d{2,5}|#[xX][0-9a-fA-F]{2,4}|nbsp|[a-zA-Z](?:acute|caron|uml|ring|grave|slash));",
        CONTEXT_CHARACTERS,
        lambda text: html.unescape(text).encode(),
    ),
    _escaping(
        "percent",
        # At the start of a word, "%20s" and "%DATE%" are a program's placeholders.
        r"%(?:(?<=[^\s\"'(%]%)(?:[2-7][0-9a-fA-F]|0[9AaDd]|[C-F][0-9A-F])|[0-9a-fA-F]{2}%[0-9a-fA-F]{2}"
        r"|2[Bb](?=\d)|u[0-9A-F]{4})",
        0,
        _without_percents,
    ),
    # Within an address, a query's values would pass for a part of that address and nothing more.
    _escaping(
        "percent",
        r"[?&]([\w.-]{1,40}+)=(?:[^\W\d]{2,40}+\+\w|(?:\d[-./+]?){8}|[\w.-]{1,64}+@)"
        r"(?!\S{0,999}+ .{0,999}?\1: )",  # as after a link's target, where they are spelled out
        0,
        _without_percents,
    ),
    _escaping("percent", r"=(?:\d{2,6}\+\d{2,6}\+\d|[A-Z][a-z]++\+[A-Z])", 0, _without_percents),
)
