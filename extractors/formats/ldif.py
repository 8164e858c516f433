"""LDIF: a directory's entries and changes, as ldapsearch, slapcat and ldifde write them."""

import re
import tomllib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from importlib.resources import files

from extractors.data.trees import CLOSING, Opening
from extractors.data.written import (
    Written,
    WrittenEvent,
    as_date,
    with_square_tags,
    written_pieces,
)
from extractors.failures import damaged
from extractors.source import Piece, Source
from extractors.text.folding import Unfolded, unfolded_lines

STREAMS = True

_NAMES = tomllib.loads(files("extractors.data").joinpath("ldif.toml").read_text("utf-8"))
_ATTRIBUTE = re.compile(r"(?P<name>\w[\w.-]*+)(?:;[\w=*-]++)*+(?P<marked>(?P<mark>:[:<]?) *(.*))")
_UNSAFE = re.compile(r"^[ :<]|[\0\r\n]| $")
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1f]")


def read(source: Source) -> Iterator[Piece]:
    return written_pieces(written(source))


def written(source: Source) -> Iterator[WrittenEvent]:
    """Yield each entry as a group. It starts at its `dn` and ends at a blank line."""
    is_open = is_damaged = False
    for line in unfolded_lines(source):
        attribute = _ATTRIBUTE.fullmatch(line.text)
        is_first = attribute is not None and attribute["name"].lower() == "dn"
        if is_open and (is_first or line.follows_blank):
            is_open = False
            yield CLOSING
        if is_first:
            is_open = True
            yield Opening("entry", line.number)
        if attribute and is_open:
            try:
                yield _value(attribute, line)
            except ValueError:  # Base64 that was cut off
                is_damaged = True
                yield line.as_prose()
        elif line.text.strip() != "-":
            yield line.as_prose()
    if is_damaged:
        raise damaged()


def _value(attribute: re.Match[str], line: Unfolded) -> Written:
    code, mark, text = attribute["name"], attribute["mark"], attribute[4].strip()
    name = _NAMES["attributes"].get(code.lower(), code)
    if mark == "::":
        decoded = _text_in(b64decode(text, validate=True))
        text, mark = (text, mark) if decoded is None else (decoded.strip(), ":")
    has_lines = "address" in name.lower() and "$" in text
    write = partial(_write, mark, has_lines, attribute[4].isascii())
    text = re.sub(r" *\$ *", ", ", text) if has_lines else text
    shown = None if code.lower() in _NAMES["bookkeeping"] else name
    value = line.value(shown, attribute.span("marked"), text, write)
    return as_date(value) if "birth" in name.lower() else value


def _text_in(data: bytes) -> str | None:
    """Decode a value, unless it is binary. Active Directory takes passwords in UTF-16."""
    with suppress(UnicodeError):
        text = data.decode("utf-16-le" if data.startswith(b'"\0') else "utf-8")
        return None if _CONTROL.search(text) else text
    return None


def _write(mark: str, has_lines: bool, is_ascii: bool, text: str) -> str:
    """Write a value with its colons. `mark` is `::` only for binary data, which is its Base64."""
    text = with_square_tags(text.replace(", ", "$") if has_lines else text)
    if mark == "::":
        return f":: {text}" if "[" not in text else f": {text}"
    if _UNSAFE.search(text) or (is_ascii and not text.isascii()):
        return f":: {b64encode(text.encode()).decode()}"
    return f"{mark} {text}"
